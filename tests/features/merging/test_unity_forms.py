"""Unity's assets, and the forms of its older editors."""

import re

import pytest

from scenewright.engines.unity.abilities.merging.dialect import UnityDialect
from scenewright.features.merging.file_merge import FileMerge
from scenewright.features.merging.words import lines
from scenewright.scene.abilities.merging import Three
from tests.features.merging import checker
from tests.features.merging.branches import add, patrol
from tests.projects import unity_object, unity_scene

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
CONTROLLER = {"controllerPath": "Assets/Guard.controller"}


def merged(*texts, path="Assets/Some.asset"):
    return FileMerge(UnityDialect(path), Three(*(text.encode() for text in texts)))


def at(unity, path):
    unity.path, unity.file = path, unity.root / path


def material(floats, colour="r: 1, g: 1, b: 1", keywords=" []"):
    return (
        f"{HEADER}--- !u!21 &2100000\nMaterial:\n  m_Name: Red\n  m_ValidKeywords:{keywords}\n  m_SavedProperties:\n"
        f"    m_Floats:\n{''.join(f'    - {each}{chr(10)}' for each in floats)}"
        f"    m_Colors:\n    - _Color: {{{colour}, a: 1}}\n"
    )


def test_a_materials_properties_and_keywords_merge_by_name_and_a_colour_is_never_blended():
    base = material(["_A: 0", "_C: 0"])
    ours, theirs = material(["_A: 1", "_C: 0"], keywords="\n  - _X"), material(["_A: 0", "_B: 2"], keywords="\n  - _Y")
    assert merged(base, ours, theirs).content().decode() == material(["_A: 1", "_B: 2"], keywords="\n  - _X\n  - _Y")
    [conflict] = merged(
        base, *(material(["_A: 0"], each) for each in ("r: 0, g: 1, b: 1", "r: 1, g: 1, b: 0"))
    ).conflicts
    assert "_Color" in conflict.property


def test_tags_merge_and_a_layer_is_known_by_its_number(unity):
    at(unity, "ProjectSettings/TagManager.asset")
    ours = [("add_tag", {"name": "a"}), ("set_layer", {"name": "Mine", "index": 8})]
    theirs = [("add_tag", {"name": "b"}), ("set_layer", {"name": "Yours", "index": 9})]
    assert unity.merge(unity.versions(ours, theirs)).content() == unity.edited([*ours, *theirs])
    [conflict] = unity.merge(unity.versions(ours, [("set_layer", {"name": "Yours", "index": 8})])).conflicts
    assert (conflict.property, conflict.values) == ("layers.8", ("", "Mine", "Yours"))


def script_asset(field, *entries):
    return f"{HEADER}--- !u!114 &11400000\nMonoBehaviour:\n  m_Name: Data\n  {field}:\n" + "".join(entries)


@pytest.mark.parametrize(
    ("field", "key", "value"),
    [("m_SerializeEntries", "m_GUID", "m_Address"), ("_list", "_key", "_value"), ("prices", "Key", "Value")],
)
def test_addressables_entries_and_a_scripts_dictionary_merge_by_key(field, key, value):
    def saved(**entries):
        return script_asset(field, *(f"  - {key}: {name}\n    {value}: {each}\n" for name, each in entries.items()))

    merge = merged(saved(a=1, b=2), saved(a=5, b=2, c=3), saved(d=4, a=1))
    assert merge.content().decode() == saved(d=4, a=5, c=3)
    [conflict] = merged(saved(a=1), saved(a=1, c=3), saved(a=1, c=4)).conflicts
    assert conflict.property == f"{field}.c.{value}"


def test_the_lines_about_a_long_list_show_where_the_sides_differ():
    def saved(last):
        return script_asset("words", *(f"  - word{each}\n" for each in (*range(40), last)))

    [conflict] = merged(saved("Old"), saved("Mine"), saved("Yours")).conflicts
    ends = [line.rpartition(" ")[2] for line in lines(conflict, "Assets/Some.asset")]
    assert ends[1:] == ['"wordOld"]', '"wordMine"]', '"wordYours"]']


def test_the_skys_computed_colour_is_no_conflict():
    def saved(red):
        return f"{HEADER}--- !u!104 &2\nRenderSettings:\n  m_IndirectSpecularColor: {{r: {red}, g: 0, b: 0, a: 1}}\n"

    assert merged(saved(0.12732333), saved(0.12731749), saved(0.12731713)).content().decode() == saved(0.12731749)


def old_prefab(root, name, active=1):
    return (
        f"{HEADER}--- !u!1001 &100100000\nPrefab:\n  m_RootGameObject: {{fileID: {root}}}\n"
        f"--- !u!1 &{root}\nGameObject:\n  m_Component:\n  - component: {{fileID: {root + 1}}}\n"
        f"  m_Name: {name}\n  m_IsActive: {active}\n--- !u!4 &{root + 1}\nTransform:\n"
        f"  m_GameObject: {{fileID: {root}}}\n  m_Children: []\n  m_Father: {{fileID: 0}}\n"
    )


def test_a_prefab_whose_root_one_side_replaced_has_one_root_whichever_side_is_taken():
    sides = {"ours": old_prefab(200100000, "Menu", active=0), "theirs": old_prefab(300100000, "Menu")}
    merge = merged(old_prefab(200100000, "Menu"), *sides.values(), path="Assets/Menu.prefab")
    assert len(merge.conflicts) == 1
    for side, text in sides.items():
        assert merge.resolved(lambda _, side=side: side).decode() == text


def test_what_an_older_unity_left_out_of_a_document_stays_or_goes_together():
    def saved(*members):
        return f"{HEADER}--- !u!108 &5\nLight:\n  m_Type: 1\n" + "".join(f"  {each}\n" for each in members)

    theirs = saved("serializedVersion: 3", "m_Shape: 1", "m_Cone: 2")
    merge = merged(saved("serializedVersion: 3", "m_Shape: 0", "m_Cone: 2"), saved(), theirs)
    assert merge.resolved(lambda _: "theirs").decode() == theirs
    assert merge.resolved(lambda _: "ours").decode() == saved()


def state(name):
    return "add_animator_state", {**CONTROLLER, "stateName": name}


def transition(source, destination, **more):
    return "add_animator_transition", {**CONTROLLER, "sourceState": source, "destinationState": destination, **more}


def test_a_controller_merges_by_state_and_parameter(unity):
    unity.call("create_animator_controller", savePath=CONTROLLER["controllerPath"])
    at(unity, CONTROLLER["controllerPath"])
    pace = {**CONTROLLER, "parameterName": "Pace"}
    unity.file.write_bytes(unity.edited([state("Idle"), state("Walk"), ("add_animator_parameter", pace)]))
    versions = unity.versions([state("Run"), transition("Idle", "Run")], [state("Jump"), transition("Idle", "Jump")])
    assert checker.losses(*versions, unity.merge(versions).content()) == []
    fast = transition("Idle", "Walk", conditions=[{"parameter": "Pace", "mode": "greater", "threshold": 1}])
    for ours, theirs, kind in [
        (state("Run"), state("Run"), "duplicate"),
        (("remove_animator_state", {**CONTROLLER, "stateName": "Walk"}), fast, "deleted"),
        (("remove_animator_parameter", pace), fast, "deleted"),
    ]:
        versions = unity.versions([ours], [theirs])
        merge = unity.merge(versions)
        assert [conflict.kind for conflict in merge.conflicts] == [kind]
        for side in ("ours", "theirs"):
            assert checker.things(unity.resolved(merge, lambda _, side=side: side)) == checker.things(versions.of(side))


def test_a_clip_merges_by_curve(unity):
    unity.call("create_animation_clip", savePath="Assets/Walk.anim")
    at(unity, "Assets/Walk.anim")

    def curve(type, name, value):
        keys = [{"time": 0, "value": 0}, {"time": 1, "value": value}]
        return [
            ("set_animation_curve", {"clipPath": unity.path, "type": type, "propertyName": name, "keyframes": keys})
        ]

    versions = unity.versions(curve("Light", "m_Intensity", 2), curve("Light", "m_Range", 3))
    merge = unity.merge(versions)
    assert not merge.conflicts and checker.losses(*versions, merge.content()) == []
    assert unity.merge(unity.versions(curve("Light", "m_Range", 2), curve("Light", "m_Range", 3))).conflicts


def test_a_stripped_document_stays_while_either_side_refers_to_it(unity):
    unity.file.write_bytes(unity.edited([patrol("target", "Bulb"), add("Camera", "Patrol")]))
    refer = ("set_component_property", patrol("target", "Bulb")[1] | {"target": "Camera"})
    base, ours, theirs = unity.versions([patrol("target", None)], [refer])
    ours = re.sub(rb"--- !u!1 &\d+ stripped\n.*?(?=--- )", b"", ours, flags=re.S)  # As Unity does when it saves.
    merge = unity.merge(Three(base, ours, theirs))
    assert not merge.conflicts and checker.faults(merge.content()) == set()


def test_components_that_exclude_each_other_conflict_and_two_colliders_do_not(unity):
    versions = unity.versions([add("Camera", "Rigidbody")], [add("Camera", "Rigidbody2D")])
    assert [conflict.kind for conflict in unity.merge(versions).conflicts] == ["duplicate"]
    versions = unity.versions([add("Camera", "BoxCollider")], [add("Camera", "SphereCollider")])
    content = unity.merge(versions).content()
    assert checker.faults(content) == set() and b"SphereCollider" in content and content.count(b"BoxCollider") == 2


def old_scene(*names):
    """Roots as Unity saved them before 2022.2. A name's letter is its id."""
    documents = [
        unity_object(ord(name) * 10, name)
        .replace("  serializedVersion: 2\n", "")
        .replace("  m_LocalEuler", f"  m_RootOrder: {names.index(name)}\n  m_LocalEuler")
        for name in sorted(names)
    ]
    return HEADER + "".join(documents)


def test_root_order_is_merged_as_a_list():
    scene = {"path": "Assets/Old.unity"}
    assert merged(*(old_scene(*each) for each in ("abc", "xabc", "acy")), **scene).content().decode() == old_scene(
        *"xacy"
    )
    merge = merged(*(old_scene(*each) for each in ("abcd", "bcad", "bcda")), **scene)
    assert [conflict.kind for conflict in merge.conflicts] == ["order"]
    assert merge.resolved(lambda _: "theirs").decode() == old_scene(*"bcda")


def test_a_root_from_an_older_editor_joins_the_list_of_a_newer_one():
    upgraded = unity_scene([unity_object(ord(name) * 10, name) for name in "ab"], (971, 981))
    content = merged(old_scene(*"ab"), upgraded, old_scene(*"abc"), path="Assets/Old.unity").content()
    assert checker.things(content)["9223372036854775807"]["m_Roots"] == ["@971", "@981", "@991"]


def light(version, **fields):
    lines = "".join(f"  {key}: {value}\n" for key, value in fields.items())
    return f"{HEADER}--- !u!108 &1\nLight:\n  serializedVersion: {version}\n{lines}"


@pytest.mark.parametrize(
    ("theirs", "expected"),
    [
        (light(8, m_Range=5, m_Old=0), light(10, m_Range=5, m_New=0)),
        (light(9, m_Range=5, m_New=0), light(10, m_Range=5, m_New=0)),
        (light(8, m_Range=1, m_Old=7), None),
        (light(8, m_Range=1, m_Old=0, m_Older=7), None),
    ],
)
def test_an_edit_outlasts_the_other_sides_upgrade_unless_its_field_did_not(theirs, expected):
    merge = merged(light(8, m_Range=1, m_Old=0), light(10, m_Range=1, m_New=0), theirs)
    assert (None if merge.conflicts else merge.content().decode()) == expected
