"""Objects and components as a scene shows them, held apart from any file so that they can be planted in one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import NamedTuple

from scenewright.engines.unity.documents.data import Flow, Raw, reference
from scenewright.engines.unity.documents.document import GAME_OBJECT, PREFAB_INSTANCE, Document, file_id_of, local_id
from scenewright.engines.unity.edits.placement import unseen_parent
from scenewright.engines.unity.hierarchy.instance import REMOVED_COMPONENTS, REMOVED_OBJECTS, Instance
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.project.expanded_file import ExpandedFile
from scenewright.engines.unity.scripts import ObjectClass
from scenewright.engines.unity.values.arrays import pack, settled
from scenewright.engines.unity.values.links import Key, Link, map_references, nested_address
from scenewright.errors import InvalidArgument, listing

OWNERSHIP = ("m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabParentObject", "m_PrefabInternal")
STRUCTURE = {
    *OWNERSHIP,
    *("serializedVersion", "m_ObjectHideFlags", "m_PrefabAsset"),
    *("m_GameObject", "m_Component", "m_Father", "m_Children", "m_RootOrder"),
}
"""The keys that only say where an object is, or what it comes from."""


class InstanceLayer(NamedTuple):
    """One of the instances, each inside the last, through which the scene has an object."""

    view: View
    instance: Instance
    address: int


@dataclass
class Plain:
    """What will have a document of its own."""

    origin: Document
    known: ObjectClass
    body: dict[str, Raw]
    number: int
    """The id by which other files know it."""


@dataclass
class Nested:
    """What stays an instance, with the overrides of the instances around it merged into its own."""

    layers: list[InstanceLayer]
    """Those of its root, down to the instance that stays."""
    members: dict[Key, int] = field(default_factory=dict)
    """Their addresses in its source, the root first."""
    own: dict[tuple[int, str], Raw] = field(default_factory=dict)
    outer: dict[tuple[int, str], Raw] = field(default_factory=dict)
    """By target and propertyPath: text or a reference."""
    bodies: dict[Key, dict[str, Raw]] = field(default_factory=dict)
    """Of the members that several layers override, as they are shown: one layer may not load as they do in turn."""
    removed: dict[int, str] = field(default_factory=dict)
    """By address, the list that it is in."""

    @property
    def instance(self) -> Instance:
        return self.layers[-1].instance

    @property
    def number(self) -> int:
        """The id that would give its members the addresses that they have now."""
        return reduce(nested_address, (layer.instance.id for layer in self.layers))


def members_of(view: View, top: Key) -> list[Key]:
    """A component; or an object with all below it, each followed by its components."""
    if view.owner(top) != top:
        return [top]
    return [each for key in view.walk(top) for each in (key, *view.components(key))]


def _refuse_unseen_holder(view: View, key: Key, scene: ExpandedFile, shown: Key) -> None:
    """Refuse what a file added to an unseen part: it shows on its instance's root, where planting would move it.

    `key` is its key in that file's view, and `shown` the one in the scene.
    """
    is_component = view.is_stray(key)
    if holder := view.key_of(view.origin(key).link("m_GameObject")) if is_component else unseen_parent(view, key):
        source = view.inside(holder)[0].source
        what = f"A {scene.class_of(shown).name}" if is_component else f"'{view.text(key, 'm_Name')}'"
        remedy = "remove it with remove_component" if is_component else "give it another parent with move_game_object"
        raise InvalidArgument(
            f"{what} was added to a part of {source.path} that cannot be found, and would lose that parent. "
            f"{source.gap or 'The part is gone, or lies in a file that cannot be read.'} "
            f"Restore that first, or {remedy} in {view.file.path}."
        )


class Cutting:
    """An instance whose root is in it stays an instance, unless `opens` says otherwise. The rest becomes plain."""

    def __init__(
        self,
        scene: ExpandedFile,
        tops: Sequence[Key],
        opens: Callable[[list[InstanceLayer]], bool] = lambda layers: False,
    ) -> None:
        self._scene = scene
        view = scene.view
        self.tops = tops
        self.members = dict.fromkeys(each for top in tops for each in members_of(view, top) if not view.is_stray(each))
        self.plain: dict[Key, Plain] = {}
        self.nested: dict[tuple[int, ...], Nested] = {}
        self.holders: dict[Key, Key | None] = {}
        """Each object's parent and each component's owner."""
        self.children: dict[Key | None, list[Key]] = {}
        self.components: dict[Key | None, list[Key]] = {}
        """Both by holder, and whole, even where the holder is not in the cutting."""
        for key in self.members:
            self._note_place(view, key)
            self._take(key, opens)
        for nested in self.nested.values():
            self._refuse_unseen(nested)
            self._note_own_changes(nested)
        for key in self.members:
            _refuse_unseen_holder(view, key, scene, key)

    def _note_place(self, view: View, key: Key) -> None:
        owner = view.owner(key)
        holder = self.holders[key] = view.parent(key) if owner == key else owner
        if owner == key and holder not in self.children:
            self.children[holder] = list(view.children(holder))
        elif owner != key and owner not in self.components:
            self.components[owner] = [each for each in view.components(owner) if not view.is_stray(each)]

    def _take(self, key: Key, opens: Callable[[list[InstanceLayer]], bool]) -> None:
        layers: list[InstanceLayer] = []
        for layer in layers_of(self._scene.view, key):
            layers.append(layer)
            path = tuple(each.instance.id for each in layers)
            if layer.address == layer.instance.source.root and not opens(layers):
                self.nested[path] = Nested(layers)
            if nested := self.nested.get(path):
                nested.members[key] = layer.address
                for depth in reversed(range(len(layers) - 1)):
                    for name, value in _overrides(layers[: depth + 1], layers[depth].address):
                        nested.outer[layer.address, name] = value
                if sum(each.address in each.instance.overrides for each in layers) > 1:
                    nested.bodies[key] = self._scene.view.body(key)
                return
            source = layer.instance.source
            _refuse_unseen_holder(source.view, source.key(layer.address), self._scene, key)
        view = self._scene.view
        self.plain[key] = Plain(view.origin(key), self._scene.class_of(key), self._body(key, layers), view.address(key))

    def _body(self, key: Key, layers: list[InstanceLayer]) -> dict[str, Raw]:
        view = self._scene.view
        body = self._loaded(key, layers)
        # Before 2018.3 a prefab hid its inner objects, and each named the asset.
        if "m_PrefabInternal" in body and layers:
            body["m_ObjectHideFlags"] = "0"
        body.update((name, reference()) for name in OWNERSHIP if name in body)
        return {name: pack(map_references(raw, partial(embedded_reference, view))) for name, raw in body.items()}

    def _loaded(self, key: Key, layers: list[InstanceLayer]) -> dict[str, Raw]:
        """An object's fields, with the overrides of its hex arrays worked in."""
        view, known = self._scene.view, self._scene.class_of(key)
        overridden = [each for each in layers if each.address in each.instance.overrides]
        if not overridden:
            return view.body(key)
        fates = (each.view.loading((each.instance.id, each.address)).fates for each in overridden)
        if unsaved := [fate.path for each in fates for fate in each.values() if fate.is_unsaved and fate.is_applied]:
            self._scene.project.warn(
                f"The prefab does not save {listing(unsaved, 5)} of {known.name}, and no source that is here declares "
                "it. The override keeps its name, which Unity ignores unless the class has such a field."
            )
        return settled(view.body(key), view.schema(key))

    def _note_own_changes(self, nested: Nested) -> None:
        instance, shown = nested.instance, set(nested.members.values())
        for target in instance.overrides:
            nested.own.update(((target, name), value) for name, value in _overrides(nested.layers, target))
        for name in (REMOVED_COMPONENTS, REMOVED_OBJECTS):
            nested.removed.update((file_id_of(gone), name) for gone in instance.listed(name))
        source = instance.source
        for address in nested.members.values():
            if source.origin(address).class_id == GAME_OBJECT:
                for name, held in ((REMOVED_COMPONENTS, source.components), (REMOVED_OBJECTS, source.children)):
                    nested.removed.update((each, name) for each in held(address) if each not in shown)

    def _refuse_unseen(self, nested: Nested) -> None:
        """What a file says about parts that cannot be seen could not be carried over."""
        gap = next(filter(None, map(self._scene.source_gap, nested.members)), None)
        for view, instance, _address in nested.layers if gap else ():
            targets = () if instance is nested.instance else (*instance.overrides, *instance.removed)
            stand_ins = view.stand_ins_of([instance.id]).values()
            if not all(map(instance.source.has, targets)) or not all(map(view.exists, stand_ins)):
                name = self._scene.view.text(next(iter(nested.members)), "m_Name")
                raise InvalidArgument(
                    f"{view.file.path} refers to parts of '{name}' that cannot be seen, and those links would be "
                    f"lost. {gap} Restore that first, or do this in Unity."
                )


def embedded_reference(view: View, link: Raw) -> Raw:
    """A mesh or material that is saved inside a prefab stays there, so a Link to it becomes a reference to the file."""
    if isinstance(link, Link) and isinstance(link.key, tuple) and view.exists(link.key):
        origin = view.origin(link.key)
        if origin.class_id not in (GAME_OBJECT, PREFAB_INSTANCE) and not origin.link("m_GameObject"):
            return view.inside(link.key)[0].reference_to(link.key[1])
    return link


def layers_of(view: View, key: Key) -> Iterator[InstanceLayer]:
    while isinstance(key, tuple):
        instance, address = view.inside(key)
        yield InstanceLayer(view, instance, address)
        view, key = instance.source.view, instance.source.key(address)


def _overrides(layers: list[InstanceLayer], target: int) -> Iterator[tuple[str, Raw]]:
    """The innermost layer's overrides of a target, with its local references as the scene's Links."""
    view, instance, _address = layers[-1]
    for path in instance.overrides.get(target, ()):
        override = instance.override(target, path)
        assert override is not None
        if file_id := local_id(override.reference):
            key = view.key_of(file_id)
            for outer in reversed(layers[:-1]):
                key = (outer.instance.id, outer.instance.source.address(key))
            yield path, Link(key)
        else:
            yield path, Flow(override.reference) if file_id_of(override.reference) else override.value
