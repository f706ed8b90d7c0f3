"""Choosing a scene, links, following the agent and the Problems tab, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.clients import served
from tests.projects import SBOX, UNITY, sbox_project, unity_project
from tests.waiting import until
from tests.window.driving import agent, choose_scene, field, inspected, open_tab, row, selected, visit

SCENE = "Assets/Scenes/Depot.unity"
CRATE = "Assets/Prefabs/Crate.prefab"


def test_the_page_opens_on_the_scene_that_the_build_names_by_guid_and_lists_that_first(page, tmp_path):
    root = unity_project(tmp_path)
    for ending in ("", ".meta"):
        (root / f"{UNITY.scene}{ending}").rename(root / f"Assets/Scenes/Start.unity{ending}")
    with served(root) as server:
        visit(page, server)
        expect(page.locator("#scene-name")).to_have_text("Start.unity")
        page.locator("#choose-scene").click()
        expect(page.locator("#place-list .what")).to_have_text(["Start.unity", "Other.unity", "Lamp.prefab"])
        expect(page.locator("#place-list .entry").first).to_contain_text("build 0")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(row(page, "Floor")).to_be_visible()


@pytest.mark.parametrize(("make", "paths"), [(unity_project, UNITY), (sbox_project, SBOX)])
def test_looking_at_a_prefab_leaves_the_agents_scene_alone_and_outlasts_a_reload(page, tmp_path, make, paths):
    with served(make(tmp_path)) as server:
        visit(page, server)
        page.get_by_label("Find objects by name").fill("door")
        expect(page.get_by_role("treeitem")).to_have_count(1)
        choose_scene(page, "LAMP pref")
        expect(page.get_by_label("Find objects by name")).to_have_value("")
        row(page, "Bulb").click()
        until(lambda: selected(server) == ["Bulb"])
        assert agent(server, "get_game_object", name="Door")["scenePath"] == paths.scene

        agent(server, "create_game_object", name="Elsewhere")
        expect(page.locator("#inspected")).to_contain_text("Show the selection in")
        page.reload()
        expect(row(page, "Bulb")).to_be_visible()
        page.get_by_role("button", name="Follow the agent").click()
        expect(row(page, "Elsewhere")).to_have_attribute("aria-selected", "true")


def test_the_page_follows_a_selection_and_an_edit_into_other_files_but_not_a_read(page, depot):
    with served(depot) as server:
        visit(page, server)
        row(page, "Door").click()
        until(lambda: selected(server) == ["Door"])
        agent(server, "set_selection", targets=["Strap"], scene=CRATE)
        expect(page.locator("#scene-name")).to_have_text("Crate.prefab")
        expect(inspected(page)).to_have_text("Strap")
        agent(server, "set_component_property", name="Door", componentType="SlidingDoor", propertyName="speed", value=4)
        expect(inspected(page)).to_have_text("Door")
        agent(server, "scene_tree", scene=CRATE)
        expect(page.locator("#request-list .what").last).to_have_text("scene_tree")
        expect(page.locator("#scene-name")).to_have_text("Depot.unity")

        page.get_by_label("Find objects by name").fill("wall")
        expect(row(page, "Level")).to_have_count(0)
        agent(server, "set_selection", targets=["Panel"])
        expect(row(page, "Panel")).to_have_attribute("aria-selected", "true")


def test_a_prefab_chip_and_an_asset_reference_are_links(page, depot):
    with served(depot) as server:
        visit(page, server)
        row(page, "Heavy Crate").click()
        page.locator("#inspected").get_by_role("button", name="Crate.prefab").click()
        expect(page.locator("#scene-name")).to_have_text("Crate.prefab")
        row(page, "Crate").click()
        page.locator("#inspected").get_by_text("Mesh Renderer").click()
        field(page, "Materials").click()
        field(page, "Element 0").get_by_role("button").click()
        expect(page.locator(".object")).to_contain_text("Assets/Materials/Wood.mat")
        expect(page.locator(".object img")).to_be_visible()
        page.get_by_role("button", name="Back to the selection").click()
        expect(inspected(page)).to_have_text("Crate")


def test_a_problem_leads_to_its_object_and_goes_when_it_is_mended(page, depot):
    other = depot / "Assets/Scenes/Night.unity"
    shutil.copy(depot / SCENE, other)
    other.with_suffix(".unity.meta").write_text(f"fileFormatVersion: 2\nguid: {'ab' * 16}\n")
    other.write_bytes(other.read_bytes().replace(b"panel: {fileID: ", b"panel: {fileID: 9"))
    with served(depot) as server:
        visit(page, server)
        open_tab(page, "Problems")
        expect(page.locator(".finding .chip")).to_have_text(["missing-reference"])
        page.locator(".finding").get_by_role("button").click()
        expect(page.locator("#scene-name")).to_have_text("Night.unity")
        expect(row(page, "Door")).to_have_attribute("aria-selected", "true")
        shutil.copy(depot / SCENE, other)
        expect(page.locator("#problems")).to_contain_text("No problems found.")
