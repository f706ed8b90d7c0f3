"""Editor commands and the selection."""

import json

import pytest

from scenewright import Forbidden, InvalidArgument, ToolError
from tests.clients import served
from tests.projects import SBOX, UNITY, opened, sbox_project, unity_project


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with served(unity_project(tmp_path_factory.mktemp("project")), allow_edits=False, allow_commands=True) as server:
        server.editor.call("set_selection", {"targets": ["/Player", "Door"]})
        yield server


@pytest.fixture(params=[(unity_project, UNITY), (sbox_project, SBOX)], ids=["unity", "sbox"])
def call(request, tmp_path):
    make, paths = request.param
    with opened(make(tmp_path), allow_commands=True) as call:
        call.paths = paths
        yield call


def run(server, code):
    result = server.rpc("tools/call", {"name": "runEditorCommand", "arguments": {"code": code}})["result"]
    return json.loads(result["content"][0]["text"])


def selected(call):
    return [each["name"] for each in call("get_selection")["gameObjects"]]


@pytest.mark.parametrize(
    ("code", "result", "type"),
    [
        ("Selection.activeGameObject", "GameObject: Player (ID: {Player})", "String"),
        ("UnityEditor.Selection.gameObjects.Length;", "2", "Int32"),
        ("Selection.instanceIDs", "{Player},{Door}", "String"),
        ("EditorApplication.isPlaying", "False", "Boolean"),
        (" UnityEngine.SceneManagement.SceneManager.GetActiveScene( ).name ", "Main", "String"),
        ('GameObject.Find("Door")', "Found: Door (ID: {Door}, active: True)", "String"),
        ('GameObject.Find("/Player")', "Found: Player (ID: {Player}, active: True)", "String"),
        ('GameObject.Find("Nobody")', "GameObject 'Nobody' not found", "String"),
        ('GameObject.FindWithTag("Door")', "GameObject with tag 'Door' not found", "String"),
        ('AssetDatabase.FindAssets("t:Scene t:Material")', "Found 3 assets matching 't:Scene t:Material'", "String"),
        ('AssetDatabase.FindAssets("oth t:scene")', "Found 1 assets matching 'oth t:scene'", "String"),
        (r'Debug.Log("Process.Start(\"a.b\");")', 'Logged: Process.Start("a.b");', "String"),
    ],
)
def test_an_expression_answers_as_the_manual_says(server, code, result, type):
    ids = {name: server.editor.call("get_game_object", {"name": name}).data["id"] for name in ("Player", "Door")}
    answer = run(server, code)
    assert (answer["success"], answer["result"], answer["resultType"]) == (True, result.format(**ids), type)


def test_every_listed_expression_runs_in_both_engines(call):
    listed = call("getAvailableCommands")
    expressions = [each for category in listed["commands"] for each in category["expressions"]]
    assert listed["enabled"] and len(expressions) == 28
    assert all(isinstance(call("run_editor_command", code=code)["result"], str) for code in expressions)


def test_a_log_reaches_the_console_at_its_own_level(call):
    assert call("run_editor_command", code='Debug.LogWarning(@"a\\b")')["logs"] == ["[Warning] [MCP Command] a\\b"]
    entry = call("read_console")["entries"][-1]
    assert (entry["level"], entry["message"]) == ("warning", "[MCP Command] a\\b")


@pytest.mark.parametrize(
    ("code", "kind", "message"),
    [
        ('System.IO.File . Delete("x")', Forbidden, "forbidden"),
        ('Debug.Log("a"); Debug.Log("b")', InvalidArgument, "one expression"),
        ('Debug.Log("a" + 1)', InvalidArgument, "one expression"),
        ('Debug.Log("open', InvalidArgument, "one expression"),
        ("Selection.activeGameobject", InvalidArgument, "Closest: Selection.activeGameObject"),
        ("a" * 10_001, InvalidArgument, "limit"),
    ],
    ids=["forbidden", "two", "operator", "unclosed", "misspelt", "long"],
)
def test_anything_else_is_an_error(server, code, kind, message):
    with pytest.raises(kind, match=message):
        server.editor.call("run_editor_command", {"code": code})


def test_commands_are_off_until_a_person_turns_them_on_even_in_a_batch(tmp_path):
    with opened(unity_project(tmp_path)) as call:
        assert call("get_available_commands")["enabled"] is False
        command = {"name": "run_editor_command", "arguments": {"code": "Selection.objects"}}
        for tool, arguments in (("call_tool", command), ("call_tools", {"calls": [command]})):
            with pytest.raises(Forbidden, match="--allow-commands"):
                call(tool, **arguments)


def test_creating_and_duplicating_select_and_what_is_gone_is_not_selected(call):
    call("create_game_object", name="Box")
    assert selected(call) == ["Box"]
    call("duplicate_game_object", name="Box")
    assert selected(call) == ["Box (Copy)"]
    call("set_selection", targets=["Box", "/Player", "Box"])
    assert selected(call) == ["Box", "Player"]
    call("delete_game_object", name="Box")
    assert selected(call) == ["Player"]
    call("open_scene", path=call.paths.other_scene)
    assert selected(call) == []


def test_a_failed_call_or_a_dry_run_leaves_the_selection(call):
    call("set_selection", targets=["/Player"])
    create = {"name": "create_game_object", "arguments": {"name": "Box"}}
    call("call_tool", **create, dryRun=True)
    with pytest.raises(ToolError):
        call("call_tools", calls=[create, {"name": "set_selection", "arguments": {"targets": ["Nobody"]}}])
    assert selected(call) == ["Player"]
