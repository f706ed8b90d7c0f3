"""Play with a player's input, and the fields of running scripts."""

import pytest

from scenewright.errors import Conflict
from tests.engines.unity.link.editor import add_probe

PROBE = {"target": "Player", "componentType": "ScenewrightProbe"}


@pytest.fixture
def fields(call):
    add_probe(call)
    return lambda: call("read_script_fields", **PROBE)["fields"]


def use_handler(project, number):
    header = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!129 &1\nPlayerSettings:\n"
    (project.root / "ProjectSettings/ProjectSettings.asset").write_text(f"{header}  activeInputHandler: {number}\n")


def test_the_game_runs_without_the_focus_and_the_setting_is_put_back(call, unity, fields):
    unity("set", "IsUnfocused", True)
    assert "Time runs by itself" in call("play_start")["note"]
    first = int(unity("get", "Frame"))
    while int(unity("get", "Frame")) < first + 5:  # With no request to wake it.
        pass
    assert fields()["frames"] >= 5
    call("play_stop")
    assert unity("get", "RunsInBackground") == "False"


def test_frames_that_stand_still_are_named(project, call, unity, monkeypatch):
    monkeypatch.setattr("scenewright.engines.unity.link.play._STALL_SECONDS", 0.1)
    unity("set", "IsFrozen", True)
    assert "stand still" in call("play_start")["note"]
    assert "has not seen the input" in project.refuses("press_keys", Conflict, keys=["w"], seconds=0)


@pytest.mark.parametrize(
    ("handler", "keys", "seen"),
    [
        (0, ["w", "shift", "1", "<Mouse>/leftButton"], ["W", "LeftShift", "Alpha1", "Mouse0"]),
        (1, ["w", "space", "<Gamepad>/leftStick/up"], ["<Keyboard>/w", "<Keyboard>/space", "<Gamepad>/leftStick/up"]),
        (2, ["enter", "<Gamepad>/a"], ["<Keyboard>/enter", "<Gamepad>/a", "Return"]),
    ],
)
def test_keys_are_held_together_and_released_in_each_input_system(project, call, unity, fields, handler, keys, seen):
    use_handler(project, handler)
    unity("set", "IsUnfocused", True)
    call("play_start")
    before = call("play_pause")["time"]
    pressed = call("press_keys", keys=keys, seconds=0.2)
    assert (pressed["playState"], pressed["time"] >= before + 0.2) == ("paused", True)
    assert (fields()["seen"], fields()["presses"], fields()["isHeld"]) == (seen, 1, False)
    call("play_stop")
    assert unity("devices") == "Keyboard"


def test_a_control_that_cannot_be_pressed_is_refused(project, call):
    assert "play_start" in project.refuses("press_keys", Conflict, keys=["w"])
    call("play_start")
    assert "Closest: space" in project.refuses("press_keys", keys=["spcae"])
    assert "old Input Manager" in project.refuses("press_keys", keys=["<Gamepad>/start"])
    use_handler(project, 1)
    assert "no key, button" in project.refuses("press_keys", keys=["<Gamepad>/leftStick"])


def test_a_click_reaches_the_listener_unless_a_player_could_not_click(project, call, fields):
    call("create_ui", kind="button", name="Go")
    listener = {"receiver": "Player", "receiverType": "ScenewrightProbe", "method": "Click"}
    call("add_listener", target="Go", componentType="Button", event="onClick", **listener)
    call("play_start")
    call("click_ui", target="Go")
    project.set("interactable", False, "Go", "Button")
    assert "not interactable" in project.refuses("click_ui", target="Go")
    assert "has no Button" in project.refuses("click_ui", target="Door")
    assert (fields()["clicks"], fields()["Score"], "Dangerous" in fields()) == (1, "NaN", False)
