"""The project's own components, typed from their C#. The expected JSON is spelt as in the corpus."""

import json

import pytest

from scenewright import ToolError
from tests.projects import SBOX, contents, opened, sbox_project

WEAPON = """
namespace Game;
public enum Fire { Single, Burst = 5 }
public class Recoil { public float Kick { get; set; } = 0.5f; [JsonIgnore] public int Skipped { get; set; } }
public abstract partial class Item : Component { [Property] public virtual int Price { get; set; } = 1; }
public sealed class Weapon : Item
{
    public override int ComponentVersion => 2;
    public override int Price { get; set; } = 9;
    /// <summary>Shots a second.</summary>
    [Property, Range( 1, 20 ), Group( "Fire" )] float Rate { get; set; } = 0.1f;
    [Property] public Fire Mode { get; set; } = Fire.Burst;
    [Property] public Vector3 Aim { get; set; } = Vector3.Up * 2;
    [Property] public Color Tint = Color.White;
    [Property] public Recoil Recoil { get; set; } = new();
    [Property] public List<Recoil> History { get; set; } = new();
    [Property] public Ammo Ammo { get; set; }
    [Property] public Item Spare { get; set; }
    [Property] public int Seed { get; set; } = Random.Shared.Next();
    [Property] public Curve Falloff { get; set; }
    [Property, JsonIgnore] public int Ignored { get; set; }
    [RequireComponent] public Rigidbody Body { get; set; }
    public int Unmarked { get; set; }
}
"""
AMMO = """
[AssetType( Name = "Ammo", Extension = "ammo" )]
public class Ammo : GameResource { public int Max { get; set; } = 30; }
"""


@pytest.fixture
def root(tmp_path):
    sbox_project(tmp_path)
    (tmp_path / "Code/Weapon.cs").write_text(WEAPON)
    (tmp_path / "Libraries/acme/Code").mkdir(parents=True)
    (tmp_path / "Libraries/acme/Code/Ammo.cs").write_text(AMMO)
    (tmp_path / "Assets/nine.ammo").write_text('{"Max": 9}')
    return tmp_path


@pytest.fixture
def call(root):
    with opened(root) as call:
        yield call


def saved(root):
    """The last component of the Camera, without its id and the hooks that all have."""
    component = json.loads((root / SBOX.scene).read_text())["GameObjects"][0]["Components"][-1]
    return {key: value for key, value in component.items() if key != "__guid" and not key.startswith("OnComponent")}


def test_a_new_component_saves_its_properties_sorted_with_their_defaults(call, root):
    added = call("add_component", target="Camera", componentType="weapon")
    assert [each["type"] for each in added["alsoAdded"]] == ["Rigidbody"]
    expected = {"__type": "Game.Weapon", "__enabled": True, "Flags": 0, "__version": 2, "Aim": "0,0,2", "Ammo": None}
    expected |= {"History": [], "Mode": "Burst", "Price": 9, "Rate": 0.1, "Recoil": {"Kick": 0.5}, "Spare": None}
    assert list(saved(root).items()) == [*expected.items(), ("Tint", "1,1,1,1")]


def test_writes_are_typed_by_the_code(call, root):
    values = {"mode": 0, "ammo": "Assets/nine.ammo", "spare": "Camera", "history": [{}], "seed": 0}
    id = call("add_component", target="Camera", componentType="Weapon", properties=values)["id"]
    now = saved(root)
    assert [now[key] for key in ("Mode", "Ammo", "History", "Seed")] == ["Single", "nine.ammo", [{"Kick": 0.5}], 0]
    assert now["Spare"]["component_id"] == id
    before = contents(root)
    for name, value in {"mode": "Auto", "price": 1.5, "ammo": SBOX.material, "spare": "Door", "unmarked": 1}.items():
        with pytest.raises(ToolError, match=f"(?i){name}"):
            call("set_component_property", componentType=id, propertyName=name, value=value)
    assert contents(root) == before


def test_a_class_is_described_with_its_notes_and_gaps(call):
    fields = call("get_component_type", type="Weapon")["fields"]
    rate = fields["Rate"]
    assert (rate["tooltip"], rate["header"], rate["range"]) == ("Shots a second.", "Fire", {"min": 1, "max": 20})
    assert fields["Seed"]["value"] is None and "gap" in fields["Seed"]
    assert fields["Falloff"]["type"] == "Curve" and "typeKnown" not in fields["Falloff"]
    with pytest.raises(ToolError, match="abstract"):
        call("add_component", target="Camera", componentType="Item")


def test_the_projects_class_comes_before_a_built_in_of_its_name(call, root):
    (root / "Code/Prop.cs").write_text("public class Prop : Component { [Property] public int Own { get; set; } }")
    call("add_component", target="Camera", componentType="Prop", properties={"own": 2})
    assert (saved(root)["__type"], saved(root)["Own"]) == ("Prop", 2)
    call("add_component", target="Camera", componentType="Sandbox.Prop")
    assert saved(root)["__type"] == "Sandbox.Prop"


def test_a_razor_panel_is_a_component(call, root):
    code = "@inherits PanelComponent\n@namespace UI\n<root>{@Title}</root>\n"
    code += '@code\n{\n[Property] public string Title { get; set; } = "}";\n}'
    (root / "Code/Hud.razor").write_text(code)
    call("add_component", target="Camera", componentType="Hud")
    assert (saved(root)["__type"], saved(root)["Title"]) == ("UI.Hud", "}")


def test_scripts_are_listed_and_a_broken_one_is_in_the_console(call, root):
    (root / "Code/Broken.cs").write_text("public class Broken : Component\n{\n  void F() { int = ; }\n}")
    scripts = {each["name"]: each for each in call("get_scripts")["scripts"]}
    assert list(scripts) == ["Broken", "Item", "Patrol", "Weapon", "Ammo"]
    assert (scripts["Ammo"]["extension"], scripts["Ammo"]["fields"][0]["name"]) == ("ammo", "Max")
    assert "Code/Broken.cs:3" in str(call("read_console"))
    assert "public float Speed" in call("read_script", scriptPath="code/patrol.cs")["structure"]["serializedFields"]
