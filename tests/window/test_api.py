"""The token's rule, the switches and the request log, over plain HTTP."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest
from mcp import types

from scenewright.editor import activity
from scenewright.editor.activity.excerpt import MOST_CHARACTERS
from scenewright.window import activity as reading
from tests.clients import COMMAND, Served, served
from tests.projects import contents, unity_project
from tests.server.conftest import project_with_tools
from tests.waiting import until
from tests.window.driving import agent, api


@pytest.fixture
def root(tmp_path):
    return project_with_tools(tmp_path)


def logged(server):
    return [api(server, "request", id=call["id"]).json for call in api(server, "state").json["requests"]]


def test_only_the_token_changes_settings_or_undoes_and_no_answer_gives_it_away(root):
    with served(root) as server:
        agent(server, "create_game_object", name="Kept")
        api(server, "settings", values={"allowEdits": False})
        before = contents(root)
        for token in (None, "wrong", "é"):
            assert api(server, "settings", token, values={"allowEdits": True}).status == 403
            assert [api(server, name, token).status for name in ("undo", "redo")] == [403, 403]
        for name in ("undo", "call_tool", "delete_game_object"):
            assert api(server, "call", name=name, arguments={"name": "Kept"}).status == 403
        as_the_person = server.http("POST", "/rpc", {"id": 1, "method": "unity/undo"}, {"User-Agent": "you"})
        assert "edits are disabled" in as_the_person.json["error"]["message"]
        assert contents(root) == before and not server.editor.options.allow_edits
        answers = [server.http("GET", "/"), server.http("GET", "/health")]
        answers += [api(server, name, None) for name in ("state", "connections")]
        assert all(each.status == 200 and b"the-pages-token" not in each.body for each in answers)
        assert "frame-ancestors 'none'" in answers[0].headers["Content-Security-Policy"]


def test_endpoints_that_are_off_refuse_clients_and_readers_without_the_token(root):
    with served(root) as server:
        api(server, "settings", values={"endpoints": False})
        for method, route in [
            ("GET", "/sse"),
            *(("POST", each) for each in ("/mcp", "/RPC/", "/message", "/messages")),
        ]:
            refused = server.http(method, route, {})
            assert (refused.status, "turned off" in refused.json["error"]) == (503, True)
        assert (api(server, "state", None).status, api(server, "state").status) == (403, 200)
        api(server, "settings", values={"endpoints": True})
        assert server.rpc("ping")["result"] == {}


def test_bad_requests_are_explained_and_change_nothing(root):
    with served(root) as server:
        for values, words in [
            ({"port": 70000}, "65535"),
            ({"port": None}, "65535"),
            ({"allTools": True, "allowEdits": "yes"}, "true or false"),
            ({"colour": 1}, "no setting"),
            ([], "values"),
        ]:
            refused = api(server, "settings", values=values)
            assert (refused.status, words in refused.json["error"]) == (400, True)
        assert not server.editor.preferences.path.exists()
        assert [server.http("POST", "/api/state", body).status for body in ("{", "[]")] == [400, 400]
        assert api(server, "rows", scene="Main", revision="", wanted={"limit": 10**6}).status == 400
        assert api(server, "_replay").status == server.http("GET", "/static/api.py").status == 404
        assert api(server, "undo", step=1).json["error"] == "There is no step 1 in the history."
        assert agent(server, "read_console", filter="undo")["entries"] == []


def test_a_broken_settings_file_is_left_alone_and_edits_can_still_be_turned_off(root):
    with served(root) as server:
        path = server.editor.preferences.path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("{broken")
        assert "is not JSON" in api(server, "settings", values={"allowEdits": False}).json["unsaved"]
        assert (path.read_text(), server.editor.options.allow_edits) == ("{broken", False)


@pytest.mark.anyio
async def test_clients_hear_when_the_tool_list_setting_changes(tmp_path):
    changed = anyio.Event()

    async def on_message(message):
        if isinstance(message, types.ToolListChangedNotification):
            changed.set()

    with served(unity_project(tmp_path)) as server:
        async with server.client("/sse", mode="legacy", message_handler=on_message) as client:
            assert "scene_tree" not in [tool.name for tool in (await client.list_tools()).tools]
            api(server, "settings", values={"allTools": True})
            with anyio.fail_after(30):
                await changed.wait()
            assert "scene_tree" in [tool.name for tool in (await client.list_tools()).tools]


def test_the_log_keeps_the_latest_calls_the_start_of_long_ones_and_the_newest_pictures(root, monkeypatch):
    for module in (activity, reading):
        monkeypatch.setattr(module, "MOST_REQUESTS", 6)
    monkeypatch.setattr(activity, "MOST_PICTURE_BYTES", 200)
    with served(root) as server:
        for name, arguments in [
            ("editor_status", {}),
            *[("picture", {})] * 3,
            ("echo", {"text": "x" * 1_000_000}),
            ("many", {}),
            ("nested", {"depth": 150}),
        ]:
            agent(server, name, **arguments)
        *pictures, echo, many, nested = logged(server)
        assert [(each["pictureCount"], len(each["pictures"])) for each in pictures] == [(1, 0), (1, 1), (1, 1)]
        assert re.fullmatch(r"x+… 99\d,\d{3} more characters", echo["arguments"]["text"])
        assert re.fullmatch(r"… 4,\d{3} more", many["result"][0]["items"][-1])
        assert all(len(json.dumps(each)) < 3 * MOST_CHARACTERS for each in (echo, many, nested))
        assert api(server, "request", id="1").status == 404


def test_the_page_is_answered_and_shows_the_call_while_a_tool_is_stuck(root):
    with served(root) as server, ThreadPoolExecutor() as pool:
        stuck = pool.submit(agent, server, "rename_and_block", gate="gate")
        until((root / "gate.started").exists)
        assert [(call["tool"], call["status"]) for call in logged(server)] == [("rename_and_block", "running")]
        (root / "gate.open").touch()
        stuck.result()
        assert [call["status"] for call in logged(server)] == ["ok"]


@pytest.mark.parametrize(("command", "status"), [(["serve", "--open"], 503), (["stdio"], 200)])
def test_the_printed_address_holds_the_token_and_serve_obeys_auto_start(root, tmp_path, command, status):
    with served(root) as server:
        api(server, "settings", values={"autoStart": False})
    opened, browser = tmp_path / "opened.txt", tmp_path / "browser.py"
    browser.write_text(f"import sys, pathlib; pathlib.Path({str(opened)!r}).write_text(sys.argv[1])")
    env = os.environ | {"BROWSER": f'"{sys.executable}" "{browser}" %s'}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*COMMAND, *command, root, "--port", "0"], env=env, encoding="utf-8", **pipes) as process:
        try:
            printed = next(found for line in process.stdout if (found := re.search(r"(http\S+)/\?token=(\w+)", line)))
            server = Served(printed[1])
            assert server.http("POST", "/rpc", {"id": 1, "method": "ping"}).status == status
            assert api(server, "settings", printed[2], values={"allowEdits": True}).status == 200
            if "--open" in command:
                until(lambda: opened.exists() and opened.read_text() == printed[0])
        finally:
            process.kill()
