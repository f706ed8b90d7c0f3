"""`scenewright doctor`."""

import json
import os
import subprocess
import sys

import pytest

from scenewright.clients import CLIENTS
from tests.clients import COMMAND, run_command, served
from tests.projects import UNITY, contents, sbox_project, unity_project

pytestmark = pytest.mark.usefixtures("home")


def doctor(root):
    """Its lines by their state."""
    before, done = contents(root), run_command("doctor", root)
    lines = [line.split(None, 1) for line in done.stdout.splitlines() if line.startswith("  ")]
    found = {state: [text for each, text in lines if each == state] for state in ("ok", "note", "FAULT")}
    assert (done.returncode, "Traceback" in done.stderr, contents(root)) == (bool(found["FAULT"]), False, before)
    return found


def set_entry(path, **entry):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"mcpServers": {"scenewright": entry}}))


@pytest.mark.parametrize("make", [unity_project, sbox_project])
def test_a_sound_set_up_has_no_fault_and_each_entry_is_started(run, tmp_path, make):
    root = make(tmp_path / "my game é")
    assert "scenewright connect CLIENT" in str(doctor(root)["note"])
    run("connect", "claude-code", root, "--write")
    run("connect", "codex", root, "--write", "--user")
    run("config", "allow-edits", "on", "--project", root)
    found = doctor(root)
    assert [each.partition(",")[0] for each in found["ok"] if "answers, and may edit" in each] == [
        "Claude Code",
        "Codex",
    ]
    assert found["FAULT"] == []


def test_each_broken_entry_says_what_to_do(run, root, tmp_path):
    run("connect", "cline", unity_project(tmp_path / "other"), "--write")
    run("connect", "codex", gone := unity_project(tmp_path / "gone"), "--write", "--user")
    gone.rename(tmp_path / "moved")
    set_entry(root / ".mcp.json", command=str(tmp_path / "old/scenewright"), args=["stdio"])
    (root / ".cursor").mkdir()
    (root / ".cursor/mcp.json").write_text("{")
    with served(root) as server:
        set_entry(CLIENTS["windsurf"].user_path(), serverUrl=f"{server.url}/mcp")
        assert any(each.startswith("Windsurf") for each in doctor(root)["ok"])
    faults = {each.partition(",")[0]: each for each in doctor(root)["FAULT"]}
    assert "is not there. Run `scenewright connect claude-code --write`" in faults["Claude Code"]
    assert "not JSON" in faults["Cursor"]
    assert "scenewright serve" in faults["Windsurf"]
    assert "serves another project" in faults["Cline"]
    assert "does not exist" in faults["Codex"] and "codex --write --user" in faults["Codex"]


def test_a_file_of_the_project_gets_nothing_run(run, root, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    set_entry(root / ".mcp.json", command=sys.executable, args=["-c", code])
    (root / "McpTools").mkdir()
    (root / "McpTools/tools.py").write_text(code)
    run("connect", "cursor", root, "--write", "--project-tools")
    found = doctor(root)
    assert ("was not started" in str(found["note"]), (tmp_path / "ran").exists()) == (True, False)
    assert any(each.startswith("Cursor") for each in found["ok"])


def test_faults_of_the_project_the_engine_and_the_link_are_named(run, root, tmp_path):
    settings = root / "ProjectSettings/EditorSettings.asset"
    settings.write_text(settings.read_text().replace("Mode: 2", "Mode: 1"))
    for scene in (UNITY.scene, UNITY.other_scene):
        (root / scene).write_bytes(bytes(40))
    run("config", "engine-path", tmp_path, "--project", root)
    (root / "Library").mkdir(exist_ok=True)
    (root / "Library/EditorInstance.json").write_text(json.dumps({"process_id": os.getpid()}))
    faults = doctor(root)["FAULT"]
    for said, fault in zip(("Main.unity", "Force Text", "engine-path", "scenewright link"), faults, strict=True):
        assert said in fault


def test_a_project_from_before_2019_is_told_to_upgrade(root):
    assert "Upgrade it" not in " ".join(doctor(root)["note"])
    (root / "ProjectSettings/ProjectVersion.txt").write_text("m_EditorVersion: 5.5.0f3\n")
    assert "Upgrade it" in " ".join(doctor(root)["note"])


@pytest.mark.parametrize(
    "saved", [b"  m_SerializationMode: 0\r\n", bytes(11) + b"\x16" + bytes(40)], ids=["mixed", "binary"]
)
def test_the_status_and_the_banner_warn_of_binary_scenes_too(run, root, saved):
    def said():
        command = [*COMMAND, "stdio", root]
        banner = subprocess.run(command, input="", capture_output=True, encoding="utf-8", timeout=120).stderr
        return ["Force Text" in each for each in (banner, run("call", "editor_status", "--project", root))]

    assert said() == [False, False]
    (root / "ProjectSettings/EditorSettings.asset").write_bytes(saved)
    assert said() == [True, True]
