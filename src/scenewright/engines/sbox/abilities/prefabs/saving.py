"""The saved form of what a hierarchy shows: plain objects, and instances as their differences from a prefab."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from scenewright.engines.sbox import catalogue
from scenewright.engines.sbox.documents.spelling import same
from scenewright.engines.sbox.hierarchy import patches
from scenewright.engines.sbox.hierarchy.copying import copy_instance
from scenewright.engines.sbox.hierarchy.instances import ID_MAP, NOT_INHERITED, PATCH, PREFAB, Instance
from scenewright.engines.sbox.hierarchy.new_data import OBJECT_VERSION
from scenewright.engines.sbox.hierarchy.nodes import LISTS, Data, Node, put
from scenewright.engines.sbox.hierarchy.tree import Tree
from scenewright.engines.sbox.values.asset_paths import AssetPaths
from scenewright.engines.sbox.values.guids import new_id, remapped, rooted, without_links
from scenewright.errors import InvalidArgument
from scenewright.values import Json

_NO_PROPERTIES = ("__guid", "__type", "__version")


def properties_of(node: Node) -> Data:
    skipped = _NO_PROPERTIES if node.is_component else (*_NO_PROPERTIES, *NOT_INHERITED)
    return {key: value for key, value in node.data.items() if key not in skipped}


def value_of(node: Node, key: str) -> Json:
    """An object with no version leaves out what has its default."""
    declared = None if node.is_component else catalogue.members_of("ObjectProperties").get(key)
    return node.data.get(key, declared.default if declared else None)


def prefab_reference(assets: AssetPaths, tree: Tree, reference: str) -> Json:
    """How a new instance in a file names its prefab."""
    return assets.resource_id(reference) if tree.file.has_resource_ids else reference


def instance_data(id: str, version: int, reference: Json, ids: Mapping[str, str], **lists: list[Data]) -> Data:
    names = ("AddedObjects", "RemovedObjects", "PropertyOverrides", "MovedObjects")
    patch = {name: lists.get(name, []) for name in names}
    return {"__guid": id, "__version": version or OBJECT_VERSION, PREFAB: reference, PATCH: patch, ID_MAP: dict(ids)}


@dataclass
class Saver:
    """The tree's instances must be settled."""

    tree: Tree
    assets: AssetPaths
    version: int
    """Of GameObject, for new instances."""
    ids: Mapping[str, str] = field(default_factory=dict)
    """For another file: what that calls each node. References to any other node of the tree are left out."""
    opens_all: bool = False
    references_left_out: int = 0

    def saved(self, node: Node, opened: Instance | None = None) -> Data:
        """A node and all below it. Instances stay instances, but for `opened`."""
        nested = self._instance(node, opened)
        if nested is not None:
            return nested
        data = self.alone(node)
        for key, members in () if node.is_component else zip(LISTS, (node.components, node.children), strict=True):
            if members or "__version" in data:
                put(data, key, [self.saved(member) for member in members], is_component=False)
            else:
                del data[key]
        return data

    def alone(self, node: Node) -> Data:
        """A node's saved form, with nothing below it."""
        node.require_understood()
        own = {key: value for key, value in node.data.items() if node.is_component or key not in NOT_INHERITED}
        data: Data = remapped(self.within(own), self.ids)
        put(data, "__guid", self.ids.get(node.id, node.id), is_component=node.is_component)
        for key in () if node.is_component else LISTS:
            put(data, key, [], is_component=False)
        return data

    def within(self, value: Json) -> Json:
        if not self.ids:
            return value
        value, count = without_links(value, self._leads_out)
        self.references_left_out += count
        return value

    def _leads_out(self, link: Json) -> bool:
        target = self.tree.linked(link)
        return target is not None and target.id not in self.ids

    def _instance(self, node: Node, opened: Instance | None) -> Data | None:
        """A node saved as an instance, or None if it is to be plain."""
        node.require_understood()
        if node.prefab is None or (self.opens_all and node.gap is None):
            return None
        if node.instance is not None and node.is_instance_root and node.instance is not opened:
            return copy_instance(self.within(node.instance.saved), self.ids)
        if node.instance is opened:
            return None
        if node.gap is not None:
            raise InvalidArgument(f"What {node.label} holds is not known, so it cannot be saved anew. {node.gap}")
        twins = {part: twin for part in node.subtree() if (twin := _in_nested_prefab(part, node))}
        reference = prefab_reference(self.assets, self.tree, self.assets.reference(node.prefab) or node.prefab)
        data = self.patched(node, twins, reference)
        return copy_instance(self.within(data), self.ids)

    def patched(self, root: Node, twins: Mapping[Node, Node], reference: Json) -> Data:
        """An instance, in the tree's ids, that shows what `root` does. `twins` are its nodes' in the prefab."""
        inside = Saver(self.tree, self.assets, self.version)
        prefab_ids = {node.id: twin.id for node, twin in twins.items()}
        layout = {node.id: place for node, place in patches.places(twins[root], lambda node: node.id, lambda _: False)}

        def is_whole(node: Node) -> bool:
            return node not in twins and node.prefab is not None

        placed = list(patches.places(root, lambda node: prefab_ids.get(node.id, node.id), is_whole))
        kept = {twins[node].id: place for node, place in placed if node in twins}
        prefab = self.assets.resolve(self.assets.named_by(reference) or "") or ""
        shown = {twin.id: node.id for node, twin in twins.items()}
        return instance_data(
            root.id,
            self.version,
            reference,
            {each.id: shown.get(each.id) or new_id() for each in twins[root].subtree() if Instance.can_name(each)},
            AddedObjects=[
                patches.added_entry(
                    node.id, place, inside.saved(node) if is_whole(node) else remapped(inside.alone(node), prefab_ids)
                )
                for node, place in placed
                if node not in twins
            ],
            RemovedObjects=[
                {"Id": patches.identifier(id, place.is_component)} for id, place in layout.items() if id not in kept
            ],
            PropertyOverrides=[
                {"Target": patches.identifier(twin.id, twin.is_component), "Property": key, "Value": value}
                for node, twin in twins.items()
                for key, value in remapped(properties_of(node), prefab_ids).items()
                if (twin.is_component and key not in twin.data)
                or not same(value, rooted(value_of(twin, key), prefab, twins[root].id))
            ],
            MovedObjects=[patches.moved_entry(id, place) for id, place in kept.items() if place != layout[id]],
        )


def _in_nested_prefab(part: Node, root: Node) -> Node | None:
    """What a node is in the prefab of an instance that `root` inherits."""
    while part.source is not None and root.source is not None and part.instance is root.instance:
        if root.is_instance_root:
            return part.source
        part, root = part.source, root.source
    return None
