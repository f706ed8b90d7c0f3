"""Every agent of the project shows in the page, however it is connected."""

import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from scenewright.editor.activity import ActivityFolder
from tests.clients import COMMAND, run_command, served
from tests.projects import contents
from tests.server.conftest import project_with_tools
from tests.waiting import until
from tests.window.driving import agent, api, image_of, inspected, open_tab, stdio_agent, visit


def cells(page, name):
    return page.locator("#agents tr", has_text=name).locator("td")


def test_a_stdio_agent_and_a_shells_call_show_with_their_rights_requests_and_pictures(page, depot):
    with served(depot, allow_edits=None) as server, stdio_agent(depot, "--allow-edits") as call:
        visit(page, server)
        open_tab(page, "Agents")
        expect(cells(page, "desk-agent · stdio")).to_have_text(
            ["Allowed--allow-edits", "Offyour setting", "Allowedas edits are", "0"]
        )
        expect(page.locator("#edits-note")).to_have_text("On for 1 agent")

        refused = run_command("call", "delete_game_object", "name=Floor", "--project", depot)
        assert refused.returncode == 1
        expect(cells(page, "scenewright call").first).to_have_text("Offyour setting")
        call("set_selection", targets=["Strap"], scene="Assets/Prefabs/Crate.prefab")
        expect(inspected(page)).to_have_text("Strap")
        call("viewport_screenshot", width=48, height=32)

        open_tab(page, "Requests")
        expect(page.locator("#request-list .what")).to_have_text(
            ["delete_game_object", "set_selection", "viewport_screenshot"]
        )
        expect(page.locator("#request-list .client")).to_have_text(["scenewright call", "desk-agent", "desk-agent"])
        assert image_of(page.locator("#request-detail img").get_attribute("src")).size == (48, 32)
        page.locator("#request-list .error").click()
        expect(page.locator("#request-detail")).to_contain_text("edits are disabled")

        run_command("call", "set_transform", "name=Lintel", "position=0,9,0", "--project", depot, "--allow-edits")
        expect(inspected(page)).to_have_text("Lintel")


def test_a_server_that_has_left_is_no_longer_listed_and_a_killed_call_is_not_left_running(tmp_path):
    root = project_with_tools(tmp_path)

    def state():
        return api(server, "state").json

    with served(root) as server:
        with stdio_agent(root):
            until(lambda: [each["client"] for each in state()["agents"]] == ["desk-agent"])
        until(lambda: state()["agents"] == [])
        command = [*COMMAND, "call", "rename_and_block", "gate=gate", "--project", root, "--allow-edits"]
        with subprocess.Popen(command) as process:
            try:
                until(lambda: [each["status"] for each in state()["requests"]] == ["running"])
            finally:
                process.kill()
        until(lambda: [each["status"] for each in state()["requests"]] == ["cancelled"])


@pytest.mark.parametrize("is_stored", [True, False])
def test_the_edits_switch_says_when_it_speaks_only_for_this_server(page, depot, is_stored):
    run_command("config", "allow-edits", "on" if is_stored else "off", cwd=depot)
    with served(depot, allow_edits=not is_stored) as server:
        visit(page, server, "setup")
        expect(page.locator("#edits-note")).to_have_text("This server only")
        flag, others = ("--no-allow-edits", "on") if is_stored else ("--allow-edits", "off")
        expect(page.locator("[data-flag=allowEdits]")).to_contain_text(f"{flag}. For other agents it is {others}")
        page.get_by_role("switch", name="Edits", exact=True).click()
        expect(page.locator("#edits-note")).to_be_hidden()


def test_turning_edits_off_stops_an_edit_that_is_under_way(page, tmp_path):
    root = project_with_tools(tmp_path)
    with served(root) as server, ThreadPoolExecutor() as pool:
        visit(page, server)
        slow = pool.submit(server.rpc, "unity/rename_and_block", {"gate": "gate"})
        try:
            until((root / "gate.started").exists)
            page.get_by_role("switch", name="Edits", exact=True).uncheck()
            until(lambda: not server.editor.options.allow_edits)
        finally:
            (root / "gate.open").touch()
        assert "Edits were turned off" in slow.result()["error"]["message"]
    assert not any(b"Blocked" in content for path, content in contents(root).items() if str(path).endswith(".unity"))


def test_requests_are_labelled_listed_found_and_cleared_however_they_were_spelt(page, depot):
    with served(depot) as server:
        visit(page, server)
        move = {"name": "setTransform", "arguments": {"name": "Door", "position": [1, 2, 3]}}
        agent(server, "call_tool", **move, dry_run=True)
        entries = page.locator("#request-list").get_by_role("option")
        expect(entries.first).to_contain_text("set_transformdry run")
        api(server, "settings", values={"endpoints": False})
        server.rpc("tools/call", {"name": "sceneTree"})
        expect(page.locator("#request-detail")).to_contain_text("endpoints are turned off")
        for spelling, found in (("setTransform", "set_transform"), ("scene_tree", "sceneTree")):
            page.get_by_label("Filter requests").fill(spelling)
            expect(entries.locator(".what")).to_have_text([found])

        page.get_by_role("button", name="Clear").click()
        page.reload()
        api(server, "settings", values={"endpoints": True})
        agent(server, "editor_status")
        page.get_by_label("Filter requests").fill("")
        expect(entries.locator(".what")).to_have_text(["editor_status"])


def test_the_record_is_bounded_private_and_outside_the_project(depot):
    before = contents(depot)
    with served(depot) as server:
        for number in range(1_200):
            server.editor.call("read_console", filter=str(number))
            if number % 100 == 0:
                api(server, "state")
        assert [each["preview"] for each in api(server, "state").json["requests"]] == [
            f"filter={at}" for at in range(700, 1_200)
        ]
    folder = ActivityFolder.of(depot.resolve()).path / "requests"
    assert len({each["id"] for file in folder.iterdir() for each in json.loads(file.read_bytes())}) <= 600
    assert contents(depot) == before
    if os.name == "posix":
        assert {each.stat().st_mode & 0o777 for each in (folder, *folder.iterdir())} == {0o700, 0o600}


def test_a_record_that_cannot_be_written_is_told_and_costs_no_call(page, depot):
    folder = ActivityFolder.of(depot.resolve()).path
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.write_text("in the way")
    assert run_command("call", "scene_tree", "--project", depot).returncode == 0
    with served(depot) as server:
        assert agent(server, "get_game_object", name="Door")["name"] == "Door"
        visit(page, server)
        expect(page.locator("#recording-problem")).to_contain_text("cannot be recorded")


def test_a_server_sweeps_away_what_other_projects_recorded_over_a_day_ago(depot, tmp_path):
    old, recent = (ActivityFolder.of(tmp_path / name) for name in ("old", "recent"))
    two_days_ago = time.time_ns() - 2 * 24 * 3600 * 10**9
    (old.path / "requests").mkdir(parents=True)
    (old.path / "requests" / f"{two_days_ago:020}-00000000-1").write_text("[]")
    os.utime(old.path, ns=(two_days_ago, two_days_ago))
    name = recent.requests.add(b"[]", 1)
    with served(depot):
        until(lambda: not old.path.exists())
    assert recent.requests.names() == [name]
