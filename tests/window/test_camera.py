"""The viewport's camera and what is drawn over the scene, in a real browser."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.clients import served
from tests.projects import unity_project
from tests.window.driving import agent, image_of, inspected, picture_after, row, visit

CAMERA = ("position", "rotation", "fieldOfView", "orthographicHeight")


def is_placed(shot):
    return "position" in shot


def camera(shot):
    return [shot.get(key) for key in CAMERA]


def test_in_2d_a_drag_pans_and_the_wheel_zooms_to_the_pointer(page, tmp_path):
    root = unity_project(tmp_path)
    Image.new("RGB", (100, 100), "red").save(root / "Assets/Tile.png")
    (root / "Assets/Tile.png.meta").write_text(
        f"fileFormatVersion: 2\nguid: {'ab' * 16}\nTextureImporter:\n  spriteMode: 1\n  textureType: 8\n"
        "  spritePixelsToUnits: 100\n"
    )
    with served(root) as server:
        agent(server, "create_game_object", name="Tile")
        agent(server, "add_component", name="Tile", componentType="SpriteRenderer")
        sprite = {"componentType": "SpriteRenderer", "propertyName": "sprite", "value": "Assets/Tile.png"}
        agent(server, "set_component_property", name="Tile", **sprite)
        _, first = picture_after(page, lambda: visit(page, server))
        box = page.locator("#stage").bounding_box()

        def red(image):
            """The left and top edges of the sprite."""
            rows, columns = np.nonzero(np.array(image)[..., 0] > 200)
            return np.array([columns.min(), rows.min()])

        def drag():
            page.mouse.move(box["x"] + 100, box["y"] + 100)
            page.mouse.down()
            page.mouse.move(box["x"] + 160, box["y"] + 140)
            page.mouse.up()

        shot, panned = picture_after(page, drag, is_placed)
        assert shot["rotation"] == [0, 0, 0] and red(panned) - red(first) == pytest.approx([60, 40], abs=1)
        page.mouse.move(box["x"] + float(red(panned)[0]), box["y"] + float(red(panned)[1]))
        closer, zoomed = picture_after(page, lambda: page.mouse.wheel(0, -400))
        assert closer["orthographicHeight"] < 0.6 * shot["orthographicHeight"]
        assert red(zoomed) == pytest.approx(red(panned), abs=2)


def test_no_edit_moves_the_camera_and_a_reload_keeps_it(page, depot):
    with served(depot) as server:
        _, first = picture_after(page, lambda: visit(page, server))
        far = {"name": "Far", "primitive": "Cube", "position": [5000, 0, 0]}
        _, later = picture_after(page, lambda: agent(server, "create_game_object", **far), is_placed)
        assert (np.abs(np.array(first, int) - np.array(later, int)) > 40).mean() < 0.01

        row(page, "Heavy Crate").click()
        picture_after(page, page.get_by_role("button", name="Frame the selection").click, lambda shot: "target" in shot)
        framed, _ = picture_after(page, page.get_by_label("Colliders").check, lambda shot: shot["colliders"])
        deleted, _ = picture_after(page, lambda: agent(server, "delete_game_object", name="Heavy Crate"))
        expect(row(page, "Heavy Crate")).to_have_count(0)
        reloaded, _ = picture_after(page, page.reload)
        assert is_placed(framed) and camera(framed) == camera(deleted) == camera(reloaded)


def test_a_floors_outline_leaves_out_what_stands_on_it_and_a_light_has_a_marker(page, tmp_path):
    with served(unity_project(tmp_path)) as server:
        agent(server, "create_game_object", name="Post", primitive="Cube", position=[0, 1, 0])
        agent(server, "create_game_object", name="Glow", position=[3, 1, 3])
        agent(server, "add_component", name="Glow", componentType="Light")
        agent(server, "create_game_object", name="Ground", primitive="Plane")
        visit(page, server)
        outline = image_of(page.locator("#outline[src]").get_attribute("src"))
        line, (width, height) = np.array(outline)[..., 3] > 100, outline.size
        assert (
            line.any()
            and not line[height * 35 // 100 : height * 55 // 100, width * 45 // 100 : width * 55 // 100].any()
        )
        page.locator(".marker[title=Glow]").click()
        expect(inspected(page)).to_have_text("Glow")


def test_a_canvas_before_a_camera_is_left_out_with_a_note_and_shown_as_the_game_shows_it(page, depot):
    (depot / "Packages/manifest.json").write_text('{"dependencies": {"com.unity.ugui": "1.0.0"}}')
    with served(depot) as server:
        agent(server, "create_ui", kind="button", text="Play", legacyText=True, size=[400, 120])
        level_alone = picture_after(page, lambda: visit(page, server))[1]
        overlay = picture_after(
            page, page.get_by_role("button", name="UI", exact=True).click, lambda shot: shot.get("view") == "ui"
        )[1]
        for name, value in (("renderMode", "ScreenSpaceCamera"), ("m_Camera", "Main Camera"), ("planeDistance", 5)):
            agent(
                server, "set_component_property", name="Canvas", componentType="Canvas", propertyName=name, value=value
            )
        before_camera = picture_after(page, page.reload)[1]
        assert np.abs(np.array(overlay, int) - np.array(before_camera, int)).mean() < 0.1
        assert (np.array(overlay) > 200).all(axis=2).mean() > 0.1
        overview = picture_after(
            page, page.get_by_role("button", name="Overview").click, lambda shot: not shot.get("view")
        )[1]
        assert overview == level_alone
        expect(page.locator("#stage-ui")).to_contain_text("UI is left out")
