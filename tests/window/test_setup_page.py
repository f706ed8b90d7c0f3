"""Setup, Tools and the page's connection, in a real browser."""

import json
import re
import socket
import tomllib
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.clients import Served, run_command, served, server_process
from tests.waiting import until
from tests.window.driving import agent, free_port, open_tab, row, visit


def copied(page, button):
    page.evaluate("navigator.clipboard.writeText('')")
    page.get_by_role("button", name=button).click()
    until(lambda: page.evaluate("navigator.clipboard.readText()"))
    return page.evaluate("navigator.clipboard.readText()")


def test_switches_apply_at_once_are_stored_and_commands_ask_first(page, depot):
    with served(depot, allow_edits=False) as server:
        preferences = server.editor.preferences
        visit(page, server, "setup")
        assert "token" not in page.url
        page.get_by_role("switch", name="Allow edits").press("Space")
        expect(page.get_by_role("switch", name="Edits", exact=True)).to_be_checked()
        assert agent(server, "create_game_object", name="Allowed")["name"] == "Allowed"

        commands = page.get_by_role("switch", name="Allow commands")
        commands.click()
        page.keyboard.press("Escape")
        page.get_by_role("switch", name="Auto-start").uncheck()
        until(lambda: not preferences.current.auto_start)
        assert not preferences.current.allow_commands and not commands.is_checked()
        commands.click()
        page.get_by_role("dialog").get_by_role("button", name="Allow commands").click()
        expect(commands).to_be_checked()

        page.get_by_role("switch", name="MCP endpoints").uncheck()
        expect(page.locator("#status")).to_have_text("Endpoints off")
        assert server.http("POST", "/mcp", {}).status == 503
        stored = json.loads(preferences.path.read_text())
        assert [stored[key] for key in ("allowEdits", "allowCommands", "autoStart", "endpoints")] == [1, 1, 0, 0]

        preferences.path.write_text("{broken")
        expect(page.locator("#settings-problem")).to_contain_text("is not JSON")


def test_the_projects_own_tools_are_named_as_not_loaded_until_their_switch_is_on(page, depot):
    (depot / "McpTools").mkdir(exist_ok=True)
    (depot / "McpTools/new.py").write_text("from scenewright import tool\n@tool\ndef juggle(balls: int): ...\n")
    with served(depot, allow_edits=False) as server:
        visit(page, server, "tools")
        expect(page.locator("#tool-list .problem")).to_contain_text("Run project tools")
        page.get_by_role("tab", name="Setup").click()
        page.get_by_role("switch", name="Run project tools").check()
        page.get_by_role("tab", name="Tools").click()
        expect(page.locator(".tool summary code", has_text="juggle")).to_be_visible()
        expect(page.locator("#tool-list .problem")).to_have_count(0)
        assert not server.editor.options.allow_edits


def test_a_taken_port_is_refused_and_the_page_follows_to_a_free_one(page, depot):
    with served(depot) as server, socket.create_server(("127.0.0.1", 0)) as taken:
        visit(page, server, "setup")
        port = page.get_by_role("spinbutton", name="Port")
        port.fill(str(taken.getsockname()[1]))
        port.press("Enter")
        expect(page.locator("#port-problem")).to_contain_text("is taken")
        assert server.rpc("ping")["result"] == {} and server.editor.preferences.current.port is None

        moved = Served(f"http://127.0.0.1:{(free := free_port())}")
        port.fill(str(free))
        port.press("Enter")
        expect(page).to_have_url(f"{moved.url}/#setup")
        expect(port).to_be_enabled()
        assert moved.rpc("ping")["result"] == {} and server.editor.preferences.current.port == free

        def old_port_is_closed():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", int(server.url.rpartition(":")[2]))) != 0

        until(old_port_is_closed)


def test_the_address_command_and_configurations_are_copied_and_tools_are_found(page, depot):
    with served(depot) as server:
        visit(page, server, "setup")
        assert copied(page, "Copy URL") == f"{server.url}/mcp"
        command = copied(page, "Copy Claude Code Command")
        assert command == f"claude mcp add --transport http scenewright {server.url}/mcp"
        page.get_by_label("Client", exact=True).select_option("cursor")
        page.get_by_role("button", name="SSE").click()
        entry = json.loads(copied(page, "Copy Configuration"))["mcpServers"]["scenewright"]
        assert entry["url"] == f"{server.url}/sse"
        expect(page.locator("#connect-command")).to_contain_text("connect cursor --transport sse --port")
        page.get_by_label("Client", exact=True).select_option("codex")
        expect(page.get_by_role("button", name="SSE")).to_be_disabled()
        page.get_by_role("button", name="stdio").click()
        entry = tomllib.loads(copied(page, "Copy Configuration"))["mcp_servers"]["scenewright"]
        assert entry["args"][-2:] == ["stdio", str(server.editor.root)]

        page.get_by_role("tab", name="Tools").click()
        expect(page.locator(".tool")).to_have_count(len(server.editor.tools.all()))
        page.get_by_label("Search tools").fill("juggle")
        (depot / "McpTools").mkdir(exist_ok=True)
        (depot / "McpTools/new.py").write_text("from scenewright import tool\n@tool\ndef juggle(balls: int): ...\n")
        expect(page.locator(".tool summary code").first).to_have_text("juggle")
        page.locator(".tool summary").first.press("Enter")
        expect(page.locator(".tool dt").first).to_have_text("ballsrequired")


def test_without_the_token_the_page_shows_the_project_and_changes_nothing(page, depot):
    with served(depot) as server:
        agent(server, "create_game_object", name="Kept")
        visit(page, server, token="from-the-last-run")
        expect(page.locator("#notice")).to_contain_text("address that the server printed")
        expect(row(page, "Kept")).to_be_visible()
        expect(page.get_by_role("switch", name="Edits", exact=True)).to_be_disabled()
        expect(page.get_by_role("button", name="Undo step 1")).to_be_disabled()


def test_a_lost_connection_is_told_and_the_page_recovers(page, depot):
    port = free_port()
    with served(depot, port=port) as server:
        visit(page, server)
        for _ in range(3):
            agent(server, "editor_status")
        expect(page.locator("#request-list .what")).to_have_count(3)
    expect(page.locator("#notice")).to_contain_text("connection to the server is lost")
    expect(page.locator("#status")).to_have_text("Disconnected")
    with served(depot, port=port) as server:
        agent(server, "create_game_object", name="Meanwhile")
        expect(page.locator("#notice")).to_be_hidden()
        expect(row(page, "Meanwhile")).to_be_visible()
        expect(page.locator("#request-list .what")).to_have_text([*["editor_status"] * 3, "create_game_object"])


def test_the_suggested_command_connects_a_client_to_the_port_in_use(page, depot):
    with served(depot) as server:
        visit(page, server, "setup")
        page.get_by_label("Client", exact=True).select_option("cursor")
        command = page.locator("#connect-command").text_content()
        assert run_command(*command.split()[1:], cwd=depot).returncode == 0
        entry = json.loads((depot / ".cursor/mcp.json").read_text())["mcpServers"]["scenewright"]
        assert entry["url"] == f"{server.url}/mcp"


def test_a_broken_tool_files_error_comes_and_goes_and_the_console_has_times_and_a_clear(page, depot):
    (depot / "McpTools").mkdir(exist_ok=True)
    (depot / "McpTools/new.py").write_text("from scenewright import tool\n@tool\ndef juggle(balls: int): ...\n")
    with served(depot) as server:
        visit(page, server, "tools")
        expect(page.locator(".tool summary").first).to_have_text("juggleJuggle.this project")
        for tabs, error in ((["Tools"], "#tool-list .problem"), (["Scene", "Console"], "#console .error")):
            for tab in tabs:
                open_tab(page, tab)
            (depot / "McpTools/broken.py").write_text("def (")
            expect(page.locator(error).last).to_contain_text("broken.py:1: SyntaxError")
            (depot / "McpTools/broken.py").unlink()
            expect(page.locator(error)).to_have_count(0)
        server.rpc("unity/get_game_object", {"name": "Nobody"})
        expect(page.locator("#console time")).to_have_text(re.compile(r"\d\d:\d\d:\d\d"))
        expect(page.locator("#error-count")).to_have_text("1")
        page.get_by_role("button", name="Clear").click()
        expect(page.locator("#console")).to_contain_text("Nothing to report")
        expect(page.locator("#error-count")).to_be_hidden()
        assert agent(server, "read_console", filter="Nobody")["total"] == 1


@pytest.mark.parametrize(("switch", "said", "status"), [("List all tools", "on", 200), ("MCP endpoints", "off", 503)])
def test_the_next_start_is_as_the_label_of_auto_start_says(page, depot, switch, said, status):
    with served(depot) as server:
        visit(page, server, "setup")
        with page.expect_response("**/api/settings"):
            page.get_by_role("switch", name=re.compile(f"^{switch}")).click()
        expect(page.locator("#at-start")).to_have_text(f"At the next start they will be {said}.")
    with server_process(depot) as again:
        assert again.http("POST", "/rpc", {"id": 1, "method": "ping"}).status == status


def test_there_is_no_configuration_to_copy_while_disconnected(page, depot):
    with served(depot) as server:
        visit(page, server, "setup")
        expect(page.get_by_role("button", name="Copy Configuration")).to_be_enabled()
    expect(page.get_by_role("button", name="Copy Configuration")).to_be_disabled()


def test_an_old_address_leaves_the_good_token_and_a_sleeping_tab_follows_a_new_port(page, depot):
    with served(depot) as server:
        visit(page, server, "setup")
        with page.expect_popup() as opened:
            page.evaluate("window.open('/?token=from-the-last-run#setup')")
        with closing(opened.value) as other:
            expect(other.get_by_role("spinbutton", name="Port")).to_be_enabled()
            page.reload()
            expect(page.get_by_role("spinbutton", name="Port")).to_be_enabled()
            other.route(f"{server.url}/api/state", lambda route: route.abort())  # It never hears from the old port.
            expect(other.locator("#status")).to_have_text("Disconnected")
            page.get_by_role("spinbutton", name="Port").fill(str(free := free_port()))
            page.keyboard.press("Enter")
            expect(other).to_have_url(f"http://127.0.0.1:{free}/#setup")
            expect(other.get_by_role("spinbutton", name="Port")).to_be_enabled()
