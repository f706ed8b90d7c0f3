"""References to objects, components, prefabs and resources: what a saved one leads to, and how a new one is saved."""

from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from scenewright.engines.sbox.hierarchy.nodes import Node
from scenewright.engines.sbox.hierarchy.tree import Tree
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.values.asset_paths import asset_type, folded, is_engine_content
from scenewright.engines.sbox.values.field_types import FieldType
from scenewright.engines.sbox.values.guids import GUID, is_link, is_resource_id
from scenewright.engines.sbox.values.kinds import RESOURCE_EXTENSIONS
from scenewright.errors import InvalidArgument, NotFound, listing, suggest
from scenewright.values import Json
from scenewright.values.scalars import quoted


class AssetReferences:
    """References in a file that has no objects."""

    def __init__(self, project: Project, takes_ids: Callable[[], bool] = lambda: False) -> None:
        self._project = project
        self._takes_ids = takes_ids

    def is_object(self, text: str) -> bool:
        return False

    def show(self, saved: Json, type: FieldType) -> Json:
        reference = self._asset_in(saved)
        if reference is None or GUID.fullmatch(reference):
            return self._show_node(saved, type)
        if not reference:
            return {"guid": saved["Id"], "type": type.name, "missing": True} if is_resource_id(saved) else None
        path = self._project.assets.resolve(reference)
        shown = {"name": PurePosixPath(reference).stem, "type": asset_type(reference) or type.name}
        if path is not None:
            return shown | {"path": path}
        return shown | {"path": reference, "external" if self._is_external(reference) else "missing": True}

    def _asset_in(self, saved: Json) -> str | None:
        return self._project.assets.named_by(saved.get("prefab") if is_link(saved) else saved)

    def _show_node(self, saved: Json, type: FieldType) -> Json:
        id = saved if isinstance(saved, str) else saved.get("component_id") or saved.get("go")
        return {"id": id, "type": type.name, "missing": True}

    def _is_external(self, reference: str) -> bool:
        return (
            is_engine_content(reference)
            or self._project.assets.resolve(f"{reference}_c") is not None
            or self._project.assets.is_downloaded(reference)
            or bool(self._project.settings().get("PackageReferences"))
        )

    def save(self, value: Json, type: FieldType, old: Json) -> Json:
        if value == "":
            return old if old == "" else None
        id, path = (value.get("id"), value.get("path")) if isinstance(value, Mapping) else (None, None)
        if is_link(value):  # As files save them, and the engine's own tools take them.
            id, path = value.get("component_id") or value.get("go"), value.get("prefab")
        elif is_resource_id(value):
            path = self._project.assets.named_by(value)
        if isinstance(value, str):
            id, path = (None, value) if type.kind == "resource" or self._means_asset(value) else (value, None)
        shown = (self.show(old, type) if isinstance(old, str) or is_link(old) or is_resource_id(old) else None) or {}
        if isinstance(id, str) and type.kind != "resource":
            return old if id == shown.get("id") else self._save_node(id, type, old)
        if isinstance(path, str):
            if path == shown.get("path"):
                return old
            return self._save_asset(path, type, old, isinstance(value, Mapping) and value.get("external") is True)
        wanted = "an asset's path" if type.kind == "resource" else "an object's id, path or name, or a prefab's path"
        raise InvalidArgument(f"A {type.name} takes {wanted}, or null. Got {quoted(value)}.")

    def _means_asset(self, text: str) -> bool:
        return True

    def _save_node(self, target: str, type: FieldType, old: Json) -> Json:
        raise InvalidArgument("Only a scene or prefab can refer to an object. Give a prefab's path.")

    def _save_asset(self, given: str, type: FieldType, old: Json, is_said_external: bool) -> Json:
        is_prefab = given.lower().endswith(".prefab")
        if type.kind == "component" or (type.kind == "object" and not is_prefab):
            wanted = "a component in this file" if type.kind == "component" else "an object or a prefab"
            raise InvalidArgument(f"A {type.name} takes {wanted}, and {given} is not one.")
        extensions = (f".{type.extension}",) if type.extension else RESOURCE_EXTENSIONS.get(type.name)
        if extensions and not given.lower().endswith(extensions):
            raise InvalidArgument(f"{given} is not a {type.name}, whose files end in {' or '.join(extensions)}.")
        reference = self._reference_to(given, is_said_external)
        if folded(self._asset_in(old) or "") == reference:
            return old
        if is_prefab and type.kind != "resource":
            return {"_type": "gameobject", "prefab": reference}
        # Every editor reads a bare path, and a string that only looks like a resource can take nothing else.
        # Images and sounds keep it too, since what the engine loads for them is not the file that has the guid.
        may_have_id = type.known and type.kind == "resource" and type.name not in ("Texture", "SoundFile")
        with_id = is_resource_id(old) or (may_have_id and self._takes_ids())
        return self._project.assets.resource_id(reference) if with_id else reference

    def _reference_to(self, given: str, is_said_external: bool) -> str:
        assets = self._project.assets
        if (path := assets.find(given)) and (reference := assets.reference(path)):
            return reference
        reference = folded(self._project.files.normalize(given))
        if self._project.is_used(reference) or assets.is_downloaded(reference):
            return reference
        if is_said_external or is_engine_content(reference):
            self._project.warn(f"{reference} is external (engine or cloud content), so it was not checked.")
            return reference
        raise NotFound(
            f"The project has no asset {given}.{suggest(given, assets.every(PurePosixPath(reference).suffix))} "
            f'If it is engine or cloud content, pass {{"path": "{reference}", "external": true}}.'
        )


class SceneReferences(AssetReferences):
    def __init__(self, project: Project, tree: Tree, find_object: Callable[[str], str]) -> None:
        super().__init__(project, lambda: tree.file.has_resource_ids)
        self._tree = tree
        self._find_object = find_object

    def is_object(self, text: str) -> bool:
        return text in self._tree.nodes

    def _show_node(self, saved: Json, type: FieldType) -> Json:
        node = self._tree.linked(saved)
        return {"id": node.id, "name": node.object.name, "type": node.type} if node else super()._show_node(saved, type)

    def _is_external(self, reference: str) -> bool:
        # Which package an asset belongs to is not saved, so any may be in one if the file names some.
        return self._project.library.uses_cloud(self._tree) or super()._is_external(reference)

    def _means_asset(self, text: str) -> bool:
        if text.startswith("/") or self._tree.named(text):
            return False
        return asset_type(text) is not None or ("." in text and self._project.assets.find(text) is not None)

    def _save_node(self, target: str, type: FieldType, old: Json) -> Json:
        node = self._tree.nodes.get(target.lower()) or self._tree[self._find_object(target)]
        if type.kind == "object":
            node = node.object
        elif type.kind == "component":
            node = self._component_for(node, type)
        if old is not None and self._tree.linked(old) is node:
            return old
        owner = node.object
        if not owner.has_saved_id:
            raise _unreachable(owner)
        if not node.is_component:
            return {"_type": "gameobject", "go": node.id}
        link = {"_type": "component", "component_id": node.id, "go": owner.id, "component_type": node.type}
        if not node.has_saved_id:
            # The engine then takes the object's first component of the type.
            del link["component_id"]
            if self._tree.linked(link) is not node:
                raise _unreachable(node)
        return link

    def _component_for(self, node: Node, type: FieldType) -> Node:
        def fits(component: Node) -> bool:
            return type.name in ("Component", component.type, *self._project.classes.of(component).bases)

        if node.is_component:
            # A class whose bases are not known may derive from the one that is wanted.
            known = self._project.classes.of(node)
            if fits(node) or not type.known or not known.bases or known.gap:
                return node
            raise InvalidArgument(f"{node.label} is not a {type.name}.")
        found = [component for component in node.components if fits(component)]
        if len(found) == 1:
            return found[0]
        choices = listing(f"{component.type} {component.id}" for component in found or node.components) or "none"
        raise InvalidArgument(
            f"{node.label} has {len(found) or 'no'} {type.name} components. Pass a component's id. It has: {choices}."
        )


def _unreachable(node: Node) -> InvalidArgument:
    return InvalidArgument(
        f"{node.label} has no id of its own in the file, as with all inside an old-style prefab instance, so the "
        "engine could not follow a reference to it. Saving the file once in the s&box editor gives it one."
    )
