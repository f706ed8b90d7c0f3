"""A scene or prefab file as a `Scene`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from scenewright.engines.common.scene_settings import locate_setting
from scenewright.engines.common.summaries import summarize
from scenewright.engines.sbox import catalogue
from scenewright.engines.sbox.edits import deletion as removal
from scenewright.engines.sbox.edits import poses
from scenewright.engines.sbox.edits.structure import Structure
from scenewright.engines.sbox.fields.conversion import Converter
from scenewright.engines.sbox.fields.examples import saved_fields
from scenewright.engines.sbox.fields.properties import Properties
from scenewright.engines.sbox.fields.references import SceneReferences
from scenewright.engines.sbox.hierarchy.instances import UNKNOWN_DEFAULT
from scenewright.engines.sbox.hierarchy.new_data import is_in_version, version_of
from scenewright.engines.sbox.hierarchy.nodes import LISTS, Data, Node
from scenewright.engines.sbox.hierarchy.tree import Tree
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.project.blobs import carry_blobs
from scenewright.engines.sbox.scene import settings
from scenewright.engines.sbox.space import SboxSpace
from scenewright.engines.sbox.values.field_types import BASIC_TYPES, FieldType
from scenewright.engines.sbox.values.guids import guids_in
from scenewright.engines.sbox.values.scalars import tags_in
from scenewright.errors import InvalidArgument
from scenewright.scene.lookup import find_object
from scenewright.scene.properties import parse_property, plain_name
from scenewright.scene.records import Change, ComponentInfo, Field, ListEdit, ObjectInfo
from scenewright.values import Angles, Json, Pose, Rotation, Vector3

NO_LAYERS = "s&box has no layers: that argument is Unity's. Objects have tags instead, which collision rules go by."
_STATIC = catalogue.required_type("GameObjectFlags").options["Static"]
_OBJECT_ALIASES = {
    **dict.fromkeys(("active", "activeself", "isactive"), "Enabled"),
    "tag": "Tags",
    "localposition": "Position",
    "localrotation": "Rotation",
    "localscale": "Scale",
}
_SUMMARIES = Path(__file__).with_name("summaries.json")
_SWITCH = {"__enabled": replace(BASIC_TYPES["bool"], default=True)}
_BOOKKEEPING = frozenset(("__enabled", "Flags"))


class SboxScene:
    def __init__(self, project: Project, tree: Tree) -> None:
        self.tree = tree
        self.structure = Structure(project, tree)
        self._project = project
        self._converter = Converter(SceneReferences(project, tree, lambda target: find_object(self, target)))

    @property
    def path(self) -> str:
        return self.tree.file.path

    def gaps(self) -> Sequence[str]:
        return self.tree.gaps

    def children(self, id: str | None) -> Sequence[str]:
        return [child.id for child in (self.tree.roots if id is None else self.tree[id].children)]

    def parent(self, id: str) -> str | None:
        parent = self.tree[id].parent
        return parent.id if parent else None

    def object(self, id: str) -> ObjectInfo:
        node = self._object(id)
        tags = tags_in(node.data.get("Tags"))
        return ObjectInfo(
            node.id,
            node.name,
            # What a missing prefab leaves unsaid is most often on.
            active=node.data.get("Enabled", node.prefab is not None and node.gap is not None) is True,
            tags=tuple(tags),
            layer=None,
            labels={"tags": tags},
            flags={"flags": poses.flags_of(node), "isStatic": bool(poses.flags_of(node) & _STATIC)},
            prefab=node.prefab,
            in_prefab=node.prefab_id is not None or node.is_instance_root,
            gap=node.gap or node.ignored,
        )

    def owner(self, id: str) -> str | None:
        node = self.tree.nodes.get(id.lower())
        return node.object.id if node else None

    def named(self, name: str, depth: int | None = None) -> Sequence[str]:
        return self.tree.named(name)

    def components(self, id: str) -> Sequence[ComponentInfo]:
        return [
            ComponentInfo(
                node.id,
                node.type,
                node.full_type,
                node.data.get("__enabled") is not False,
                partial(self._project.classes.bases_of, node),
                node.gap,
            )
            for node in self.tree[id].components
        ]

    def pose(self, id: str, *, world: bool = False) -> Pose:
        return poses.world_pose(self._object(id)) if world else poses.local_pose(self._object(id))

    def fields(self, id: str) -> Sequence[Field]:
        return self._properties(id).all()

    def read(self, id: str, property: str) -> Field:
        return self._properties(id, property).read(property)

    def summary(self, id: str) -> Mapping[str, Json]:
        if self.owner(id) == id:
            return {}
        node = self.tree[id]
        type = self._project.classes.of(node)
        names = (type.name, *type.bases) if type.bases else ()
        return summarize(_SUMMARIES, lambda name: name in names, self._properties(id).read)

    def write(self, id: str, property: str, value: Json, value_type: str | None = None) -> Change:
        change = self._properties(id, property).write(property, value, value_type)
        return replace(change, notes={**change.notes, **self._follow_switch(self.tree[id], change)})

    def _follow_switch(self, node: Node, change: Change) -> dict[str, Json]:
        """Turn on the switch that governs a changed value, or name it if it would put other values into effect too."""
        if not node.is_component or change.new.value == change.old.value:
            return {}
        key = parse_property(change.new.name)[0]
        for switch, keys in catalogue.switches_of(self._project.classes.of(node)).items():
            properties = self._properties(node.id)
            if key in keys and switch in properties.types and not properties.read(switch).value:
                if len(keys) > 1 or (node.instance and node.instance.refusal(node, switch)):
                    return {"needs": {switch: True}}
                properties.write(switch, True)
                return {"alsoSet": {switch: True}}
        return {}

    def edit_list(self, id: str, property: str, edit: ListEdit) -> Change:
        return self._properties(id, property).edit_list(property, edit)

    def set_pose(
        self,
        id: str,
        position: Vector3 | None = None,
        rotation: Angles | Rotation | None = None,
        scale: Vector3 | None = None,
        *,
        world: bool = False,
    ) -> None:
        node = self._object(id)
        turn = SboxSpace().to_rotation(rotation) if isinstance(rotation, Angles) else rotation
        space = poses.frame(node, node.parent) if world else Pose()
        texts = poses.changes(node, space, position, turn, None) | poses.changes(node, Pose(), None, None, scale)
        for key, text in texts.items():
            self._store(node, key, text)
        if texts and poses.is_animated(node):
            self._project.warn(
                f"{node.label} is a bone or attachment that its model moves, so this pose will not last."
            )

    def create(self, name: str, parent: str | None, primitive: str | None = None) -> str:
        return self.structure.create(name, self._parent(parent), primitive).id

    def delete(self, id: str, *, force: bool = False) -> int:
        return removal.remove(self._project, self.tree, self._object(id), force=force)

    def move(self, id: str, parent: str | None, index: int | None = None, *, keep_world: bool = True) -> None:
        self.structure.move(self._object(id), self._parent(parent), index, keep_world=keep_world)

    def duplicate(self, id: str) -> str:
        return self.structure.duplicate(self._object(id)).id

    def add_component(self, id: str, type: str) -> Sequence[str]:
        return [node.id for node in self.structure.add_component(self._object(id), self._project.classes.named(type))]

    def remove_component(self, id: str, *, force: bool = False) -> int:
        node, classes = self.tree[id], self._project.classes
        if not node.is_component:
            raise InvalidArgument(f"{node.label} is an object, not a component. delete_game_object deletes it.")
        others = [classes.of(other) for other in node.object.components if other is not node]
        lost = {node.type, *classes.of(node).bases} - {name for other in others for name in (other.name, *other.bases)}
        if needy := [other.name for other in others if lost.intersection(other.requires)]:
            raise InvalidArgument(f"Cannot remove {node.label}: {' and '.join(needy)} requires it. Remove that first.")
        return removal.remove(self._project, self.tree, node, force=force)

    def settings(self) -> Mapping[str, Sequence[Field]]:
        return {name: section.all() for name, section in self._sections().items()}

    def write_setting(self, property: str, value: Json) -> Change:
        sections = self._sections()
        section, property = locate_setting(self, sections, property)
        return sections[section].write(property, value)

    def _sections(self) -> dict[str, Properties]:
        return settings.sections(self.tree.file, self._converter, lambda: self._project.edit(self.tree))

    def _object(self, id: str) -> Node:
        return self.tree[id].object

    def _parent(self, id: str | None) -> Node | None:
        return None if id is None else self._object(id)

    def _properties(self, id: str, asked_for: str = "") -> Properties:
        node = self.tree[id]
        if not node.is_component and plain_name(asked_for) == "layer":
            raise InvalidArgument(NO_LAYERS)
        if not node.is_component and plain_name(asked_for) in ("isstatic", "static"):
            return self._static_flag(node, asked_for)
        values, types = self._component_keys(node) if node.is_component else self._object_keys(node)
        declared_in = self._project.classes.declaring_all(node) if node.is_component else ""

        def saved_elsewhere() -> Mapping[str, FieldType]:
            return saved_fields(self._project, node.full_type, version_of(node.data))

        def store(key: str, value: Json) -> None:
            is_known = key in types and types[key].default_known
            self._store(node, key, value, types[key].default if is_known else UNKNOWN_DEFAULT)

        return Properties(
            lambda: node.label,
            values,
            types,
            self._converter,
            store,
            hidden=_BOOKKEEPING if node.is_component else frozenset(),
            overridden=frozenset(node.instance.overrides(node) if node.instance else ()),
            aliases={} if node.is_component else _OBJECT_ALIASES,
            saved_elsewhere=saved_elsewhere if node.is_component and not declared_in else None,
            declared_in=declared_in,
        )

    def _static_flag(self, node: Node, name: str) -> Properties:
        """One bit of the object's Flags, as a property of its own."""
        flags = poses.flags_of(node)

        def store(_key: str, is_static: Json) -> None:
            self._store(node, "Flags", flags | _STATIC if is_static else flags & ~_STATIC, 0)

        values, types = {name: bool(flags & _STATIC)}, {name: BASIC_TYPES["bool"]}
        return Properties(lambda: node.label, values, types, self._converter, store)

    def _component_keys(self, node: Node) -> tuple[Data, Mapping[str, FieldType]]:
        skipped = ("__type", "__guid", "__version", "Id" if self.tree.file.id_key == "Id" else "")
        values = {key: value for key, value in node.data.items() if key not in skipped}
        type = self._project.classes.of(node)
        # The engine upgrades a component of an older version as it loads, so today's fields may not be its fields.
        is_described = type.fields and version_of(node.data) >= type.version
        return values, {**_SWITCH, **type.fields} if is_described else _SWITCH

    @staticmethod
    def _object_keys(node: Node) -> tuple[Data, Mapping[str, FieldType]]:
        values = {key: value for key, value in node.data.items() if key[:2] != "__" and key not in (*LISTS, "Id")}
        version = version_of(node.instance.saved if node.instance else node.data)
        declared = catalogue.members_of("ObjectProperties")
        types = {key: type for key, type in declared.items() if key in values or is_in_version(key, version)}
        return values, types | {"Name": replace(types["Name"], nullable=False)}

    def _store(self, node: Node, key: str, value: Json, default: Json = UNKNOWN_DEFAULT) -> None:
        node.require_understood()
        if node.instance is not None:
            node.instance.require(node, key)
        if node.is_component and node.source is not None:
            self._require_after_upgrade(node, key)
        self._project.edit(self.tree)
        carry_blobs(self._project, self.path, value, self.tree.file.text)
        self.tree.set(node, key, value, default)
        for id in guids_in(value):
            # What is referred to must be in its instance's id map.
            if (target := self.tree.nodes.get(id)) and target.prefab_id:
                self.tree.save_later(target)

    def _require_after_upgrade(self, node: Node, key: str) -> None:
        """The engine upgrades a prefab's component before it applies overrides, so those need today's names."""
        type = self._project.classes.of(node)
        if type.fields and version_of(node.data) < type.version and key not in (*type.fields, *_BOOKKEEPING):
            raise InvalidArgument(
                f"{key} of {node.label} belongs to an older version of {type.name}, so the engine would not read an "
                "override of it. Change the prefab itself (pass it as scene), or save that once in the s&box editor."
            )
