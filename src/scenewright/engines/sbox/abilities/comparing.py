"""The `Comparing` protocol on an s&box project's files."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import final

from scenewright.engines.sbox.abilities.assets.paths_in_text import is_json, may_refer
from scenewright.engines.sbox.abilities.assets.usages import data_of
from scenewright.engines.sbox.engine import SboxEngine
from scenewright.engines.sbox.folders import is_project_file, layout
from scenewright.engines.sbox.hierarchy.nodes import LISTS, Data, Node
from scenewright.engines.sbox.hierarchy.tree import Tree
from scenewright.engines.sbox.scene import SboxScene
from scenewright.engines.sbox.values.asset_paths import is_generated
from scenewright.regexes import regex
from scenewright.scene.abilities.comparing import ComparedPart, Comparing, FileVersion
from scenewright.scene.records import Field
from scenewright.store.files import Workspace

_HIERARCHIES = (".scene", ".prefab")
_KEY_VALUES = (".vmat", ".vmdl")
_FIRST_GUID = regex(rb'"__guid"\s*:\s*"([^"]+)"')


@final
class SboxComparing(Comparing):
    def __init__(self, engine: SboxEngine) -> None:
        self._project = engine.project
        self.files = engine.project.files

    def on(self, files: Workspace) -> "SboxComparing":
        return SboxComparing(SboxEngine(files, lambda _warning: None))

    def opened(self) -> SboxEngine:
        return SboxEngine(self.files, lambda _warning: None)

    def asset_of(self, path: str) -> str | None:
        is_source = is_project_file(path) or not is_generated(path.rpartition("/")[2])
        return path if is_source and layout(self.files.root).is_writable(path) else None

    def identity(self, path: str) -> str | None:
        found = _FIRST_GUID.search(self.files.read(path)) if path.lower().endswith(_HIERARCHIES) else None
        return found[1].decode(errors="replace") if found else None

    def sides(
        self, path: str | None, earlier: "SboxComparing", old_path: str | None
    ) -> tuple[FileVersion, FileVersion] | None:
        versions = ((earlier, old_path), (self, path))
        named = (path or old_path or "").lower()
        if not may_refer(named):
            return None
        # Reading also brings the data of a file that this call has edited up to date.
        is_data = [is_json(each.files.read(at)) for each, at in versions if at]
        if not named.endswith(_HIERARCHIES):
            return (earlier._data(old_path), self._data(path)) if all(is_data) or named.endswith(_KEY_VALUES) else None
        old, new = (each._project.library.tree(at) if at else None for each, at in versions)
        before, after = (tree.nodes if tree else {} for tree in (old, new))
        suspects = dict(_suspects(before, after))
        return earlier._side(old, suspects), self._side(new, suspects)

    def _data(self, path: str | None) -> FileVersion:
        if path is None:
            return FileVersion()
        data = self.files.load(path, data_of)
        fields = [Field(key, "unknown", "unknown", value, hidden=key[:2] == "__") for key, value in data.items()]
        return FileVersion(None, {"": ComparedPart("", lambda: fields, is_fixed=True)})

    def _side(self, tree: Tree | None, suspects: Mapping[str, set[str]]) -> FileVersion:
        if tree is None:
            return FileVersion()
        scene = SboxScene(self._project, tree)
        parts = {
            name: ComparedPart(name, partial(list, fields), is_fixed=True) for name, fields in scene.settings().items()
        }
        for id, keys in suspects.items():
            if node := tree.nodes.get(id):
                parts[id] = ComparedPart(node.type, partial(self._fields, scene, node, keys), node.object.id)
        return FileVersion(scene, parts, entire=scene.fields)

    def _fields(self, scene: SboxScene, node: Node, keys: set[str]) -> Sequence[Field]:
        if node.is_component and self._project.classes.of(node).path:
            keys = keys & node.data.keys()  # What only the project's code gives is no change to the file.
        return [each for each in scene.fields(node.id) if each.name in keys]


def _suspects(before: Mapping[str, Node], after: Mapping[str, Node]) -> Iterator[tuple[str, set[str]]]:
    """The nodes that the files save differently, each with the keys that differ."""
    instances = {
        id: (old := before.get(id)) is not None
        and old.instance is not None
        and old.instance.saved == node.instance.saved
        for id, node in after.items()
        if node.instance and node.is_instance_root
    }
    for id, node in {**after, **before}.items():
        old, new = before.get(id), after.get(id)
        if node.instance and instances.get(node.instance.root.id):
            continue
        saved = _saved(old), _saved(new)
        keys = {key for key in {**saved[0], **saved[1]} if saved[0].get(key, ...) != saved[1].get(key, ...)}
        if old and new:
            if keys or _place(old) != _place(new):
                yield id, keys
        elif keys or node.prefab_id is None or node.is_instance_root or _is_removal(node, before if new else after):
            yield id, keys


def _saved(node: Node | None) -> Data:
    if node is None:
        return {}
    if node.instance and (node.prefab_id or node.is_instance_root):
        return node.instance.overrides(node)
    return {key: value for key, value in node.data.items() if node.is_component or key not in LISTS}


def _place(node: Node) -> object:
    return node.parent and node.parent.id, node.prefab, [each.id for each in (*node.components, *node.children)]


def _is_removal(node: Node, others: Mapping[str, Node]) -> bool:
    """Whether the other version lacks a prefab's part because its instance removes it."""
    parent = others.get(node.parent.id) if node.parent else None
    prefab = parent.instance.prefab_root if parent and parent.instance else None
    return prefab is not None and any(each.id == node.prefab_id for each in prefab.subtree())
