"""Against the files that the engine wrote."""

import json
import random

import pytest

from scenewright.engines.sbox import catalogue
from scenewright.engines.sbox.documents.document import JsonDocument
from scenewright.engines.sbox.documents.spelling import Style
from scenewright.engines.sbox.hierarchy.instances import PatchedInstance
from scenewright.errors import InvalidArgument
from scenewright.scene.lookup import walk
from scenewright.values import Vector3
from tests.clients import through_javascript
from tests.corpus import SBOX_PROJECTS, SBOX_SAMPLES, copy_of, corpus
from tests.engines.sbox.workshop import Workshop, changed_lines, everything, snapshot, workshop


def files_of(root):
    return sorted(path.relative_to(root).as_posix() for path in root.rglob("*") if path.suffix in (".scene", ".prefab"))


def dicts_in(value):
    if isinstance(value, dict):
        yield value
    for member in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from dicts_in(member)


def saved_in(name):
    return [
        found for path in files_of(corpus(name)) for found in dicts_in(json.loads((corpus(name) / path).read_bytes()))
    ]


@pytest.mark.parametrize("name", [*SBOX_SAMPLES, *SBOX_PROJECTS])
def test_every_file_opens_and_writing_back_every_read_changes_nothing(name, tmp_path):
    project = Workshop(copy_of(name, tmp_path))
    space, expanded = project.engine.space, set()
    with project.store.transaction(tool="test"):
        for path in files_of(project.root):
            scene = project.engine.scene(path)
            for id in everything(scene):
                source = scene.tree[id].source
                if source in expanded:  # One copy of each thing in a prefab is enough.
                    continue
                expanded.add(source or id)
                for field in scene.fields(id):
                    scene.write(id, field.name, through_javascript(field.value))
                for world in (False, True) if scene.owner(id) == id else ():
                    pose = scene.pose(id, world=world)
                    angles = space.to_angles(pose.rotation)
                    position, angles = Vector3.parse(space.spell(pose.position)), angles.parse(space.spell(angles))
                    scene.set_pose(id, position, angles, scene.pose(id).scale, world=world)
            for section, fields in scene.settings().items():
                for field in fields:
                    scene.write_setting(f"{section}.{field.name}", through_javascript(field.value))
            assert project.store.touched == []


@pytest.mark.parametrize("name", [*SBOX_SAMPLES, *SBOX_PROJECTS])
def test_the_writer_spells_whole_files_as_the_engine_did(name):
    for path in files_of(corpus(name)):
        document = JsonDocument(path, (corpus(name) / path).read_bytes())
        assert Style.of(document.text).value(document.data, "\n") == document.text.rstrip("\n"), path


@pytest.mark.parametrize("name", [*SBOX_SAMPLES, *SBOX_PROJECTS])
def test_setting_a_vector_changes_one_line_and_undo_restores_it(name, tmp_path):
    project = Workshop(copy_of(name, tmp_path))
    for path in files_of(project.root)[::6]:
        before = project.bytes(path)
        with project.editing(path) as scene:
            plain = [id for id in walk(scene) if not scene.tree[id].instance and "Position" in scene.tree[id].data]
            for id in plain[-1:]:
                scene.set_pose(id, Vector3(1.5, -2, 0.1))
        if plain:
            assert changed_lines(before, project.bytes(path))[1:] == ['+"Position": "1.5,-2,0.1",']
            with project.store.transaction(tool="undo"):
                project.store.history.undo()
        assert project.bytes(path) == before


@pytest.mark.parametrize(("project_name", "least"), [("mill", 8), ("sbox-sandbox", 101)])
def test_patches_that_are_worked_out_again_are_the_editors(project_name, least, tmp_path):
    project, count = Workshop(copy_of(project_name, tmp_path)), 0
    for path in files_of(project.root):
        with project.reading(path) as scene:
            instances = [node.instance for node in scene.tree.nodes.values() if node.is_instance_root]
        for instance in instances:
            if isinstance(instance, PatchedInstance) and instance.prefab_root:
                patch = instance.saved["__PrefabInstancePatch"]
                expected = json.loads(json.dumps(patch))
                shown = {node.prefab_id for node in instance.root.subtree()}
                overrides = [
                    (scene.tree.nodes.get(instance.ids.get(entry["Target"]["IdValue"])), entry)
                    for entry in patch["PropertyOverrides"]
                ]
                # An override that the prefab has since come to agree with would be dropped by the editor too.
                for node, entry in reversed(overrides):
                    key = entry["Property"]
                    if node and key in node.source.data and node.source.data[key] != entry["Value"]:
                        value = node.data[key]
                        scene.tree.set(node, key, scene_value(instance, node, key))
                        scene.tree.set(node, key, value)
                        count += 1
                is_outdated = not shown - {None} <= instance.saved["__PrefabIdToInstanceId"].keys()
                instance.reshape()
                instance.save()
                for version in (patch, expected):  # Overrides of what has left the prefab have no order to go by.
                    version["PropertyOverrides"].sort(key=lambda entry, ids=shown: entry["Target"]["IdValue"] in ids)
                # Where the prefab has gained objects since, the editor would now list them as moved.
                for name in ("AddedObjects", "PropertyOverrides") if is_outdated else expected:
                    assert json.dumps(patch[name]) == json.dumps(expected[name]), (path, name)
    assert count >= least


def scene_value(instance, node, key):
    """What the prefab gives a property, in the instance's ids."""
    text = json.dumps(node.source.data[key])
    for prefab_id, id in instance.ids.items():
        text = text.replace(prefab_id, id)
    return json.loads(text)


def test_new_objects_and_components_have_the_engines_keys_in_its_order(tmp_path):
    saved = saved_in("sbox-sandbox")
    project = workshop(tmp_path)
    with project.editing() as scene:
        for type in catalogue.built_in_names():
            scene.add_component(scene.create(type, None), type)
    compared = 0
    for made in project.json()["GameObjects"]:
        assert list(made) in [list(found) for found in saved if found.get("__version") == 2 and "Children" in found]
        ours = made["Components"][-1]
        theirs = [found for found in saved if found.get("__type") == ours["__type"] and "Flags" in found]
        if theirs:
            compared += 1
            # The files are a few months older than the catalogue, so each has some properties that the other lacks.
            closest = min(theirs, key=lambda found: len(found.keys() ^ ours.keys()))
            assert any([key for key in ours if key in it] == [key for key in it if key in ours] for it in theirs)
            assert len(ours.keys() - closest.keys()) <= 3 and len(closest.keys() - ours.keys()) <= 5, ours["__type"]
            assert ours.get("__version", 0) >= closest.get("__version", 0)
    assert compared >= 35


def test_the_catalogues_types_fit_what_the_engine_saved(tmp_path):
    project, checked = Workshop(copy_of("sbox-sandbox", tmp_path)), 0
    for path in files_of(project.root):
        with project.reading(path) as scene:
            for id in everything(scene):
                node = scene.tree[id]
                type = catalogue.saved_as(node.full_type) if node.is_component and not node.source else None
                if type is None or node.data.get("__version", 0) < type.version:
                    continue
                for field in scene.fields(id):
                    declared = type.fields.get(field.name)
                    if declared is not None and declared.known:
                        checked += 1
                        assert field.type_known, (path, type.name, field)
                        assert field.kind != "enum" or field.value["value"] is not None, field
    assert checked > 5000


@pytest.mark.parametrize(("name", "scene"), [("mill", "Scenes/Mill.scene"), ("sbox-sandbox", "scenes/sandbox.scene")])
def test_a_new_scene_has_the_keys_of_a_saved_one(name, scene, tmp_path):
    project = workshop(tmp_path)
    with project.editing():
        path = project.engine.create_scene("levels/first")
    theirs, ours = json.loads((corpus(name) / "Assets" / scene).read_bytes()), project.json(path)
    assert path == "Assets/levels/first.scene"
    assert list(ours) == list(theirs)
    assert list(ours["SceneProperties"]) == list(theirs["SceneProperties"])
    assert list(ours["SceneProperties"]["NavMesh"]) == list(theirs["SceneProperties"]["NavMesh"])
    with project.reading(path) as scene:
        sun = scene.pose(scene.named("Directional Light")[0])
        assert project.engine.space.spell(project.engine.space.to_angles(sun.rotation)) == "80,45,0"


def random_edit(scene, rng):
    objects = list(walk(scene))
    inner = [id for id in objects if scene.object(id).in_prefab]
    id, other = (rng.choice(inner if inner and rng.random() < 0.5 else objects) for _ in range(2))
    parts = [found.id for found in scene.components(id)]
    edits = [
        lambda: scene.create("New", id, rng.choice([None, "cube"])),
        lambda: len(objects) > 4 and scene.delete(id, force=True),
        lambda: scene.move(id, rng.choice([other, None, scene.parent(id)]), rng.choice([None, 0, 1])),
        lambda: scene.move(id, scene.parent(scene.parent(id) or id), rng.choice([None, 0, 1])),
        lambda: len(objects) < 200 and scene.duplicate(id),
        lambda: scene.write(scene.add_component(id, "CameraComponent")[-1], "PostProcessAnchor", other),
        lambda: parts and scene.remove_component(rng.choice(parts), force=True),
        lambda: parts and scene.write(rng.choice(parts), "enabled", rng.random() < 0.5),
        lambda: scene.write(id, "name", f"Name {rng.randrange(3)}"),
        lambda: scene.set_pose(id, Vector3(1, 2, rng.random())),
    ]
    try:
        rng.choice(edits)()
    except InvalidArgument:
        return False
    return True


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("mill", "Assets/Scenes/Mill.scene"),
        ("sbox-sandbox", "Assets/scenes/npc_testing.scene"),
        ("sbox-sandbox", "Assets/scenes/tools.scene"),
        ("sbox-space-game", "assets/prefabs/ship.prefab"),
        ("sbox-walker", "Assets/Scenes/minimal.scene"),
    ],
)
def test_after_random_edits_the_file_reads_back_as_the_scene_in_memory(name, path, tmp_path):
    project, rng, done = Workshop(copy_of(name, tmp_path)), random.Random(path), 0
    for _ in range(6):
        with project.editing(path):
            done += sum(random_edit(project.engine.scene(path), rng) for _ in range(10))
            expected = snapshot(project.engine.scene(path))
        with project.reopened().reading(path) as scene:
            assert snapshot(scene) == expected
    assert done > 20
