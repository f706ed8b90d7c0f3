"""History, the changes since the last commit, and the last run of play mode, in a real browser."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.clients import served
from tests.engines.unity.abilities.animation.test_running import Door
from tests.projects import SBOX, UNITY, sbox_project, unity_project
from tests.server.conftest import project_with_tools
from tests.waiting import until
from tests.window.driving import (
    agent,
    api,
    image_of,
    inspected,
    open_tab,
    picture_after,
    row,
    stdio_agent,
    visit,
)

SCENE = "Assets/Scenes/Depot.unity"


def of_version(kind):
    return lambda shot: (shot["version"] or {}).get("kind") == kind


def retaken(server, shot):
    """The page's picture, taken of the scene as it is now."""
    return image_of(
        api(server, "picture", shot=shot | {"version": None}, revision=uuid4().hex, selection=[]).json["image"]
    )


def test_110_moves_fold_into_one_row_that_opens_to_say_which_object_each_moved(page, depot):
    names = ["Heavy Crate", "Lintel"]
    with served(depot) as server:
        for number in range(110):
            agent(server, "set_transform", name=names[number % 2], position=[number, 5, 0])
        agent(server, "add_component", name="Lintel", componentType="Rigidbody")
        agent(server, "delete_game_object", name="Walls")
        visit(page, server)
        open_tab(page, "History")
        entries = page.locator("#step-list .entry")
        expect(entries.locator(".what")).to_have_text(["Walls", "Lintel", "Lintel, Heavy Crate"])
        expect(entries.locator(".grow")).to_have_text(["deleted", "Rigidbody added", "Position"])
        entries.get_by_text("110 steps").click()
        expect(page.locator(".in-run .what")).to_have_text(names[::-1] * 55)
        assert entries.locator(".what").evaluate_all("all => all.every(each => each.scrollWidth <= each.clientWidth)")


@pytest.mark.parametrize(("make", "paths"), [(unity_project, UNITY), (sbox_project, SBOX)])
def test_a_step_keeps_its_summary_and_pictures_after_another_program_saves(page, tmp_path, make, paths):
    root = make(tmp_path)
    with served(root) as server:
        size = 1 if paths is UNITY else 40
        agent(server, "create_game_object", name="Block", primitive="Cube")
        picture_after(page, lambda: visit(page, server))
        shot, _ = picture_after(page, page.reload, lambda shot: "position" in shot)
        before = retaken(server, shot)
        agent(server, "set_transform", name="Block", position=[0.4 * size, 0, 0])
        after = retaken(server, shot)
        assert before != after
        agent(server, "set_transform", name="Block", scale=3)
        (root / paths.scene).write_bytes((root / paths.scene).read_bytes().replace(b"Door", b"Gate"))

        open_tab(page, "History")
        page.locator("#step-2").click()
        detail = page.locator("#step-detail")
        expect(detail.locator(".summary")).to_contain_text("~ /Block")
        expect(detail).to_contain_text("has changed since")
        expect(detail.get_by_role("button", name="Undo")).to_have_count(0)
        expect(page.locator("#undo")).to_be_disabled()
        assert picture_after(page, detail.get_by_role("button", name="Before").click, of_version("before"))[1] == before
        assert (
            picture_after(page, page.get_by_role("button", name="After step 2").click, of_version("after"))[1] == after
        )
        assert picture_after(page, page.get_by_role("button", name="Back to now").click, of_version(None))[1] != after


def test_undo_takes_the_step_on_screen_and_the_detail_stays_while_an_agent_edits(page, tmp_path):
    root = project_with_tools(tmp_path)
    with served(root) as server, ThreadPoolExecutor() as pool:
        lamp = (root / UNITY.prefab).read_bytes()
        agent(server, "rename_game_object", name="Bulb", newName="Globe", scene=UNITY.prefab)
        visit(page, server)
        open_tab(page, "History")
        expect(page.locator("#step-detail")).to_contain_text("renamed from Bulb")
        slow = pool.submit(agent, server, "rename_and_block", gate="gate")
        try:
            until((root / "gate.started").exists)
            page.get_by_role("button", name="Undo step 1, rename_game_object").click()
        finally:
            (root / "gate.open").touch()
        slow.result()
        expect(page.locator("#toast")).to_have_text("Undid step 1, rename_game_object")
        assert (root / UNITY.prefab).read_bytes() == lamp and b"Blocked" in (root / UNITY.scene).read_bytes()
        expect(page.locator("#step-list .what")).to_have_text(["Blocked", "Globe"])
        expect(page.locator("#step-detail header")).to_contain_text("step 1")

        page.route("**/api/call", lambda _route: None)  # As slow as a large scene.
        page.locator("#step-2").click()
        expect(page.locator("#step-detail")).to_have_text("Reading the step…")
        page.unroute_all(behavior="ignoreErrors")

        agent(server, "undo")
        assert "no longer the one to redo" in api(server, "redo", step=1).json["error"]


def test_ctrl_z_after_a_switch_changes_nothing_and_a_refusal_names_no_tool(page, depot):
    with served(depot) as server:
        agent(server, "rename_game_object", name="Floor", newName="Ground")
        visit(page, server, "setup")
        expect(page.locator("#undo")).to_be_enabled()
        undone = []
        page.on("request", watch := lambda request: request.url.endswith("/undo") and undone.append(request))
        page.get_by_role("switch", name="List all tools").click()
        page.keyboard.press("Control+z")
        page.get_by_role("heading", name="Status").click()
        page.keyboard.press("Control+z")
        open_tab(page, "Scene")
        page.get_by_role("switch", name="Edits", exact=True).press("Control+z")
        agent(server, "rename_game_object", name="Ground", newName="Yard")
        expect(row(page, "Yard")).to_be_visible()
        page.remove_listener("request", watch)
        assert undone == []
        assert api(server, "undo", step=1).json["error"] == (
            f"Step 1 (rename_game_object) cannot be undone: {SCENE} changed since, and that work would be lost. "
            "Nothing was changed. If a later step did it, undo that first."
        )


def test_changes_sums_up_what_differs_from_the_last_commit(page, depot):
    with served(depot) as server:
        visit(page, server)
        open_tab(page, "Changes")
        expect(page.locator("#no-changes")).to_contain_text("not in a git repository")
        expect(page.locator("#no-changes")).not_to_contain_text("get_history")
        for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
            git = ["git", "-C", depot, "-c", "user.name=A", "-c", "user.email=a@example.com"]
            subprocess.run([*git, *command], check=True, capture_output=True)
        shot, _ = picture_after(page, row(page, "Floor").click, lambda shot: "position" in shot)
        committed = retaken(server, shot)
        for height in (1, 2, 3):
            agent(server, "set_transform", name="Heavy Crate", position=[3, height, 0.5])
        agent(server, "rename_game_object", name="Strap", newName="Band", scene="Assets/Prefabs/Crate.prefab")
        expect(page.locator("#change-list")).to_contain_text("2 changes in 2 files")
        expect(page.locator("#change-detail")).to_contain_text("renamed from Strap")
        page.locator("#change-list").get_by_text("Depot.unity").click()
        expect(page.locator("#change-detail")).to_contain_text("(3, 0.5, 0.5) -> (3, 3, 0.5)")
        show = page.get_by_role("button", name="Last commit").click
        assert picture_after(page, show, of_version("committed"))[1] == committed != retaken(server, shot)


@pytest.mark.parametrize("size", [1, 40])
def test_a_stdio_agents_run_can_be_replayed_and_scrubbed_with_its_contacts(page, tmp_path, size):
    root = (unity_project if size == 1 else sbox_project)(tmp_path)

    def at(height):
        return [0, height, 0] if size == 1 else [0, 0, height * size]

    with served(root) as server, stdio_agent(root, "--allow-edits") as call:
        agent(server, "create_scene", path="Assets/Drop", empty=True)
        agent(server, "open_scene", path=(scene := "Drop"))
        agent(server, "create_game_object", name="Ground", primitive="Cube", position=at(0))
        agent(server, "create_game_object", name="Holder", position=at(1))
        agent(server, "set_transform", name="Holder", rotation=[0, 90, 0], scale=0.5)
        agent(server, "create_game_object", name="Box", primitive="Cube", parentPath="/Holder")
        agent(server, "set_transform", name="Box", position=at(3), local=False)
        agent(server, "add_component", name="Box", componentType="Rigidbody")
        for name in ("Ground", "Box") if size > 1 else ():
            server.rpc("unity/add_component", {"name": name, "componentType": "BoxCollider"})
        visit(page, server)
        expect(page.locator("#picture")).to_be_visible()
        call("play_start", scene=scene)
        half = call("play_step", seconds=0.4).structured_content["objects"][0]
        call("play_step", seconds=1.6)
        call("play_stop")

        expect(page.locator("#replay-run")).to_have_text("Replay the last run, 2.00 s")
        page.locator("#replay-run").click()
        expect(page.locator("#version-label")).to_have_text("The last run at 2.00 s")
        expect(page.locator("#play-toggle")).to_have_text("Replay")
        contact = page.locator("#contacts [data-time]").first
        expect(contact).to_contain_text("Box touched Ground")
        times = api(server, "run").json["times"]
        scrub = lambda: page.get_by_label("Time of the run").fill(str(times.index(0.4)))  # noqa: E731
        shot, replayed = picture_after(page, scrub, lambda shot: shot["version"]["number"] == times.index(0.4))
        expect(page.locator("#play-time")).to_have_text("0.40 s of 2.00 s")
        expect(contact).to_have_class("message to-come")

        assert retaken(server, shot) != replayed
        agent(server, "set_transform", name="Box", position=half["position"], local=False)
        differing = sum(a != b for a, b in zip(retaken(server, shot).tobytes(), replayed.tobytes(), strict=True))
        assert differing < 1_000  # The report rounds the position.
        contact.get_by_role("button", name="Ground").click()
        expect(inspected(page)).to_have_text("Ground")


def test_a_replay_shows_what_an_animator_moved_and_a_long_run_keeps_few_frames(tmp_path):
    with served(unity_project(tmp_path)) as server:
        agent(server, "create_game_object", name="Lift", primitive="Cube")
        lift = Door(partial(agent, server))
        lift.state("Slide", lift.clip(0, 4, seconds=2))
        lift.play("/Lift")
        for seconds in (1, 0, 0.02, 0.98):
            agent(server, "play_step", seconds=seconds)
        agent(server, "play_stop")
        api(server, "state")
        times = api(server, "run").json["times"]
        assert times == pytest.approx([at * 0.04 for at in range(51)])
        shot = {"scene": UNITY.scene, "position": [2, 0, -9], "rotation": [0, 0, 0], "width": 96, "height": 64}
        halfway = shot | {"version": {"kind": "frame", "number": times.index(1)}}
        replayed = image_of(api(server, "picture", shot=halfway, revision="", selection=[]).json["image"])
        assert retaken(server, shot) != replayed
        agent(server, "set_transform", name="Lift", position=[2, 0, 0])
        assert retaken(server, shot) == replayed

        agent(server, "play_start")
        agent(server, "play_step", seconds=60.02)
        api(server, "state")
        times = api(server, "run").json["times"]
        assert (times[0], times[-1]) == (0, 60.02) and 50 < len(times) <= 102


def test_a_row_counts_the_objects_that_share_a_name(page, tmp_path):
    with served(unity_project(tmp_path)) as server:
        agent(server, "call_tools", calls=[{"name": "create_game_object", "arguments": {"name": "Gem"}}] * 5)
        agent(server, "set_transform", name="Door", position=[1, 1, 1], scale=2)
        visit(page, server)
        open_tab(page, "History")
        expect(page.locator("#step-list .entry .what")).to_have_text(["Door", "Gem ×5"])
