"""What a new component saves. The expected text is spelt as Unity spells such fields in the corpus."""

import pytest

from scenewright import ToolError
from tests.projects import UNITY, opened, unity_project

EVENT = "  m_PersistentCalls:\n    m_Calls: []\n"


def test_only_what_unity_serializes_is_saved(shop):
    members = """
        public int open; [SerializeField] int marked; [HideInInspector] public int hidden;
        [field: SerializeField] public float Speed { get; private set; } = 2;
        int secret; protected int kept; [NonSerialized] public int skipped; public int Auto { get; set; }
        public static int shared; public const int Fixed = 1; public readonly int frozen;
        public Dictionary<string, int> map; public List<List<int>> nested; public int[,] grid; public int? maybe;
        public Action callback; public IComparable any; public Plain plain; public object boxed;
        public event Action Raised; public delegate int Modifier(int x); public Modifier modify;
        #if UNITY_EDITOR && UNITY_2021_3_OR_NEWER && !UNITY_6000_0_OR_NEWER
        public int inEditor;
        #else
        public int inPlayer;
        #endif
    """
    saved = shop.made(members, "public class Plain { public int x; }")
    assert saved == "open: 0\nmarked: 0\nhidden: 0\n<Speed>k__BackingField: 2\ninEditor: 0\n"


def test_a_field_of_the_projects_own_delegate_type_is_no_saved_field(tmp_path):
    script = unity_project(tmp_path) / "Assets/Patrol.cs"
    head, _, tail = script.read_text().rpartition("}")
    script.write_text(f"{head} public Rule rule; }} public delegate bool Rule(int x); {tail}")
    with opened(tmp_path) as call:
        fields = call("get_component", target="Player", componentType="Patrol")["fields"]
    assert ("speed" in fields, "rule" in fields) == (True, False)


@pytest.mark.parametrize(
    ("member", "text"),
    [
        ("float x = 1f / 3", "x: 0.33333334"),
        ("float x = Half / 2", "x: 0.5"),
        ("float x = Limits.Most * 2", "x: 14"),
        ("float x = Mathf.Infinity", "x: Infinity"),
        ("double x = 0.1", "x: 0.1"),
        ("bool x = true", "x: 1"),
        ("char x = 'a'", "x: 97"),
        ("Int64 x = long.MaxValue", "x: 9223372036854775807"),
        ('string x = "a: b"', "x: 'a: b'"),
        ("string x", "x: "),
        ("KeyCode x = KeyCode.Space", "x: 32"),
        ("Mode x = Mode.Far", "x: 20"),
        ("Sides x = Sides.Left | Sides.Right", "x: 3"),
        ("Vector3 x = Vector3.up * 2", "x: {x: 0, y: 2, z: 0}"),
        ("Vector3 x = new(1, 2.5f)", "x: {x: 1, y: 2.5, z: 0}"),
        ("Vector2Int x = Vector2Int.one", "x: {x: 1, y: 1}"),
        ("Quaternion x", "x: {x: 0, y: 0, z: 0, w: 0}"),
        ("Color x = new Color(1, 0.5f, 0)", "x: {r: 1, g: 0.5, b: 0, a: 1}"),
        ("Color x = new Color32(255, 0, 51, 255)", "x: {r: 1, g: 0, b: 0.2, a: 1}"),
        ("Color32 x = Color.red", "x:\n  serializedVersion: 2\n  rgba: 4278190335"),
        ("LayerMask x = ~0", "x:\n  serializedVersion: 2\n  m_Bits: 4294967295"),
        ("Rect x = new Rect(0, 0, 1, 2)", "x:\n  serializedVersion: 2\n  x: 0\n  y: 0\n  width: 1\n  height: 2"),
        ("int[] x = { 1, -1 }", "x: 01000000ffffffff"),
        ("List<bool> x = new() { true, false }", "x: 0100"),
        ("Sides[] x = new Sides[2]", "x: 0000"),
        ("List<int> x", "x: "),
        ("List<float> x = new List<float>(8)", "x: []"),
        ('string[] x = new[] { "a", "b" }', "x:\n- a\n- b"),
        ("Transform[] x = new Transform[1]", "x:\n- {fileID: 0}"),
        ("Stop x", "x:\n  wait: 1.5\n  name: "),
        ('List<Stop> x = new() { new Stop { name = "a" } }', "x:\n- wait: 1.5\n  name: a"),
        ("Pair<Mode> x", "x:\n  first: 0\n  rest: "),
        ("Node x", "x:\n  below: []"),
        ("UnityEvent<int> x", f"x:\n{EVENT[:-1]}"),
        ("Hit x = new Hit()", f"x:\n{EVENT[:-1]}"),
    ],
)
def test_a_default_is_saved_as_unity_would_save_it(shop, member, text):
    around = """
        public enum Mode { Off, Near = 10, Far = Limits.Most + 13 }
        [Flags] public enum Sides : byte { Left = 1, Right = 1 << 1 }
        public static class Limits { public const int Most = 7; }
        [Serializable] public class Stop { public float wait = 1.5f; public string name; }
        [Serializable] public struct Pair<T> { public T first; public T[] rest; }
        [Serializable] public class Node { public List<Node> below; }
        [Serializable] public class Hit : UnityEvent<float> {}
    """
    assert shop.made(f"const float Half = 1; public {member};", around) == f"{text}\n"


def test_bases_come_first_across_files_namespaces_aliases_and_parts(shop):
    shop.script("Decoy", "namespace Other { public enum Kind { Wrong = 9 } public class Unit<T> { public int no; } }")
    shop.script(
        "Units",
        """namespace Game.Core { public enum Kind { A = 4 }
        public abstract class Unit<T> : MonoBehaviour {
            [SerializeField] private T stats; [Serializable] protected class Gear { public int slots = 2; } } }""",
    )
    shop.script(
        "Knight",
        """using K = Game.Core.Kind; namespace Game { using Core;
        public partial class Knight : Unit<Vector2>, IDisposable {
            public K kind = K.A; [SerializeField] Gear gear; } }""",
    )
    shop.script("KnightExtras", "namespace Game { partial class Knight { public int last = 1; } }")
    shop.add("Game.Knight")
    assert shop.saved("Knight") == "stats: {x: 0, y: 0}\nkind: 4\ngear:\n  slots: 2\nlast: 1\n"
    assert shop.call("get_component", target="Camera", componentType="Unit")["fullType"] == "Game.Knight"


def test_a_catalogued_base_brings_its_fields_and_companions(shop):
    shop.script("Icon", "public class Icon : UnityEngine.UI.Image { public int badge = 3; }")
    added = shop.add("Icon", color="#ff0000")
    assert "RectTransform" in shop.scene() and "CanvasRenderer" in [each["type"] for each in added["alsoAdded"]]
    saved = shop.saved("Icon")
    assert saved.startswith("m_Material: {fileID: 0}\nm_Color: {r: 1, g: 0, b: 0, a: 1}\n")
    assert saved.endswith("m_PixelsPerUnitMultiplier: 1\nbadge: 3\n")


def test_what_cannot_be_evaluated_is_left_out_and_can_be_set_even_to_zero(shop):
    members = """public int a = 1; public float x = Compute(); public List<int> ids = Make(); public Foreign f;
        public int built; public Thing() { built = 4; } public int z = 2;"""
    assert shop.made(members) == "a: 1\nz: 2\n"
    fields = shop.fields("Thing")
    assert fields["x"]["value"] is None and "cannot be worked out" in fields["x"]["gap"]
    assert (fields["f"]["type"], fields["f"]["typeKnown"]) == ("Foreign", False)
    before = shop.scene()
    shop.call(
        "set_multiple_properties",
        target="Camera",
        componentType="Thing",
        properties=dict.fromkeys(fields.keys() - {"a", "z"}),
    )
    with pytest.raises(ToolError, match="whole list"):
        shop.call("edit_list", target="Camera", componentType="Thing", property="ids", operation="append", values=[1])
    with pytest.raises(ToolError, match="valueType"):
        shop.set("Thing", "f", 3)
    assert shop.scene() == before
    shop.set("Thing", "x", 0)
    shop.set("Thing", "ids", [])
    shop.set("Thing", "f", 3, valueType="int")
    assert shop.saved("Thing") == "a: 1\nx: 0\nids: \nz: 2\nf: 3\n"


def test_a_vector_whose_default_is_not_known_is_set_only_as_a_whole(shop):
    shop.made("public Vector3 v = Compute();")
    for property, value in (("v.x", 1), ("v", {"x": 1})):
        with pytest.raises(ToolError, match="cannot be worked out"):
            shop.set("Thing", property, value)
    shop.set("Thing", "v", [1, 0, 0])
    assert shop.saved("Thing") == "v: {x: 1, y: 0, z: 0}\n"


def test_a_key_is_set_by_name_and_shown_without_its_hundreds_of_options(shop):
    shop.made("public KeyCode jump;")
    shown = shop.set("Thing", "jump", "w")["newValue"]
    assert (shown["name"], shown["value"]) == ("W", ord("w")) and "options" not in shown


def test_a_member_that_was_left_out_is_written_alone(shop):
    around = "[Serializable] public class Gun { public int ammo; public float rate = 1; public Gun(int n) { n++; } }"
    assert shop.made("public Gun gun = new Gun(3);", around) == ""
    shop.set("Thing", "gun.rate", 1)
    assert shop.saved("Thing") == "gun:\n  rate: 1\n"


def test_a_constructor_that_only_assigns_gives_a_fields_first_value(shop):
    around = """
    [Serializable] public class Item { [SerializeField] int m_Cost;
        public int cost { get => m_Cost; set => m_Cost = value; }
        public Item(int cost) { this.cost = cost * 2; } }
    [Serializable] public class Gun : Item { public int ammo = 6; public float rate = 1; public string label;
        public Gun(int ammo, float rate = 0.5f) : base(10) { this.ammo = ammo; this.rate = rate; }
        public static Gun Small => new(2) { label = "small" }; }
    """
    assert shop.made("public Gun big = new Gun(9, rate: 3); public Gun small = Gun.Small;", around) == (
        "big:\n  m_Cost: 20\n  ammo: 9\n  rate: 3\n  label: \n"
        "small:\n  m_Cost: 20\n  ammo: 2\n  rate: 0.5\n  label: small\n"
    )


def test_tooltips_headers_and_ranges_describe_fields(shop):
    shop.script(
        "Thing",
        """public class Thing : MonoBehaviour { const float Top = 9;
        [Header("Move"), Tooltip("How " + "fast"), Range(0, Top)] public float speed = 3; }""",
    )
    speed = shop.call("get_component_type", type="Thing")["fields"]["speed"]
    assert (speed["tooltip"], speed["header"], speed["value"]) == ("How fast", "Move", 3)
    assert speed["range"] == {"min": 0, "max": 9}


def test_a_renamed_field_is_read_from_its_old_key_and_takes_its_place(shop):
    shop.made(
        "public int a = 1; public int hp = 5; public Stop stop;", "[Serializable] public class Stop { public int t; }"
    )
    shop.script(
        "Thing",
        """using UnityEngine.Serialization;
        [Serializable] public class Stop { [FormerlySerializedAs("t")] public int time; }
        public class Thing : MonoBehaviour { [FormerlySerializedAs("hp")] public int health; public Stop stop; }""",
    )
    fields = shop.fields("Thing")
    assert (fields["health"]["value"], fields["stop"]["value"]) == (5, {"time": 0}) and "hp" not in fields
    assert "Unity ignores" in fields["a"]["gap"]
    shop.set("Thing", "health", 0)
    shop.set("Thing", "stop.time", 2)
    assert shop.saved("Thing") == "a: 1\nhealth: 0\nstop:\n  time: 2\n"


def test_a_field_that_the_prefab_lacks_can_be_overridden(shop):
    shop.script("Thing", "public class Thing : MonoBehaviour { public float x = Compute(); }")
    shop.call("add_component", scene=UNITY.prefab, target="Bulb", componentType="Thing")
    shop.set("Thing", "x", 0, target="Bulb")
    assert "propertyPath: x\n      value: 0\n" in shop.scene()
    assert shop.fields("Thing", "Bulb")["x"]["value"] == 0


def test_managed_references_start_null_and_cannot_dangle(shop):
    around = "public interface IStep {} [Serializable] public class Wait : IStep { public bool[] flags; }"
    saved = shop.made("[SerializeReference] IStep step; [SerializeReference] List<IStep> steps;", around)
    null = "  - rid: -2\n    type: {class: , ns: , asm: }\n"
    assert saved == f"step:\n  rid: -2\nsteps: []\nreferences:\n  version: 2\n  RefIds:\n{null}"
    with pytest.raises(ToolError, match="No object has the rid 7"):
        shop.set("Thing", "step.rid", 7)
    wait = "    - rid: 7\n      type: {class: Wait, ns: , asm: Assembly-CSharp}\n      data:\n        flags: 01\n"
    shop.write(UNITY.scene, shop.scene().replace("    RefIds:\n", f"    RefIds:\n{wait}"))
    shop.set("Thing", "step.rid", 7)
    shop.set("Thing", "references.RefIds[0].data.flags", [False, True])
    assert "flags: 0001\n" in shop.scene()


def test_a_string_array_takes_three_words_and_a_bad_value_is_not_called_a_missing_field(shop):
    shop.made("public string[] words; public int count;")
    shop.set("Thing", "words", '["a", "b", "c"]')
    assert shop.saved("Thing") == "words:\n- a\n- b\n- c\ncount: 0\n"
    with pytest.raises(ToolError, match="Cannot set count"):
        shop.set("Thing", "count", "many")


def test_an_inherited_protected_button_takes_an_objects_button(shop):
    shop.script(
        "Menu", "using UnityEngine.UI; public class Menu : MonoBehaviour { [SerializeField] protected Button ok; }"
    )
    shop.script("Pause", "public class Pause : Menu { public AudioSource sound; }")
    button, sound = shop.add("Button", "Door")["id"], shop.add("AudioSource", "Door")["id"]
    shop.add("Pause")
    door = shop.call("get_game_object", target="Door")["id"]
    shop.call(
        "set_multiple_properties",
        target="Camera",
        componentType="Pause",
        properties=f'{{"ok": "/Level/Door", "sound": {door}}}',
    )
    assert [each["value"]["id"] for each in shop.fields("Pause").values()] == [button, sound]


def test_an_enum_stores_its_value_and_zero_false_and_empty_are_stored(shop):
    shop.made(
        'public E e; public int n = 1; public bool b = true; public string s = "x";',
        "public enum E { A, B = 10, C = 20 }",
    )
    shop.call(
        "set_multiple_properties",
        target="Camera",
        componentType="Thing",
        properties={"e": 10, "n": 0, "b": False, "s": ""},
    )
    assert shop.saved("Thing") == "e: 10\nn: 0\nb: 0\ns: \n"
    with pytest.raises(ToolError, match=r"B \(10\)"):
        shop.set("Thing", "e", 1)
