"""A user's settings for a project: `scenewright config`, and the commands that go by them."""

import json
import os
import socket
from pathlib import Path

import pytest
from xxhash import xxh3_128_hexdigest

from scenewright import ToolError, open_project
from scenewright.cli.project import open_editor
from scenewright.errors import Forbidden
from scenewright.store.user_settings import SettingsFile
from tests.clients import stdio_client, text_of
from tests.projects import contents, unity_project

RENAME = ("call", "rename_game_object", "target=Door", "newName=Gate", "--dry-run", "--project")


def stored(root, content):
    path = SettingsFile(root).path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def test_a_setting_holds_for_one_project_lies_outside_it_and_yields_to_a_flag(run, root, tmp_path):
    before = contents(root)
    with pytest.raises(Forbidden, match=r"--allow-edits.*page.*`scenewright config allow-edits on`"):
        run(*RENAME, root)
    run("config", "allow-edits", "on", "--project", root / "Assets")
    assert "Gate" in run(*RENAME, root)
    assert json.loads(SettingsFile(root).path.read_bytes()) == {"version": 1, "project": str(root), "allowEdits": True}
    assert contents(root) == before
    for refused in ([root, "--no-allow-edits"], [unity_project(tmp_path / "other")]):
        with pytest.raises(Forbidden):
            run(*RENAME, *refused)
    with open_project(root) as editor:  # A program gets what its Options say.
        assert not editor.options.allow_edits


def test_stored_settings_are_found_by_the_hash_of_the_projects_path(run, root):
    name = xxh3_128_hexdigest(os.fsencode(os.path.normcase(root)))
    file = Path(os.environ["SCENEWRIGHT_HOME"], "settings", f"{name}.json")
    file.parent.mkdir(exist_ok=True)
    file.write_text('{"version": 1, "port": 6512}')
    assert run("config", "port", "--project", root) == "6512\n"


def test_config_reads_back_any_spelling_and_goes_back_to_the_default(run, root):
    run("config", "allowCommands", "TRUE", "--project", root)
    run("config", "port", 7000, "--project", root)
    assert [run("config", key, "--project", root) for key in ("allow_commands", "port")] == ["on\n", "7000\n"]
    run("config", "port", "default", "--project", root)
    rows = dict(line.split()[:2] for line in run("config", "--project", root).partition("\n\n")[0].splitlines())
    assert rows == {
        "allow-edits": "off",
        "allow-commands": "on",
        "engine-path": "auto",
        "project-tools": "off",
        "all-tools": "off",
        "port": "6400",
        "endpoints": "on",
        "auto-start": "on",
    }


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [("prot", "1", "There are .*port"), ("port", "70000", "65535"), ("port", "on", "65535"), ("edits", "2", "on, off")],
)
def test_a_bad_key_or_value_stores_nothing(run, root, key, value, said):
    with pytest.raises(ToolError, match=said):
        run("config", key, value, "--project", root)
    assert not SettingsFile(root).path.exists()


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b'{"version": 1, "allowEdits": true', "is not JSON.*column 34"),
        (b'{"version": 2, "allowEdits": true}', "version 2.*Upgrade"),
        (b'{"allowEdits": true}', "version"),
        (b"[]", "object"),
        (b'{"version": 1, "allowEdits": "false"}', "allowEdits is true or false"),
    ],
)
def test_an_unusable_file_is_left_untouched_allows_nothing_and_says_why(run, root, content, reason):
    path = stored(root, content)
    for command in (("config", "--project"), ("config", "port", 1, "--project"), RENAME):
        with pytest.raises(ToolError, match=reason):
            run(*command, root)
    assert "Gate" in run(*RENAME, root, "--allow-edits")
    assert path.read_bytes() == content


def test_a_file_saved_by_notepad_is_read_and_keeps_keys_that_are_not_ours(run, root):
    path = stored(root, b'\xef\xbb\xbf{\r\n"version": 1, "later": [1], "allowEdits": true}\r\n')
    run("config", "port", 1, "--project", root)
    assert json.loads(path.read_bytes()) == {"version": 1, "later": [1], "allowEdits": True, "port": 1}


def test_neither_a_tool_nor_a_file_in_the_project_allows_edits(run, root, monkeypatch):
    (root / "McpTools").mkdir()
    source = "@tool.read_only\ndef let(editor: Editor): editor.preferences.change(allow_edits=True)"
    (root / "McpTools/own.py").write_text(f"from scenewright import *\n{source}")
    with pytest.raises(Forbidden, match="No tool can"):
        run("call", "let", "--project-tools", "--project", root)
    monkeypatch.setenv("SCENEWRIGHT_HOME", str(root / "Assets"))
    stored(root, b'{"version": 1, "allowEdits": true}')
    with pytest.raises(Forbidden, match="lie in the project"):
        run(*RENAME, root)


def test_a_persons_change_replaces_the_flag_at_once(root):
    with open_editor(root, allow_edits=True) as editor:
        editor.preferences.change(allow_edits=False)
        with pytest.raises(Forbidden):
            editor.call("delete_game_object", {"target": "Door"})
        assert editor.status()["permissions"]["allowEdits"] is False


@pytest.mark.anyio
async def test_a_running_stdio_server_follows_config(run, root):
    run("config", "all-tools", "on", "--project", root)
    async with stdio_client(root) as client:
        assert "delete_game_object" in {tool.name for tool in (await client.list_tools()).tools}
        for value, is_refused in (("off", True), ("on", False), ("off", True)):
            run("config", "allow-edits", value, "--project", root)
            result = await client.call_tool("create_game_object", {"name": "New"})
            assert (result.is_error, "disabled" in text_of(result)) == (is_refused, is_refused)


def test_serve_takes_the_stored_port_unless_a_flag_names_one(run, root):
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        in_settings, in_flag = (each.getsockname()[1] for each in (first, second))
        run("config", "port", in_settings, "--project", root)
        with pytest.raises(ToolError, match=f"Port {in_flag} is taken"):
            run("serve", root, "--port", in_flag)
        with pytest.raises(ToolError, match=f"Port {in_settings} is taken"):
            run("serve", root)
