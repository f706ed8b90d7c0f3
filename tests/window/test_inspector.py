"""The inspector's names, forms and marks, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.clients import served
from tests.projects import sbox_project, unity_project
from tests.window.driving import agent, field, inspected, row, visit

SCRIPT = """\
using UnityEngine;

public class Sensor : MonoBehaviour
{
    [System.Serializable]
    public class Probe
    {
        [field: SerializeField] public float Height { get; set; }
        public LayerMask hitLayers;
    }

    public Probe probe;
    public bool preserveUVs, theHUDIsOn;
}
"""


@pytest.fixture
def root(tmp_path):
    root = unity_project(tmp_path)
    (root / "Assets/Sensor.cs").write_text(SCRIPT)
    (root / "Assets/Sensor.cs.meta").write_text(f"fileFormatVersion: 2\nguid: {'ab' * 16}\n")
    return root


def marked(page):
    return page.locator(".overridden > .label, .overridden > summary > .label")


def test_members_masks_numbers_and_angles_are_as_the_editor_shows_them(page, root):
    with served(root) as server:
        agent(server, "set_layer", index=22, name="Ground")
        agent(server, "create_game_object", name="Eye", position=[0.000123, -1234.567, 0.00001])
        agent(server, "set_transform", name="Eye", rotation=[-0.00004, 270, 0])
        agent(server, "add_component", name="Eye", componentType="Sensor")
        for name, value in (("probe.Height", 2.5), ("probe.hitLayers", 4194304 + 16)):
            agent(server, "set_component_property", name="Eye", componentType="Sensor", propertyName=name, value=value)
        visit(page, server)
        field(page, "Probe").click()
        expect(field(page, "Height")).to_have_text("Height2.5")
        expect(field(page, "Hit Layers")).to_have_text("Hit LayersWater, Ground")
        for label in ("Preserve UVs", "The HUD Is On"):
            expect(field(page, label)).to_be_visible()
        expect(field(page, "Position")).to_have_text("Positionx0.000123y-1234.57z1e-5")
        expect(field(page, "Rotation")).to_have_text("Rotationx0y-90z0")
        cut = "all => all.filter(each => each.scrollWidth > each.clientWidth).length"
        assert page.locator("#inspected, .vector, .vector > span").evaluate_all(cut) == 0

        agent(server, "create_ui", kind="image", name="Icon")
        agent(server, "set_selection", targets=["Icon"])
        expect(inspected(page)).to_have_text("Icon")
        expect(page.locator("#inspected h3", has_text="Transform")).to_have_text(["Rect Transform"])
        expect(field(page, "Scale")).to_have_count(1)


def test_every_kind_of_override_is_marked_in_unity(page, root):
    prefab = {"name": "Bulb", "scene": "Assets/Lamp.prefab"}
    with served(root) as server:
        for type in ("Sensor", "Light"):
            agent(server, "add_component", componentType=type, **prefab)
        agent(server, "set_selection", targets=["Bulb"])
        visit(page, server)
        field(page, "Probe").click()
        expect(field(page, "Height")).to_be_visible()
        expect(marked(page)).to_have_count(0)
        agent(server, "set_transform", name="Bulb", position=[1, 7, 3], scale=2)
        for name, value in (("probe.Height", 4), ("enabled", False)):
            agent(server, "set_component_property", name="Bulb", componentType="Sensor", propertyName=name, value=value)
        agent(server, "remove_component", name="Bulb", componentType="Light")
        agent(server, "add_component", name="Bulb", componentType="Rigidbody")
        agent(server, "rename_game_object", name="Bulb", newName="Globe")
        expect(marked(page)).to_have_text(["Name", "Position", "Scale", "Enabled", "Probe", "Height"])
        expect(page.locator("summary", has_text="Rigidbody")).to_contain_text("added")
        expect(page.locator(".object")).to_contain_text("removed component Light")
        agent(server, "set_component_property", name="Globe", componentType="GameObject", propertyName="layer", value=4)
        expect(field(page, "Layer")).to_have_text("LayerWater")


def test_an_overridden_pose_is_marked_in_sbox(page, tmp_path):
    with served(sbox_project(tmp_path)) as server:
        agent(server, "set_transform", name="Bulb", rotation=[0, 90, 0])
        visit(page, server)
        row(page, "Bulb").click()
        expect(marked(page)).to_have_text(["Rotation"])
        expect(field(page, "Rotation")).to_have_text("Rotationp0y90r0")
