"""Unity with no window. The stand-in is a program that is found, started and stopped as Unity is."""

import json
import shlex

import psutil
import pytest

from scenewright import Forbidden, NotFound, ToolError
from scenewright.engines.unity.link.confirming import difference_text
from scenewright.errors import Conflict
from tests.clients import run_command
from tests.engines.unity.link.editor import StandIn
from tests.projects import UNITY, opened, unity_project
from tests.projects import contents as with_temp
from tests.waiting import until

LAST_SCENES = f"sceneSetups:\n- path: {UNITY.scene}\n  isLoaded: 1\n  isActive: 1\n"


@pytest.fixture
def root(command, tmp_path, monkeypatch):
    """A project whose version of Unity is where Unity Hub puts it."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    program = tmp_path / "Unity/Hub/Editor/2022.3.34f1/Editor/Unity"
    program.with_name("Data").mkdir(parents=True)
    program.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    program.chmod(0o755)
    root = unity_project(tmp_path / 'my "game" é')
    (root / "Library").mkdir()
    (root / "Library/LastSceneManagerSetup.txt").write_text(LAST_SCENES)
    yield root
    unity(root, "stop", "--force")
    assert left_behind(root) == []
    assert (root / "Library/LastSceneManagerSetup.txt").read_text() == LAST_SCENES


def unity(root, *words):
    return run_command("unity", *words, "--project", root)


def contents(root):
    return {name: content for name, content in with_temp(root).items() if not name.startswith("Temp/")}


def left_behind(root):
    """Unity and its workers have the project as their folder."""
    found = psutil.process_iter(["cwd", "status", "name"])
    return [each.info["name"] for each in found if each.info["cwd"] == str(root) and each.info["status"] != "zombie"]


def test_it_starts_once_serves_calls_and_stops_only_if_nothing_is_lost(root):
    assert (unity(root, "status").returncode, unity(root, "stop").stdout) == (1, "state: stopped\n")
    started = unity(root, "start")
    assert f"scene: {UNITY.scene}" in started.stdout, started.stderr
    assert "now in Packages/com.scenewright.link" in started.stderr
    assert unity(root, "start").stdout == unity(root, "status").stdout == started.stdout
    before = contents(root)
    with opened(root, allow_commands=True) as call:
        assert call("editor_status")["link"]["window"] is False
        assert call("run_tests")["passed"] == 1
        assert call("viewport_screenshot", width=64, height=64)["width"] == 64  # By our own renderer.
        with pytest.raises(ToolError, match="no graphics device"):
            call("bake", what="lighting")
        assert call("rename_game_object", target="Door", newName="Gate")["saved"] is False
        assert "unsaved changes" in unity(root, "stop").stderr
        assert "reason: stopped" in unity(root, "stop", "--force").stdout
        assert (left_behind(root), contents(root)) == ([], before)
        assert UNITY.scene in call("rename_game_object", target="Door", newName="Gate")["files"]


def test_an_agent_needs_leave_and_is_told_the_way(root):
    with opened(root, allow_edits=False) as call, pytest.raises(Forbidden, match="--allow-commands"):
        call("start_unity")
    with opened(root, allow_edits=False, allow_commands=True) as call:
        with pytest.raises(ToolError, match="start_unity starts one"):
            call("run_tests")
        with pytest.raises(Forbidden, match="scenewright link"):
            call("start_unity")
        run_command("link", root)
        assert call("start_unity", timeout=0)["state"] == "starting"
        assert call("start_unity")["state"] == "ready"
        assert "Time runs by itself" in call("play_start")["note"]
        with pytest.raises(Conflict, match="play_stop"):
            call("stop_unity")
        call("play_stop")
        (root / "Assets/Broken.cs").write_text("#error no")
        assert call("compile_status")["failed"] is True
        call("open_scene", path=UNITY.other_scene)
        assert call("stop_unity") == {"state": "stopped", "reason": "stopped", "exitCode": 0}
        assert call("get_game_object", target="Floor")["path"] == "/Floor"


def test_when_idle_it_ends_saves_nothing_and_keeps_a_copy_of_unsaved_changes(root):
    with opened(root) as call:
        unity(root, "start", "--idle", "0.05")
        before = contents(root)
        call("rename_game_object", target="Door", newName="Gate")
        until(lambda: call("editor_status")["mode"] == "files")  # Looking at the status is no use of it.
    status = until(lambda: (said := unity(root, "status").stdout).startswith("state: stopped") and said)
    (copy,) = root.glob(f"Library/Scenewright/Unsaved/*/{UNITY.scene}")
    assert ("reason: idle" in status, copy.relative_to(root).as_posix() in status) == (True, True)
    assert ("m_Name: Gate" in copy.read_text(), contents(root)) == (True, before)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("licence", "no licence"),
        ("licence with 0", "no licence"),
        ("locked", "Another Unity has this project open"),
        ("hang", "neither answered nor logged"),
        ("compile", r"do not compile.*\n.*Broken\.cs\(1,\d+\): error CS"),
    ],
)
def test_each_failure_to_start_is_told_apart(root, monkeypatch, fault, said):
    monkeypatch.setenv("STAND_IN_FAULT", fault)
    monkeypatch.setattr("scenewright.engines.unity.link.resident.control.SILENCE_SECONDS", 2 if fault == "hang" else 60)
    if fault == "compile":
        (root / "Assets/Editor").mkdir()
        (root / "Assets/Editor/Broken.cs").write_text("class Broken : Nothing { }")
    with opened(root, allow_commands=True) as call:
        with pytest.raises(ToolError, match=said):
            call("start_unity")
        call("create_game_object", name="Post")


def test_a_crash_is_named_and_its_leftovers_do_not_block_edits(root):
    with opened(root, allow_commands=True) as call:
        psutil.Process(call("start_unity")["processId"]).kill()
        until(lambda: "reason: crashed" in unity(root, "status").stdout)
        call("create_game_object", name="Post")


def test_another_version_is_never_taken(root):
    (root / "ProjectSettings/ProjectVersion.txt").write_text("m_EditorVersion: 6000.0.1f1\n")
    with opened(root, allow_commands=True) as call, pytest.raises(NotFound) as raised:
        call("start_unity")
    assert all(each in str(raised.value) for each in ("6000.0.1f1", "Unity/Hub/Editor", "only 2022.3.34f1"))
    assert not (root / "Packages").exists()


def test_a_project_that_another_editor_holds_is_left_alone(root, command):
    with StandIn(command, root):
        assert "state: open" in unity(root, "start").stdout
        assert "only they close it" in unity(root, "stop", "--force").stderr
    (root / "Library/EditorInstance.json").write_text(json.dumps({"process_id": psutil.Process().pid}))
    assert "already has this project open" in unity(root, "start").stderr
    (root / "Library/EditorInstance.json").write_text('{"process_id": 99999999}')
    (root / "Temp").mkdir()
    (root / "Temp/UnityLockfile").touch()
    assert "cannot be seen from here" in unity(root, "start").stderr


def test_check_has_unity_load_every_file_and_compares_what_it_reads(root):
    def checked():
        done = run_command("check", root, "--with-unity", "--format", "json")
        report = json.loads(done.stdout or pytest.fail(done.stderr))
        return report["unity"], [(each["kind"], each["path"], each["message"]) for each in report["problems"]]

    counts, problems = checked()
    assert (counts["files"], counts["values"] > 150, problems) == (3, True, [])
    (root / "Assets/Gadget.cs").write_text("class Gadget : UnityEngine.MonoBehaviour { public float charge; }")
    (root / "Assets/Gadget.cs.meta").write_text(f"fileFormatVersion: 2\nguid: {'7a' * 16}\n")
    with opened(root) as call:  # The stand-in's Gadget lowers its charge as it loads.
        call("add_component", target="Bulb", componentType="Gadget", properties={"charge": 500}, scene=UNITY.prefab)
    (root / "Assets/Patrol.cs.meta").write_text(f"fileFormatVersion: 2\nguid: {'8b' * 16}\n")
    before, differs = contents(root), "Gadget.charge is 500 in the file, and 100 in Unity."
    assert [each for each in checked()[1] if each[0].startswith("unity")] == [
        ("unity-differs", UNITY.prefab, differs),
        ("unity-log", UNITY.scene, "The referenced script (Unknown) on this Behaviour is missing!"),
        ("unity-differs", UNITY.scene, differs),
    ]
    assert (left_behind(root), contents(root)) == ([], before)


def test_a_difference_in_a_secret_does_not_show_it():
    said = difference_text("Login.account.apiKey", "hunter2-old", "hunter2-new")
    assert ("hunter2" in said, said.count("<masked>")) == (False, 2)


def test_the_self_test_starts_a_unity_if_none_is_linked(root, monkeypatch):
    monkeypatch.setenv("DISPLAY", ":0")
    run_command("link", root)
    before = contents(root)
    done = run_command("link", root, "--self-test", "--long")
    assert (done.returncode, "40 checks, 0 failed, 1 skipped" in done.stdout) == (0, True), done.stdout + done.stderr
    assert contents(root) == before
