"""An s&box project opened through the real store, and the parts to write small ones from."""

import difflib
import json
from contextlib import contextmanager
from pathlib import Path

from scenewright.engines import sbox
from scenewright.scene.lookup import find_object, walk
from scenewright.store.project_store import Store
from tests.projects import sbox_guid as guid
from tests.projects import sbox_scene

MAIN = "Assets/main.scene"


class Workshop:
    def __init__(self, root):
        self.root = Path(root)
        self.warnings = []
        self.store = Store(self.root, sbox.layout(self.root))
        self.engine = sbox.open_engine(self.store, self.warnings.append)

    @contextmanager
    def reading(self, path=MAIN):
        with self.store.reading():
            yield self.engine.scene(path)

    @contextmanager
    def editing(self, path=MAIN):
        with self.store.transaction(tool="test", client="test"):
            yield self.engine.scene(path)

    def bytes(self, path=MAIN):
        return (self.root / path).read_bytes()

    def json(self, path=MAIN):
        return json.loads(self.bytes(path))

    def reopened(self):
        return Workshop(self.root)


def workshop(folder, objects=(), **files):
    """A project with these objects in its scene. Each further argument is a prefab's root, or a file's bytes."""
    contents = {"Assets/main.scene": sbox_scene(list(objects)).encode(), ".sbproj": b'{"Title": "Test"}'}
    for name, content in files.items():
        if isinstance(content, bytes):
            contents[name] = content
        else:
            prefab = {"RootObject": content, "__references": [], "__version": 2}
            contents[f"Assets/{name}.prefab"] = json.dumps(prefab, indent=2).encode()
    for name, content in contents.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(content)
    return Workshop(folder)


def instance(number, prefab, inner, **patch):
    """`inner` are the numbers of the prefab's ids, its root first. The instance's own count up from `number`."""
    lists = dict.fromkeys(("AddedObjects", "RemovedObjects", "PropertyOverrides", "MovedObjects"), ())
    return {
        "__guid": guid(number),
        "__version": 2,
        "__Prefab": f"{prefab}.prefab",
        "__PrefabInstancePatch": lists | patch,
        "__PrefabIdToInstanceId": {guid(id): guid(number + at) for at, id in enumerate(inner)},
    }


def old_instance(number, prefab, name, **keys):
    return {"__guid": guid(number), "Name": name, "Enabled": True, "__Prefab": f"{prefab}.prefab", **keys}


def link(number):
    return {"_type": "gameobject", "go": guid(number)}


def component(scene, target, type):
    return next(found.id for found in scene.components(find_object(scene, target)) if found.type == type)


def names(scene, target=None):
    return [scene.object(id).name for id in scene.children(target and find_object(scene, target))]


def everything(scene):
    """The ids of all objects and components."""
    return [id for top in walk(scene) for id in (top, *(found.id for found in scene.components(top)))]


def snapshot(scene):
    return [(id, scene.parent(id), {field.name: field.value for field in scene.fields(id)}) for id in everything(scene)]


def changed_lines(before, after):
    lines = difflib.unified_diff(before.decode().splitlines(True), after.decode().splitlines(True), n=0)
    return [line[0] + line[1:].strip() for line in list(lines)[2:] if line[0] in "+-"]
