"""Project settings, on copies of the samples' and real projects' settings. PyYAML and json say what the files hold."""

import difflib
import json
import shutil

import pytest
import yaml

from scenewright import Forbidden, InvalidArgument, NotFound
from tests.clients import served
from tests.corpus import SBOX_PROJECTS, SBOX_SAMPLES, UNITY_PROJECTS, corpus
from tests.projects import SBOX, UNITY, contents, opened, sbox_project, unity_project

WITH_SETTINGS = [name for name in ("harbour-6", *UNITY_PROJECTS) if name != "htframework-demo"]
KEYS = "player quality physics physics2D input graphics build time audio"


def with_settings_of(name, root):
    shutil.copytree(
        corpus(name) / "ProjectSettings", root / "ProjectSettings", dirs_exist_ok=True, copy_function=shutil.copyfile
    )
    return root


def saved(root, file):
    text = (root / f"ProjectSettings/{file}.asset").read_text().split("\n", 3)[3]
    return next(iter(yaml.load(text, yaml.CBaseLoader).values()))


def changed_lines(before, after):
    pairs = (
        (before[path].decode().split("\n"), after[path].decode().split("\n"))
        for path in after
        if before[path] != after[path]
    )
    return [line for old, new in pairs for line in difflib.unified_diff(old, new, n=0) if line[:2] in ("+ ", "- ")]


@pytest.fixture
def root(tmp_path):
    return with_settings_of("harbour-6", unity_project(tmp_path))


@pytest.fixture
def call(root):
    with opened(root) as call:
        yield call


def over_http(server, tool, **arguments):
    result = server.rpc("tools/call", {"name": tool, "arguments": arguments})["result"]
    return json.loads(result["content"][0]["text"])


def test_the_manuals_read_tools_answer_over_http_with_edits_off(root):
    with served(root, allow_edits=False) as server:
        curl = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'
        listed = server.http("POST", "/rpc", curl, {"Content-Type": "application/json"}).json["result"]["tools"]
        some = over_http(server, "getProjectSettings", sections=["Physics", "tags", "layers"])
        info = over_http(server, "getProjectInfo")
        refused = server.rpc("unity/addTag", {"name": "Enemy"})
    names = {"getProjectSettings", "getProjectInfo", "getAvailableCommands", "runEditorCommand"}
    assert names <= {tool["name"] for tool in listed}
    assert list(some) == ["physicsSettings", "tagsAndLayers"]
    assert some["physicsSettings"]["gravity"] == {"x": 0, "y": -9.81, "z": 0}
    assert some["tagsAndLayers"]["sortingLayers"] == [{"id": 0, "name": "Default", "value": 0}]
    player = saved(root, "ProjectSettings")
    assert (info["productName"], info["version"], info["isPlaying"]) == (
        player["productName"],
        player["bundleVersion"],
        False,
    )
    assert "--allow-edits" in json.dumps(refused)


@pytest.mark.parametrize("name", WITH_SETTINGS)
def test_every_section_of_a_real_project_says_what_its_file_does(name):
    root = corpus(name)
    with opened(root, allow_edits=False) as call:
        read = call("get_project_settings")
    assert set(read) == {f"{key}Settings" for key in KEYS.split()} | {"tagsAndLayers"}
    quality = saved(root, "QualitySettings")
    level = quality["m_QualitySettings"][int(quality["m_CurrentQuality"])]
    (current,) = (each for each in read["qualitySettings"]["levels"] if each["isCurrent"])
    assert (current["name"], current["shadowDistance"]) == (level["name"], float(level["shadowDistance"]))
    assert (
        read["playerSettings"]["colorSpace"]
        == ["Gamma", "Linear"][int(saved(root, "ProjectSettings")["m_ActiveColorSpace"])]
    )
    assert None not in read["playerSettings"].values()
    assert read["timeSettings"]["fixedDeltaTime"] == float(saved(root, "TimeManager")["Fixed Timestep"])
    assert read["tagsAndLayers"]["tags"][7:] == saved(root, "TagManager")["tags"]
    axes = saved(root, "InputManager")["m_Axes"]
    assert [each["positiveButton"] for each in read["inputSettings"]["axes"]] == [
        each["positiveButton"] for each in axes
    ]
    assert [each["guid"] for each in read["buildSettings"]["scenes"]] == [
        each["guid"] for each in saved(root, "EditorBuildSettings")["m_Scenes"]
    ]


@pytest.mark.parametrize(
    ("name", "least"), [("harbour-6", 25), ("mill", 8), ("anyrpg", 400), ("portals", 400), ("sbox-sandbox", 8)]
)
def test_writing_back_every_saved_setting_changes_no_byte(tmp_path, name, least):
    is_sbox = name in (*SBOX_SAMPLES, *SBOX_PROJECTS)
    root = with_settings_of(name, (sbox_project if is_sbox else unity_project)(tmp_path))
    before, written = contents(root), 0
    with opened(root) as call:
        for section in ("player", "physics", "input", "audio", "collision" if is_sbox else "quality"):
            (values,) = call("get_project_settings", sections=[section], allFields=not is_sbox).values()
            for property, value in values.items():
                try:
                    call("set_project_setting", section=section, property=property, value=value)
                    written += 1
                except Forbidden:
                    continue
                except InvalidArgument as error:
                    assert "folded" in str(error)
                    (whole,) = call("get_project_settings", sections=[section], property=property).values()
                    call("set_project_setting", section=section, property=property, value=whole[property])
    assert written > least
    assert contents(root) == before


@pytest.mark.parametrize(
    ("section", "property", "value", "lines"),
    [
        (
            "physics",
            "gravity",
            {"y": -20},
            ["-  m_Gravity: {x: 0, y: -9.81, z: 0}", "+  m_Gravity: {x: 0, y: -20, z: 0}"],
        ),
        ("time", "fixedDeltaTime", "0.01", ["-  Fixed Timestep: 0.02", "+  Fixed Timestep: 0.01"]),
        ("player", "colorSpace", "linear", ["-  m_ActiveColorSpace: 0", "+  m_ActiveColorSpace: 1"]),
        ("player", "scriptingBackend", "Mono2x", ["-    Standalone: 1", "+    Standalone: 0"]),
        ("player", "productName", "a: b", ["-  productName: Harbour", "+  productName: 'a: b'"]),
        ("quality", "shadowDistance", 77, ["-    shadowDistance: 150", "+    shadowDistance: 77"]),
        ("quality", "levels[0].shadows", "All", ["-    shadows: 0", "+    shadows: 2"]),
        ("input", "axes[0].positiveButton", "l", ["-    positiveButton: right", "+    positiveButton: l"]),
    ],
)
def test_a_write_changes_only_its_line_and_can_be_undone(call, root, section, property, value, lines):
    before = contents(root)
    call("set_project_setting", section=section, property=property, value=value)
    assert changed_lines(before, contents(root)) == lines
    call("undo")
    assert contents(root) == before


def test_a_timestep_saved_as_ticks_is_read_and_written_in_seconds(call, root):
    file = root / "ProjectSettings/TimeManager.asset"
    ticks = "\n    m_Count: 2822400\n    m_Rate:\n      m_Denominator: 1\n      m_Numerator: 141120000"
    file.write_text(file.read_text().replace(" 0.02", ticks))
    assert call("set_project_setting", section="time", property="fixedDeltaTime", value=0.01)["oldValue"] == 0.02
    assert saved(root, "TimeManager")["Fixed Timestep"]["m_Count"] == "1411200"


@pytest.mark.parametrize(
    ("section", "property", "value", "kind", "message"),
    [
        ("player", "additionalIl2CppArgs", "--x", Forbidden, "what code"),
        ("player", "scriptingDefineSymbols.Standalone", "X", Forbidden, "what code"),
        ("player", "allowEdits", True, NotFound, "saves no player setting"),
        ("tags", "layers[9]", "X", InvalidArgument, "set_layer"),
        ("physic", "gravity", 1, NotFound, "physics2d"),
        ("physics", "gravty", 1, NotFound, "Closest: gravity"),
        ("physics", "defaultSolverIterations", 1.5, InvalidArgument, "m_DefaultSolverIterations"),
        ("physics", "layerCollisionMatrix[3]", 0, InvalidArgument, "bit j of mask i"),
        ("time", "fixedDeltaTime", 0, InvalidArgument, "0.0001"),
        ("quality", "antiAliasing", 3, InvalidArgument, "only 0, 1, 2, 4, 8"),
        ("quality", "levels[0].antiAliasing", 3, InvalidArgument, "only 0, 1, 2, 4, 8"),
        ("quality", "currentLevel", 2, InvalidArgument, "2 quality levels"),
    ],
)
def test_a_bad_write_says_why_and_changes_nothing(call, root, section, property, value, kind, message):
    before = contents(root)
    with pytest.raises(kind, match=message):
        call("set_project_setting", section=section, property=property, value=value)
    assert contents(root) == before


def test_one_unreadable_file_leaves_the_other_sections(call, root):
    (root / "ProjectSettings/TimeManager.asset").write_text("version https://git-lfs.github.com/spec/v1\n")
    (root / "ProjectSettings/AudioManager.asset").unlink()
    read = call("get_project_settings")
    assert "LFS" in read["timeSettings"]["gap"]
    assert "missing" in read["audioSettings"]["gap"]
    assert read["physics2DSettings"]["velocityIterations"] == 8


def test_an_unknown_tag_or_layer_points_to_the_tool_that_makes_it(call, root):
    with pytest.raises(InvalidArgument, match="add_tag"):
        call("create_game_object", tag="Enemy")
    with pytest.raises(InvalidArgument, match="set_layer"):
        call("create_game_object", layer="Ground")
    before = contents(root)
    assert [call("add_tag", name="Enemy")["added"] for _ in range(2)] == [True, False]
    assert [call("set_layer", name="Ground")["index"] for _ in range(2)] == [3, 3]
    assert changed_lines(before, contents(root)) == ["-  tags: []", "+  tags:", "+  - Enemy", "-  - ", "+  - Ground"]
    made = call("get_game_object", id=call("create_game_object", tag="Enemy", layer="Ground")["id"])
    assert (made["tag"], made["layer"]) == ("Enemy", 3)


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("add_tag", {"name": "player"}, "already has the tag 'Player'"),
        ("add_tag", {"name": "a\nb"}, "one line"),
        ("set_layer", {"name": "Mine", "index": 4}, "Unity's own"),
        ("set_layer", {"name": "water", "index": 9}, "already has the layer 'Water'"),
        ("set_layer", {"name": "Mine", "index": 32}, "0 to 31"),
        ("set_build_scenes", {"paths": [UNITY.prefab]}, "not a scene"),
        ("set_build_scenes", {"paths": [UNITY.scene, UNITY.scene.lower()]}, "twice"),
    ],
)
def test_names_and_scenes_that_unity_would_refuse_are_refused(call, tool, arguments, message):
    with pytest.raises(InvalidArgument, match=message):
        call(tool, **arguments)


def test_build_scenes_are_saved_in_order_with_their_guids_and_switched_off_ones_stay(call, root):
    file = root / "ProjectSettings/EditorBuildSettings.asset"
    off = {"enabled": "0", "path": "Assets/Old.unity", "guid": "1" * 32}
    file.write_text(file.read_text().replace(" []", "\n  - " + "\n    ".join(f"{k}: {v}" for k, v in off.items())))
    paths = [UNITY.other_scene, UNITY.scene]
    call("set_build_scenes", paths=paths)
    guids = [yaml.load((root / f"{path}.meta").read_text(), yaml.CBaseLoader)["guid"] for path in paths]
    expected = [{"enabled": "1", "path": path, "guid": guid} for path, guid in zip(paths, guids, strict=True)]
    assert saved(root, "EditorBuildSettings")["m_Scenes"] == [*expected, off]


def test_an_sbox_project_has_its_settings_in_the_sbproj_and_config_files(tmp_path):
    root = with_settings_of("mill", sbox_project(tmp_path))
    (file,) = root.glob("*.sbproj")
    shutil.copyfile(corpus("mill") / "mill.sbproj", file)
    before = contents(root)
    with opened(root) as call:
        assert call("get_project_info")["companyName"] == "local"
        call("set_project_setting", section="player", property="maxPlayers", value="8")
        call("set_project_setting", section="input", property="actions[0].keyboardCode", value="Up")
        assert call("set_build_scenes", paths=[SBOX.other_scene])["scenes"] == [
            {"path": SBOX.other_scene, "enabled": True}
        ]
        for property in ("IsWhitelistDisabled", "PackageReferences", "CsProjName"):
            with pytest.raises(Forbidden, match="what code"):
                call("set_project_setting", section="player", property=property, value=True)
        assert call("get_project_settings")["physicsSettings"]["FixedUpdateFrequency"] == 50
    assert sorted(line.rstrip() for line in changed_lines(before, contents(root)) if line[0] == "+") == [
        '+      "KeyboardCode": "Up",',
        '+    "MaxPlayers": 8,',
        '+    "StartupScene": "scenes/other.scene",',
    ]
