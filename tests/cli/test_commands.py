"""The commands, each run as the process that a user starts."""

import json
import os
import re
import select
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from importlib import metadata
from itertools import takewhile
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from scenewright.cli import scenewright
from scenewright.store.user_settings import SettingsFile
from tests.clients import COMMAND, Served, run_command
from tests.projects import UNITY, contents, sbox_project, unity_project
from tests.systems import HEEDING_CTRL_C, IS_WINDOWS, IS_WINE, press_ctrl_c

MASS = ["set_component_property", "target=Player", "componentType=Rigidbody", "propertyName=mass", "value=2.5"]


def with_tool(root, source):
    (root / "McpTools").mkdir()
    (root / "McpTools/own.py").write_text(f"from scenewright import *\n{source}\n")
    SettingsFile(root).update({"project_tools": True})
    return root


@contextmanager
def started(*arguments, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *map(str, arguments)], encoding="utf-8", **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()


def server_announced_on(stream):
    return Served(next(found[1] for line in stream if (found := re.search(r"Agents +(http://\S+)/mcp", line))))


def test_version_is_the_packages():
    assert run_command("--version").stdout == f"scenewright {metadata.version('scenewright')}\n"


def test_call_edits_from_any_folder_of_the_project_and_another_process_undoes_it(root):
    before = contents(root)
    edit = run_command("call", *MASS, "--allow-edits", cwd=root / "Assets/Scenes")
    assert (edit.returncode, edit.stderr, json.loads(edit.stdout)["newValue"]) == (0, "", 2.5)
    assert contents(root)[UNITY.scene] == before[UNITY.scene].replace(b"m_Mass: 1\n", b"m_Mass: 2.5\n")
    run_command("call", "undo", "--project", root, "--allow-edits", check=True)
    assert contents(root) == before


def test_a_dry_run_shows_the_diff_and_changes_nothing(root):
    before = contents(root)
    shown = json.loads(run_command("call", *MASS, "--allow-edits", "--dry-run", cwd=root).stdout)
    assert "-  m_Mass: 1\n+  m_Mass: 2.5\n" in shown["diff"]
    assert contents(root) == before


def test_call_loads_neither_the_sdk_nor_other_heavy_libraries(root):
    imports = run_command("call", *MASS, "--allow-edits", cwd=root, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("| ")[2].strip().partition(".")[0] for line in imports.stderr.splitlines()}
    assert imports.returncode == 0
    assert "click" in loaded
    assert not loaded & {"mcp", "starlette", "uvicorn", "anyio", "rich", "griffe", "rapidfuzz", "numpy", "PIL"}


def test_json_comes_from_a_flag_a_file_or_stdin_and_prints_as_utf8_under_a_windows_code_page(root):
    arguments = json.dumps({"target": "Door", "newName": "门 🚪"}, ensure_ascii=False)
    (root / "arguments.json").write_text(arguments, encoding="utf-16")  # As Windows PowerShell's > writes it.
    options = {"cwd": root, "input": arguments, "env": os.environ | {"PYTHONIOENCODING": "cp1252"}}
    for source in (arguments, "@arguments.json", "-"):
        done = run_command("call", "rename_game_object", "--json", source, "--allow-edits", "--dry-run", **options)
        assert '"门 🚪"' in done.stdout


@pytest.mark.parametrize(("content", "said"), [(b'{"name": "Men\xfa"}', "is not UTF-8"), (b"{name}", "is not JSON")])
def test_a_bad_json_file_is_blamed_itself(root, content, said):
    (root / "c.json").write_bytes(content)
    error = run_command("call", "create_game_object", "--json", "@c.json", "--allow-edits", cwd=root).stderr
    assert f"c.json {said}" in error
    assert "needs an @" not in error


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (MASS, "--allow-edits"),
        (["scene_tre"], "scene_tree"),
        (["scene_tree", "Door"], "KEY=VALUE"),
        (["scene_tree", "depth=1", "depth=2"], "twice"),
        (["scene_tree", "--json", "{depth: 1}"], "not JSON"),
        (["scene_tree", "--json", "[]"], "object"),
        (["scene_tree", "--json", "@absent.json"], "absent.json"),
        ([*MASS, "--allow-edits", "--scene", "Assets/Absent.unity"], "Absent.unity"),
        (["scene_tree", "--json", "calls.json"], "needs an @"),
        ([*MASS, "--allow-edits", "--out", "absent/picture.png"], "does not exist"),
        (["open_scene", f"path={UNITY.other_scene}"], "call_tools"),
    ],
)
def test_a_failed_call_says_why_on_stderr_and_exits_with_1(root, arguments, said):
    before = contents(root)
    failed = run_command("call", *arguments, cwd=root)
    assert (failed.returncode, failed.stdout, contents(root)) == (1, "", before)
    assert said in failed.stderr
    assert "Traceback" not in failed.stderr
    assert failed.stderr.startswith("Error: ")


def test_a_scene_is_found_by_its_file_name_alone(root, run):
    by_path, by_name = (
        run("call", "scene_tree", "--project", root, "--scene", scene)
        for scene in (UNITY.other_scene, UNITY.other_scene.rpartition("/")[2])
    )
    assert by_name == by_path != run("call", "scene_tree", "--project", root)


def test_a_command_that_takes_the_project_as_an_argument_takes_it_as_a_flag_too(root, run):
    assert root.name in run("connect", "cursor", "--project", root) == run("connect", "cursor", root)
    assert "not both" in run_command("connect", "cursor", root, "--project", root).stderr


def test_what_a_tool_prints_and_where_it_crashed_go_to_stderr(root):
    with_tool(root, "@tool.read_only\ndef share(among: int):\n    print('sharing')\n    return 6 // among")
    done, crashed = (run_command("call", "share", f"among={among}", cwd=root) for among in (3, 0))
    assert (done.stdout, done.stderr) == ("2\n", "[share] sharing\n")
    assert re.search(r'own.py", line 5.*\nError: .*by zero', crashed.stderr, re.DOTALL)


def test_an_image_is_saved_to_out(root):
    with_tool(root, "from PIL import Image\n@tool.read_only\ndef shot(): return Image.new('RGB', (3, 2), 'red')")
    assert "--out" in run_command("call", "shot", cwd=root).stderr
    assert run_command("call", "shot", "--out", "shot.png", cwd=root).stdout == ""
    assert Image.open(root / "shot.png").getpixel((2, 1)) == (255, 0, 0)


def test_tools_lists_and_searches_the_projects_own_tools_too_unless_told_not_to(root):
    with_tool(root, '@tool\ndef feed_llamas(hay: int):\n    """Give each llama its dinner."""')
    assert re.search(r"feed_llamas +edits +Give each llama", run_command("tools", cwd=root).stdout)
    found = run_command("tools", "llama", "dinner", cwd=root).stdout
    assert found.startswith("feed_llamas (edits)")
    assert "hay (integer, required)" in found
    without = run_command("tools", "--no-project-tools", cwd=root).stdout
    assert ("scene_tree" in without, "feed_llamas" in without) == (True, False)


def test_a_tools_name_shows_it_alone_with_required_arguments_first_and_the_fields_of_its_objects(root):
    shown = run_command("tools", "addAnimatorTransition", cwd=root).stdout
    assert re.findall(r"^\w+", shown, re.MULTILINE) == ["add_animator_transition"]
    assert re.search(r"controllerPath .*hasExitTime .*\n    conditions .*\n      parameter", shown, re.DOTALL)
    assert run_command("call", "add_animator_transition", "--help", cwd=root).stdout == shown


@pytest.mark.parametrize("name", scenewright.list_commands(None))
def test_every_command_explains_itself_and_each_of_its_options(name):
    command = scenewright.get_command(None, name)
    assert all(option.help for option in command.params if option.param_type_name == "option")
    shown = CliRunner().invoke(scenewright, [name, "-h"])
    assert (shown.exit_code, command.help.splitlines()[0] in shown.output) == (0, True)
    assert f"scenewright {name}" in (Path(__file__).parents[2] / "docs/running/commands.md").read_text("utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty module")
def test_long_work_shows_a_bar_on_a_terminal_and_nothing_in_a_pipe(root):
    import pty

    waiting = "    while not (editor.root / 'seen').exists():\n        editor.progress(1, 4, '[b]ricks')\n"
    with_tool(
        root, f"import time\n@tool.read_only\ndef lay(editor: Editor):\n{waiting}        time.sleep(0.02)\n    return 7"
    )
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        [*COMMAND, "call", "lay"], cwd=root, stdout=subprocess.PIPE, stderr=terminal, env=environment
    ) as process:
        os.close(terminal)
        shown = b""
        try:
            while b"25%" not in shown and select.select([screen], [], [], 30)[0]:
                shown += os.read(screen, 4096)
        finally:
            (root / "seen").touch()
        assert process.stdout.read() == b"7\n"
    os.close(screen)
    assert re.search(rb"\[b\]ricks.*25%", shown)
    assert run_command("call", "lay", cwd=root).stderr == ""


@pytest.mark.parametrize("command", [["serve"], ["stdio"], ["tools"], ["call", "scene_tree"], ["config"]])
def test_a_folder_that_is_no_project_is_named(tmp_path, command):
    failed = run_command(*command, cwd=tmp_path)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert str(tmp_path) in failed.stderr
    assert "Traceback" not in failed.stderr


def test_a_taken_port_says_what_to_do(root):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        failed = run_command("serve", root, "--port", port)
    assert failed.returncode == 1
    assert re.match(f"Error: Port {port} is taken.*--port", failed.stderr)


@pytest.mark.parametrize(("make", "port"), [(unity_project, 6400), (sbox_project, 7269)])
def test_each_engine_has_its_own_default_port(tmp_path, monkeypatch, make, port):
    def refuse(asked):
        raise LookupError(asked)

    # The real port may belong to an editor on this machine.
    monkeypatch.setattr("scenewright.server.port.listen", refuse)
    with pytest.raises(LookupError, match=str(port)):
        scenewright(["serve", str(make(tmp_path))])


def test_ctrl_c_stops_serve_quietly_despite_an_open_stream_and_a_stuck_tool(root):
    with_tool(root, "import time\n@tool\ndef stuck(): time.sleep(600)")
    with started("serve", root, "--port", 0, "--allow-edits", **HEEDING_CTRL_C) as process:
        server = server_announced_on(process.stdout)
        stream, call = server.connection(), server.connection()
        stream.request("GET", "/sse")
        events = stream.getresponse()
        assert events.readline().strip() == b"event: endpoint"
        call.request("POST", "/rpc", '{"id": 1, "method": "unity/stuck"}')
        while "running" not in server.http("GET", "/health").json:
            pass
        press_ctrl_c(process)
        assert process.wait(30) == 0
        (said,) = process.stderr.read().splitlines()
        assert "McpTools" in said


def test_ctrl_c_stops_stdio_while_it_waits_for_input(root):
    with started("stdio", root, **HEEDING_CTRL_C) as process:
        print('{"jsonrpc": "2.0", "id": 1, "method": "ping"}', file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["result"] == {}
        press_ctrl_c(process)
        assert process.wait(30) == (0 if IS_WINE else 0xC000013A if IS_WINDOWS else -signal.SIGINT)


def test_stdio_also_serves_http_on_a_port_and_ends_with_its_input(root):
    with started("stdio", root, "--port", 0, "--scene", UNITY.other_scene) as process:
        assert server_announced_on(process.stderr).http("GET", "/health").json["openScene"] == UNITY.other_scene
        process.stdin.close()
        assert (process.wait(30), process.stdout.read()) == (0, "")


def test_stdio_answers_every_piped_line_before_it_ends(root):
    with_tool(
        root, "import os, time\n@tool.read_only\ndef slow(): time.sleep(0.3); os.write(1, b'stray'); return 'late'"
    )
    hello = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "pipe", "version": "1"}}
    requests = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "slow"}},
    ]
    lines = [*(json.dumps({"jsonrpc": "2.0", **request}) for request in requests), "", "{broken"]
    written = run_command("stdio", root, input="\r\n".join(lines)).stdout.splitlines()
    replies = [message for message in map(json.loads, written) if "id" in message]
    answers = {reply["id"]: reply for reply in replies}
    assert len(replies) == 3
    assert (answers[2]["result"]["content"][0]["text"], answers[None]["error"]["code"]) == ("late", -32700)


def test_the_demo_edits_undoes_calls_a_saved_tool_and_can_go_on_serving(tmp_path):
    # Not a pipe, which a process of Wine's own would inherit and keep open.
    with (
        (tmp_path / "errors.txt").open("w") as errors,
        started("demo", "--serve", "--port", 0, env=os.environ | {"TMPDIR": str(tmp_path)}, stderr=errors) as process,
    ):
        shown = "".join(takewhile(lambda line: "is serving Depot" not in line, process.stdout))
        assert "weigh" in server_announced_on(process.stdout).rpc("unity/weighCargo")["result"]
    assert "Traceback" not in (tmp_path / "errors.txt").read_text("utf-8")
    assert re.search(r"-  speed: 1.5\s+\+  speed: 4\s", shown)
    assert re.search(r"\+ +propertyPath: m_Mass\s+\+ +value: 25\s", shown)
    assert "byte for byte" in shown
    before, after = (next(tmp_path.glob(f"*/{name}.png")).read_bytes() for name in ("before", "after"))
    assert before.startswith(b"\x89PNG") and after != before
    assert "4 crates weigh 110 kg." in shown
