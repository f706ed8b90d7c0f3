"""The Scene page, in a real browser."""

import base64
import math
import re
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from scenewright import Options, open_project
from scenewright.cli.demo import SAMPLE
from tests.clients import served
from tests.projects import UNITY, sbox_project, unity_object, unity_project, unity_scene
from tests.waiting import until
from tests.window.driving import agent, inspected, row, selected, visit

SCENE = "Assets/Scenes/Depot.unity"


def sharp_picture(page):
    """For `with`: the next picture from a camera that the person has moved and let go of."""

    def is_it(response):
        shot = response.request.post_data_json["shot"] if response.url.endswith("/api/picture") else {}
        return "position" in shot and shot["antialias"]

    return page.expect_response(is_it)


def test_the_page_follows_an_agents_edits_and_the_agent_sees_the_persons_selection(page, depot):
    with served(depot) as server:
        visit(page, server)
        row(page, "Heavy Crate").click()
        expect(inspected(page)).to_have_text("Heavy Crate")
        until(lambda: selected(server) == ["Heavy Crate"])
        expect(page.locator("#outline")).to_be_visible()
        before = page.locator("#picture").get_attribute("src")

        agent(server, "set_transform", name="Heavy Crate", position=[1.25, 3, 0])
        expect(page.locator(".field", has_text="Position")).to_contain_text("x1.25y3z0")
        expect(page.locator("#picture")).not_to_have_attribute("src", before)

        agent(server, "play_start")
        agent(server, "play_step", seconds=0.5)
        expect(page.locator("#status")).to_have_text(re.compile("Running · (playing|paused) at 0.5 s"))
        expect(page.locator(".field", has_text="Position")).to_contain_text("y1.7")  # 3 - 9.81 * 0.5² / 2
        agent(server, "play_stop")
        expect(page.locator(".field", has_text="Position")).to_contain_text("x1.25y3z0")

        agent(server, "create_game_object", name="Bolt", parentPath="/Level/Door/Panel")
        expect(row(page, "Bolt")).to_have_attribute("aria-selected", "true")
        expect(row(page, "Bolt")).to_have_attribute("aria-level", "4")
        agent(server, "delete_game_object", name="Bolt")
        expect(row(page, "Bolt")).to_have_count(0)
        expect(page.locator("#inspected")).to_contain_text("Nothing selected")

        (depot / SCENE).write_bytes((depot / SCENE).read_bytes().replace(b"m_Name: Floor", b"m_Name: Ground"))
        expect(row(page, "Ground")).to_be_visible()

        with open_project(depot, Options(allow_edits=True)) as other:
            other.call("rename_game_object", {"name": "Ground", "newName": "Yard"})
        expect(row(page, "Yard")).to_be_visible()
        expect(page.get_by_role("button", name="Undo step 4, rename_game_object")).to_be_enabled()
        expect(page.locator("#request-list .what")).to_have_text(
            ["set_transform", "play_start", "play_step", "play_stop", "create_game_object", "delete_game_object"]
        )


def test_a_reference_in_the_inspector_leads_to_its_object_and_a_broken_one_is_marked(page, depot):
    with served(depot) as server:
        agent(server, "set_selection", targets=["Door"])
        visit(page, server)
        page.locator("#inspected").get_by_role("button", name="Panel").press("Enter")
        expect(row(page, "Panel")).to_have_attribute("aria-selected", "true")
        assert selected(server) == ["Panel"]
        (depot / SCENE).write_bytes((depot / SCENE).read_bytes().replace(b"panel: {fileID: ", b"panel: {fileID: 9"))
        row(page, "Door").click()
        expect(page.locator(".field", has_text="Panel")).to_contain_text("Not found")


def test_a_click_in_the_viewport_selects_and_leaves_the_agents_last_picture_alone(page, depot):
    with served(depot) as server:
        agent(server, "viewport_screenshot", target="Heavy Crate", view="front", width=64, height=64)
        agents_pick = agent(server, "pick", x=32, y=40)
        assert "Heavy Crate" in agents_pick["path"]
        visit(page, server)
        with page.expect_response(lambda r: "/picture" in r.url and r.request.post_data_json["shot"].get("view")):
            page.get_by_role("button", name="Top").click()
        expect(page.locator("#stage")).to_have_attribute("aria-busy", "false")
        page.locator("#stage").click(position={"x": 300, "y": 220})
        expect(inspected(page)).to_have_text("Floor")
        expect(row(page, "Floor")).to_have_attribute("aria-selected", "true")
        assert selected(server) == ["Floor"]
        assert agent(server, "pick", x=32, y=40) == agents_pick

        page.get_by_role("option").filter(has_text="viewport_screenshot").click()
        source = page.locator("#request-detail img").get_attribute("src")
        assert Image.open(BytesIO(base64.b64decode(source.partition(",")[2]))).size == (64, 64)


@pytest.mark.parametrize(("make", "up"), [(unity_project, 1), (sbox_project, 2)])
def test_dragging_circles_the_framed_object_in_either_engines_axes(page, tmp_path, make, up):
    with served(make(tmp_path)) as server:
        agent(server, "create_game_object", name="Block", primitive="Cube", position=[700, 800, 900])
        visit(page, server)
        expect(inspected(page)).to_have_text("Block")
        with page.expect_response(lambda r: "/picture" in r.url and "target" in r.request.post_data_json["shot"]):
            page.get_by_role("button", name="Frame the selection").click()
        expect(page.locator("#stage")).to_have_attribute("aria-busy", "false")
        box, places = page.locator("#stage").bounding_box(), []
        for _ in range(2):
            with sharp_picture(page) as taken:
                page.mouse.move(box["x"] + 100, box["y"] + 100)
                page.mouse.down()
                page.mouse.move(box["x"] + 100 + box["height"] / 2, box["y"] + 100)
                page.mouse.up()
            places.append(taken.value.request.post_data_json["shot"]["position"])
        pivot = taken.value.json()["orbit"]["pivot"]
        first, second = ([place[axis] - pivot[axis] for axis in range(3) if axis != up] for place in places)
        # Half the picture's height is a quarter turn.
        assert places[0][up] == pytest.approx(places[1][up])
        assert math.dist(first, second) == pytest.approx(math.sqrt(2) * math.hypot(*first), rel=0.02)

        page.keyboard.press("Escape")
        until(lambda: selected(server) == [])
        page.keyboard.press("Enter")
        expect(inspected(page)).to_have_text("Block")


def test_history_shows_each_diff_and_undoes_by_keyboard_while_edits_are_off(page, depot):
    with served(depot) as server:
        speed = {"name": "Door", "componentType": "SlidingDoor", "propertyName": "speed"}
        agent(server, "set_component_property", **speed, value=4)
        agent(server, "rename_game_object", name="Floor", newName="Ground")
        edited = (depot / SCENE).read_bytes()
        visit(page, server)
        page.get_by_role("switch", name="Edits", exact=True).uncheck()
        until(lambda: not server.editor.options.allow_edits)

        page.get_by_role("tab", name="Requests").press("ArrowRight")
        detail = page.locator("#step-detail")
        expect(detail.locator(".added")).to_have_text("+  m_Name: Ground")
        expect(page.locator("#step-list .grow")).to_have_text(["renamed from Floor", "Speed"])
        page.locator("#step-list").press("ArrowDown")
        expect(detail.locator(".removed")).to_have_text("-  speed: 1.5")
        expect(detail.locator(".summary")).to_contain_text("SlidingDoor.speed: 1.5 -> 4")
        expect(detail.locator(".lines .file")).to_have_text(SCENE)
        summary, lines = (detail.locator(side).bounding_box() for side in (".summary", ".lines"))
        assert summary["y"] + summary["height"] <= lines["y"]

        for undone in (1, 2):
            page.keyboard.press("Control+z")
            expect(page.locator("#step-list .undone")).to_have_count(undone)
        assert (depot / SCENE).read_bytes() == (SAMPLE / SCENE).read_bytes()
        assert "edits are disabled" in server.rpc("unity/redo")["error"]["message"]
        page.keyboard.press("Control+Shift+z")
        expect(page.locator("#step-list .undone")).to_have_count(1)
        page.get_by_role("button", name="Redo").click()
        expect(row(page, "Ground")).to_be_visible()
        assert (depot / SCENE).read_bytes() == edited

        (depot / SCENE).write_bytes(edited + b"\n")
        expect(page.locator("#undo")).to_have_attribute("title", re.compile("Depot.unity has changed since"))
        expect(page.locator("#undo")).to_be_disabled()


def test_the_request_log_filters_and_scrolls_until_told_not_to(page, depot):
    with served(depot) as server:
        visit(page, server)
        for _ in range(30):
            agent(server, "editor_status")
        server.rpc("unity/call_tool", {"name": "get_game_object", "arguments": {"name": "Nobody"}})
        entries, detail = page.locator("#request-list").get_by_role("option"), page.locator("#request-detail")
        expect(detail).to_contain_text("has no object 'Nobody'")
        expect(detail).to_contain_text("through call_tool")
        expect(entries.last).to_contain_text("name=Nobody")
        expect(entries.last).to_be_in_viewport()
        expect(entries.last).to_contain_text(" ms")

        page.get_by_label("Auto-scroll").uncheck()
        for _ in range(3):
            agent(server, "scene_tree")
        expect(entries).to_have_count(34)
        expect(entries.last).not_to_be_in_viewport()
        expect(detail).to_contain_text("Nobody")
        page.get_by_label("Filter requests").fill("SCENE_tree")
        expect(entries).to_have_count(3)
        expect(detail).to_contain_text("Main Camera")

        page.get_by_role("tab", name="Console").click()
        expect(page.locator("#console .error")).to_contain_text("has no object 'Nobody'")
        page.get_by_label("Filter the console").fill("somebody")
        expect(page.locator("#console")).to_contain_text("Nothing matches")


def test_markup_in_names_stays_text_everywhere(page, depot):
    name = "<script>document.title='ran'</script><img src=x> 门"
    with served(depot) as server:
        agent(server, "create_game_object", name=name)
        server.rpc(f"unity/{name}")
        visit(page, server)
        expect(row(page, name)).to_be_visible()
        expect(inspected(page)).to_have_text(name)
        for tab, panel in (("Requests", "#request-detail"), ("History", "#step-detail"), ("Console", "#console")):
            page.get_by_role("tab", name=tab).click()
            # In a path, such as the summary's, a slash of the name is escaped.
            expect(page.locator(panel)).to_contain_text(name.replace("/", "\\/") if tab == "History" else name)
        assert page.locator("main script, img[src=x]").count() == 0
        assert page.title() == "Depot · Scenewright"


def test_the_tree_works_from_the_keyboard_and_nothing_overflows_a_phone(page, depot):
    with served(depot) as server:
        visit(page, server)
        expect(row(page, "Walls")).to_be_visible()
        for _ in range(20):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.id") == "tree":
                break
        for key in (*["ArrowDown"] * 5, "ArrowRight", "ArrowRight", "ArrowDown"):
            page.keyboard.press(key)
        expect(inspected(page)).to_have_text("East Wall")
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("ArrowLeft")
        expect(row(page, "Walls")).to_have_attribute("aria-expanded", "false")
        until(lambda: selected(server) == ["Walls"])

        page.set_viewport_size({"width": 900, "height": 900})
        for panel in ("#hierarchy", "#viewport", "#inspector", "#dock"):
            expect(page.locator(panel)).to_be_in_viewport(ratio=0.99)
        page.set_viewport_size({"width": 360, "height": 700})
        for tab, proof in (("Tools", ".tool"), ("Setup", "#facts dd"), ("Scene", ".row")):
            page.get_by_role("tab", name=tab).click()
            expect(page.locator(proof).first).to_be_visible()
            overflowing = "all => all.filter(each => each.scrollWidth > each.clientWidth).map(each => each.className)"
            assert page.locator("html, main, .page, .card, .panel").evaluate_all(overflowing) == []


def test_a_scene_of_100_000_objects_is_sent_and_drawn_a_part_at_a_time(page, tmp_path):
    root, ids = unity_project(tmp_path), range(1000, 1000 + 100_000 * 10, 10)
    objects = (unity_object(id, f"Thing {number}") for number, id in enumerate(ids))
    (root / UNITY.scene).write_text(unity_scene(objects, [id + 1 for id in ids]))
    with served(root) as server:
        sizes = []
        page.on("response", lambda r: r.url.endswith("/rows") and sizes.append(int(r.headers["content-length"])))
        visit(page, server)
        row(page, "Thing 0").click()
        page.keyboard.press("End")
        expect(inspected(page)).to_have_text("Thing 99999")
        page.locator("#tree").evaluate("tree => tree.scrollTop = 24 * 50_000")
        expect(row(page, "Thing 50001")).to_be_in_viewport()
        agent(
            server,
            "set_selection",
            targets=[server.editor.main_thread(lambda: server.editor.scene.raw.children(None)[777])],
        )
        expect(row(page, "Thing 777")).to_be_in_viewport()
        expect(page.locator("#stage-part")).to_contain_text("drawing 3,000 objects")
        assert page.get_by_role("treeitem").count() < 30
        page.get_by_label("Find objects by name").fill("thing 1234")
        expect(row(page, "Thing 1234")).to_be_visible()
        assert max(sizes) < 50_000
