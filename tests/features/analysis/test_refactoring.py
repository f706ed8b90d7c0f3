"""rename_serialized_field and replace_references."""

import json
import re
from zlib import crc32

import pytest

from scenewright import InvalidArgument, NotFound
from tests.corpus import copy_of
from tests.projects import UNITY, contents, opened, sbox_project, unity_object, unity_project

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"


def script(project):
    return project.root / project.pick("Assets/Patrol.cs", "Code/Patrol.cs")


def rewrite(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def rename(project, type, old, new):
    """s&box's properties begin with a capital."""
    old, new = project.pick((old, new), (old.title(), new.title()))
    return project.call("rename_serialized_field", type=type, oldName=old, newName=new)


def changed(before, root):
    return {path: content for path, content in contents(root).items() if before.get(path) != content}


def add_script(root, name, source, guid):
    (root / f"Assets/{name}.cs").write_text(
        f"using System; using System.Collections.Generic; using UnityEngine;\n{source}"
    )
    (root / f"Assets/{name}.cs.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n")


def behaviour(guid, fields):
    return f"  m_Enabled: 1\n  m_Script: {{fileID: 11500000, guid: {guid}, type: 3}}\n  m_Name: \n{fields}"


@pytest.mark.parametrize("code", ["before", "after", "absent"])
def test_a_field_is_renamed_in_data_and_in_overrides_through_nested_prefabs(project, call, code):
    where = project.paths
    outer = where.prefab.replace("amp", "ight")
    call("add_component", target="Bulb", componentType="Patrol", properties={"speed": 1}, scene=where.prefab)
    call("create_game_object", name="Light")
    call("instantiate_prefab", prefabPath=where.prefab, parentPath="/Light", name="Inner")
    project.set("speed", 2, "/Light/Inner/Bulb")
    call("create_prefab", target="/Light", savePath=outer)
    project.set("speed", 3, "/Light/Inner/Bulb")
    old, new = project.pick(("speed", "pace"), ("Speed", "Pace"))
    if code == "before":
        rewrite(script(project), old, new)
    elif code == "absent":
        script(project).unlink()
    before = contents(project.root)
    result = rename(project, "patrol", "speed", "pace")
    assert (result["renamed"], result["values"], result["overrides"]) == (4, 2, 2)
    assert ("already" if code == "before" else "C# is never changed") in result["note"]
    expected = {path: before[path].replace(old.encode(), new.encode()) for path in (where.scene, where.prefab, outer)}
    assert changed(before, project.root) == expected
    if code == "after":
        rewrite(script(project), old, new)
    values = [project.value("pace", target) for target in ("Player", "/Lamp/Bulb", "/Light/Inner/Bulb")]
    assert (values, project.value("pace", "Bulb", scene=outer)) == ([2.5, 1, 3], 2)


@pytest.mark.parametrize(
    ("type", "old"), [("Waypoint", "wait"), ("Patrol+Waypoint", "wait"), ("Patrol", "waypoints.wait")]
)
def test_a_member_of_a_struct_is_renamed_in_lists_and_their_overrides(project, call, type, old):
    stops = {"waypoints": [{"wait": 1}]}
    call("add_component", target="Bulb", componentType="Patrol", properties=stops, scene=project.paths.prefab)
    project.set("waypoints[0].wait", 8, "Bulb")
    result = rename(project, type, old, "pause")
    assert (result["values"], result["overrides"]) == (3, 1)
    rewrite(script(project), *project.pick(("wait", "pause"), ("Wait", "Pause")))
    assert [project.value("waypoints[0].pause", target) for target in ("Player", "Bulb")] == [0.5, 8]


def test_subclasses_follow_and_a_namesake_in_another_class_does_not(project, call):
    if project.engine == "unity":
        add_script(project.root, "Guard", "public class Guard : Patrol {}", "01" * 16)
        add_script(project.root, "Fan", "public class Fan : MonoBehaviour { public float speed; }", "02" * 16)
    else:
        fan = "public class Fan : Component { [Property] public float Speed { get; set; } }"
        (project.root / "Code/More.cs").write_text(f"public class Guard : Patrol {{}} {fan}")
    for type, speed in (("Guard", 7), ("Fan", 8)):
        call("add_component", target="Door", componentType=type, properties={"speed": speed})
    with pytest.raises(InvalidArgument, match="from Patrol"):
        rename(project, "Guard", "speed", "pace")
    assert rename(project, "Patrol", "speed", "pace")["renamed"] == 2
    assert (project.value("pace", "Door", "Guard"), project.value("speed", "Door", "Fan")) == (7, 8)


def test_a_rename_that_would_lose_a_value_or_means_nothing_is_refused(project):
    def refusal(type, old, new, error=InvalidArgument):
        names = project.pick((old, new), (old.title(), new.title()))
        return project.refuses("rename_serialized_field", error, type=type, oldName=names[0], newName=names[1])

    assert "already has a field" in refusal("Patrol", "speed", "label")
    assert "already has a field" in refusal("Waypoint", "wait", "position")
    assert "the same" in refusal("Patrol", "speed", "speed")
    assert "not the name of a C# field" in refusal("Patrol", "speed", "top: speed")
    assert "Closest: speed" in refusal("Patrol", "sped", "pace", NotFound).replace("Speed", "speed")
    assert "Closest: Patrol" in refusal("Patroll", "speed", "pace", NotFound)
    assert "own" in refusal("Rigidbody", "mass", "weight")
    own = project.pick("m_Script", "__guid")
    assert "own" in project.refuses("rename_serialized_field", type="Patrol", oldName=own, newName="other")
    script(project).unlink()
    assert f"{project.paths.scene} saves both" in refusal("Patrol", "speed", "label")


def test_a_rename_lists_the_lines_of_code_that_still_have_the_old_name(project):
    old = project.pick("speed", "Speed")
    user = script(project).with_name("Chaser.cs")
    user.write_text(f"class Chaser {{ float {old};\nvoid Go(Patrol other) {{ other.{old} = 2; }} }}")
    code = rename(project, "Patrol", old, "pace")["code"]
    assert [each["line"] for each in code if each["path"].endswith("Chaser.cs")] == [2]
    assert [each["path"].rpartition("/")[2] for each in code if each["kind"] == "declaration"] == ["Patrol.cs"]


def test_a_field_of_a_generic_base_class_is_renamed_and_its_lines_are_listed(project):
    script(project).with_name("Pool.cs").write_text(
        f"namespace Game {{ class Pool<T> : {project.pick('UnityEngine.MonoBehaviour', 'Sandbox.Component')} {{\n"
        f"{project.pick('public int size;', '[Property] public int size { get; set; }')} }} }}"
    )
    result = project.call("rename_serialized_field", type="Pool", oldName="size", newName="count")
    assert [(each["kind"], each["line"]) for each in result["code"]] == [("declaration", 2)]


def test_a_rename_reports_an_unreadable_file_and_goes_on(project, call):
    call("add_component", target="Bulb", componentType="Patrol", scene=project.paths.prefab)
    rewrite(project.file, "\n", "\n<<<<<<< ours\n")
    result = rename(project, "Patrol", "speed", "pace")
    assert result["files"] == [project.paths.prefab]
    assert [each["path"] for each in result["skipped"]] == [project.paths.scene]


def test_a_dry_run_of_a_rename_says_so_in_its_summary(project, call):
    arguments = {"type": "Patrol", "oldName": project.pick("speed", "Speed"), "newName": "pace"}
    summary = call("call_tool", name="rename_serialized_field", arguments=arguments, dryRun=True)["summary"]
    assert summary.splitlines()[1:] == ["  ~ /Player", f"      Patrol.pace: renamed from {arguments['oldName']}"]


def test_unity_assets_managed_references_variants_presets_and_clips_follow(tmp_path):
    root = unity_project(tmp_path)
    holder = "03" * 16
    source = """[Serializable] public class Stat { public float hp; public List<Stat> more; }
        [Serializable] public class Boost : Stat {}
        public class Unit : MonoBehaviour { public Stat stat;
            [SerializeReference] public Stat any; public float hp; }"""
    add_script(root, "Unit", source, holder)
    fields = (
        "  stat:\n    HP: 1\n    more:\n    - HP: 2\n      more: []\n  any:\n    rid: 5\n  hp: 3\n  references:\n"
        "    version: 2\n    RefIds:\n    - rid: 5\n      type: {class: Boost, ns: , asm: Assembly-CSharp}\n"
        "      data:\n        HP: 4\n        more: []\n"
    )
    overrides = ("stat.more.Array.data[0].HP", "managedReferences[5].HP", "hp")

    def entries(indent, target):
        lines = ("- target: " + target, "  propertyPath: {}", "  value: 9", "  objectReference: {{fileID: 0}}")
        return "".join(f"{indent}{line.format(path)}\n" for path in overrides for line in lines)

    def instance(id, target, guid):
        modifications = entries("    ", f"{{{{fileID: {target}, guid: {guid}, type: 3}}}}")
        return (
            f"--- !u!1001 &{id}\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {{fileID: 0}}\n"
            f"    m_Modifications:\n{modifications}  m_SourcePrefab: {{fileID: 100100000, guid: {guid}, type: 3}}\n"
        )

    overrides_of_preset = entries("  ", "{{fileID: 0}}").replace("managedReferences[5].HP", "stat.HP")
    texts = {
        "Unit.prefab": unity_object(10, "Unit", components=[(114, "MonoBehaviour", behaviour(holder, fields))]),
        "Variant.prefab": instance(64, 12, "10" * 16),
        "Deep.unity": instance(7, 64 ^ 12, "11" * 16),
        "Data.asset": f"--- !u!114 &11400000\nMonoBehaviour:\n{behaviour(holder, fields)}",
        "Unit.preset": "--- !u!181963792 &1\nPreset:\n  m_TargetType:\n"
        f"    m_ManagedTypePPtr: {{fileID: 11500000, guid: {holder}, type: 3}}\n  m_Properties:\n{overrides_of_preset}",
    }
    for at, (name, text) in enumerate(texts.items()):
        (root / "Assets" / name).write_bytes((HEADER + text.replace("HP", "hp")).replace("\n", "\r\n").encode())
        (root / f"Assets/{name}.meta").write_text(f"fileFormatVersion: 2\nguid: {f'1{at}' * 16}\n")
    with opened(root) as call:
        clip = {"clipPath": "Assets/Hurt.anim"}
        call("create_animation_clip", savePath=clip["clipPath"])
        for property in ("stat.hp", "hp"):
            call("set_animation_curve", **clip, type="Unit", propertyName=property, keyframes=[{"time": 0, "value": 1}])
        saved = (root / clip["clipPath"]).read_bytes()
        assert b"%d" % crc32(b"stat.hp") in saved
        assert call("rename_serialized_field", type="Stat", oldName="hp", newName="health")["curves"] == 1
    for name, text in texts.items():
        assert (root / "Assets" / name).read_bytes() == (HEADER + text.replace("HP", "health")).replace(
            "\n", "\r\n"
        ).encode()
    saved = saved.replace(b"%d" % crc32(b"stat.hp"), b"%d" % crc32(b"stat.health")).replace(b"stat.hp", b"stat.health")
    assert (root / clip["clipPath"]).read_bytes() == saved


def test_a_field_that_became_an_auto_property_gets_its_backing_fields_key(tmp_path):
    root = unity_project(tmp_path)
    rewrite(root / "Assets/Patrol.cs", "public float speed;", "[field: SerializeField] public float Pace { get; set; }")
    with opened(root) as call:
        call("rename_serialized_field", type="Patrol", oldName="speed", newName="Pace")
        assert "  <Pace>k__BackingField: 2.5\n" in (root / UNITY.scene).read_text()
        call("rename_serialized_field", type="Patrol", oldName="Pace", newName="Rate")
        assert "  <Rate>k__BackingField: 2.5\n" in (root / UNITY.scene).read_text()


def test_a_field_of_an_sbox_resource_is_renamed(tmp_path):
    root = sbox_project(tmp_path)
    source = '[AssetType(Extension = "gun")] public class Gun : GameResource { public int Ammo { get; set; } }'
    (root / "Code/Gun.cs").write_text(source)
    (root / "Assets/a.gun").write_text(json.dumps({"Ammo": 6, "__version": 0}, indent=2))
    with opened(root) as call:
        assert call("rename_serialized_field", type="Gun", oldName="Ammo", newName="Shots")["files"] == ["Assets/a.gun"]
    assert (root / "Assets/a.gun").read_text() == json.dumps({"Shots": 6, "__version": 0}, indent=2)


@pytest.mark.parametrize(
    ("name", "type", "old", "saved", "least"),
    [
        ("harbour-2019", "Winch", "speed", rb"(?m)(?<=^  )speed(?=:)|(?<=propertyPath: )speed\b", 3),
        ("mill", "Hitch", "Length", rb'(?<=")Length(?=")', 3),
        ("mirror", "NetworkIdentity", "sceneId", rb"(?m)(?<=^  )sceneId(?=:)|(?<=propertyPath: )sceneId\b", 11),
        ("sbox-sandbox", "ViewModel", "AnimationSpeed", rb'(?<=")AnimationSpeed(?=":)', 11),
    ],
)
def test_one_call_renames_across_a_project_and_one_undo_restores_every_byte(tmp_path, name, type, old, saved, least):
    root = copy_of(name, tmp_path)
    before = contents(root)
    expected = {
        path: re.sub(saved, b"underItsNewName", content) for path, content in before.items() if old.encode() in content
    }
    expected = {path: content for path, content in expected.items() if content != before[path]}
    with opened(root) as call:
        result = call("rename_serialized_field", type=type, oldName=old, newName="underItsNewName")
        assert changed(before, root) == expected
        assert result["files"] == sorted(expected)
        assert len(expected) >= least
        call("undo")
    assert contents(root) == before


def second_material(project):
    return project.call(
        "copy_asset", path=project.paths.material, newPath=project.paths.material.replace("ed.", "ose.")
    )["path"]


def test_references_are_replaced_in_values_and_overrides_and_can_be_swapped(project, call):
    red, rose, prefab = project.paths.material, second_material(project), project.paths.prefab
    call("add_component", target="Bulb", componentType="Patrol", properties={"paint": rose}, scene=prefab)
    project.set("paint", red)
    project.set("paint", red, "Bulb")

    def paints():
        return [
            project.value("paint", *at, **more)["path"]
            for at, more in (([], {}), (["Bulb"], {}), (["Bulb"], {"scene": prefab}))
        ]

    before = contents(project.root)
    assert call("replace_references", mapping={red: rose, rose: red})["replaced"] == 3
    assert paints() == [rose, rose, red]
    assert call("replace_references", mapping={red: rose, rose: red}, folder="assets/scenes")["files"] == [
        project.paths.scene
    ]
    assert paints() == [red, red, red]
    call("undo", steps=2)
    assert contents(project.root) == before


def test_a_missing_asset_is_replaced_by_what_the_files_call_it(project, call):
    rose = second_material(project)
    project.set("paint", project.paths.material)
    call("delete_asset", path=project.paths.material, force=True)
    assert call("replace_references", mapping={project.pick("f6" * 16, "red.vmat"): rose})["replaced"] == 1
    assert project.value("paint")["path"] == rose


def test_a_prefab_is_replaced_in_fields_and_its_instances_are_named_as_left(project, call):
    lamp = project.paths.prefab
    other = call("copy_asset", path=lamp, newPath=lamp.replace("amp", "ight"))["path"]
    project.set("target", lamp)
    result = call("replace_references", mapping={lamp: other})
    assert (result["replaced"], project.value("target")["path"]) == (1, other)
    assert "replace_with_prefab" in result["skipped"][0]["reason"]
    assert project.object("Lamp")["prefab"] == lamp


def test_a_mapping_that_does_not_fit_is_refused(project):
    red, lamp = project.paths.material, project.paths.prefab
    project.set("paint", red)
    assert "empty" in project.refuses("replace_references", mapping={})
    assert "itself" in project.refuses("replace_references", mapping={red: red.upper()})
    assert "is a Material" in project.refuses("replace_references", mapping={red: lamp})
    assert "Closest" in project.refuses("replace_references", NotFound, mapping={red: red.replace("ed.", "od.")})
    assert "twice" in project.refuses(
        "replace_references", mapping=dict.fromkeys((red, red.upper()), second_material(project))
    )


def test_unity_scripts_and_built_in_assets_are_replaced(tmp_path):
    root = unity_project(tmp_path)
    add_script(root, "Guard", "public class Guard : Patrol {}", "01" * 16)
    before = (root / UNITY.scene).read_text()
    with opened(root) as call:
        call(
            "replace_references",
            mapping={"Assets/Patrol.cs": "Assets/Guard.cs", "builtin:Default-Skybox": UNITY.material},
        )
    sky = "{fileID: 10304, guid: 0000000000000000f000000000000000, type: 0}"
    expected = before.replace("a1" * 16, "01" * 16).replace(sky, f"{{fileID: 2100000, guid: {'f6' * 16}, type: 2}}")
    assert (root / UNITY.scene).read_text() == expected


def test_in_a_real_project_only_the_guid_changes(tmp_path):
    root = copy_of("portals", tmp_path)
    before = contents(root)
    guids = {
        path[:-5]: re.search(rb"guid: (\w+)", text)[1] for path, text in before.items() if path.endswith(".mat.meta")
    }
    new, *_, old = sorted(guids, key=lambda path: sum(text.count(guids[path]) for text in before.values()))
    with opened(root) as call:
        assert call("replace_references", mapping={old: new})["replaced"] > 3
    users = {path: text for path, text in before.items() if guids[old] in text and path != f"{old}.meta"}
    assert changed(before, root) == {path: text.replace(guids[old], guids[new]) for path, text in users.items()}
