"""Every real scene and prefab opens, and what we add to one looks like what Unity put there."""

import re
from collections import defaultdict

import pytest

from scenewright.engines import unity
from scenewright.scene.lookup import walk
from scenewright.store.project_store import Store
from tests.clients import through_javascript
from tests.contract.links import faults, unity_documents
from tests.corpus import UNITY_PROJECTS, UNITY_SAMPLES, copy_of, corpus
from tests.projects import opened

ELIMINATION = "Assets/Dodgeball/Scenes/Elimination.unity"


@pytest.mark.parametrize("name", [*UNITY_SAMPLES, *UNITY_PROJECTS])
def test_every_scene_opens_and_writing_back_what_was_read_changes_nothing(name, tmp_path):
    root = copy_of(name, tmp_path) if name == "htframework-demo" else corpus(name)
    store = Store(root, unity.layout(root))
    engine = unity.open_engine(store, print)
    seen = set()
    with store.reading():  # Any write that would change a byte is refused here.
        paths = [each.path for each in engine.assets() if each.type in ("Scene", "Prefab")]
        assert len(paths) == sum(path.suffix in (".unity", ".prefab") for path in root.rglob("*"))
        for path in paths:
            scene = engine.scene(path)
            assert not scene.gaps()
            for id in walk(scene):
                for component in scene.components(id):
                    # Once for each class and set of overridden properties, which is what can differ in kind.
                    key = scene.key(component.id)
                    overridden = scene.view.inside(key)[0].overrides.get(key[1], ()) if isinstance(key, tuple) else ()
                    if (kind := (component.type, *overridden)) not in seen:
                        seen.add(kind)
                        for field in scene.fields(component.id):
                            change = scene.write(component.id, field.name, through_javascript(field.value))
                            assert change.new.value == field.value


def shapes(text):
    """By class, the key orders that a file's documents have."""
    found = defaultdict(set)
    for _id, kind, stripped, fields in unity_documents(text):
        found[kind, stripped, fields.get("m_Script", {}).get("guid")].add(tuple(fields))
    return found


@pytest.mark.parametrize(
    ("name", "scene"),
    [
        *((name, "Assets/Scenes/Harbour.unity") for name in UNITY_SAMPLES),
        ("portals", "Assets/Scenes/Recursion.unity"),
        ("mirror", "Assets/Mirror/Examples/TopDownShooter/Scenes/MirrorTopDownShooter.unity"),
        ("goap-demo", "Assets/CrashKonijn/GOAP/Demos/Simple/Scenes/SimpleDemoScene.unity"),
    ],
)
def test_new_objects_and_components_have_the_keys_of_unitys_own(name, scene, tmp_path):
    root = copy_of(name, tmp_path)
    before = (root / scene).read_bytes()
    with opened(root, scene=scene) as call:
        call("create_game_object", name="Box", primitive="cube", components=[{"type": "Light"}, {"type": "Camera"}])
        call("create_game_object", name="Label", parentPath="/Box", components=[{"type": "Image"}])
    after = (root / scene).read_bytes()
    theirs, ours = shapes(before.decode()), shapes(after.decode())
    assert {kind: ours[kind] for kind in theirs} == theirs
    assert faults(after) == faults(before)
    ids = [int(id) for id in re.findall(rb"^--- !u!\d+ &(\d+)", after, re.M)]
    assert ids == sorted(ids)


def test_an_override_is_written_as_unity_writes_it(tmp_path):
    root = copy_of("dodgeball", tmp_path)
    file = root / ELIMINATION
    original = file.read_text()
    with opened(root, scene=ELIMINATION) as call:
        instances = re.split(r"(?=^--- )", original, flags=re.M)
        document = next(each for each in instances if "m_TransformParent: {fileID: 0}" in each)
        name = re.search(r"m_Name\n +value: (.*)", document)[1]
        entry = re.search(r"    - target: [^}]*\}\n +propertyPath: m_LocalRotation\.x\n.*\n.*\n", document)[0]
        # Take one of Unity's overrides out, and have it made again.
        file.write_text(original.replace(document, document.replace(entry, "", 1)))
        call("set_component_property", path=f"/{name}", componentType="Transform", propertyName="rotation.x", value=0.5)
    assert file.read_text() == original.replace(
        document, document.replace(entry, re.sub("value: .*", "value: 0.5", entry), 1)
    )
