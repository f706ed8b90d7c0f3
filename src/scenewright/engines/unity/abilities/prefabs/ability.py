"""The `Prefabs` protocol on a Unity project."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from scenewright.engines.common.prefab_paths import prefab_path, unused_path
from scenewright.engines.unity import catalogue
from scenewright.engines.unity.abilities.prefabs import applying, overriding
from scenewright.engines.unity.abilities.prefabs.adoption import adopt, ids_behind
from scenewright.engines.unity.abilities.prefabs.carrying import Carrying
from scenewright.engines.unity.documents.document import GAME_OBJECT, RECT_TRANSFORM
from scenewright.engines.unity.documents.writer import write_file
from scenewright.engines.unity.edits.cutting import Cutting, InstanceLayer, members_of
from scenewright.engines.unity.edits.instancing import instantiate
from scenewright.engines.unity.edits.planting import Planting
from scenewright.engines.unity.edits.relinking import Relinking
from scenewright.engines.unity.edits.storing import store
from scenewright.engines.unity.engine import UnityEngine
from scenewright.engines.unity.hierarchy.ids import height
from scenewright.engines.unity.hierarchy.instance import Instance
from scenewright.engines.unity.hierarchy.source import Source
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.index.meta import create_asset
from scenewright.engines.unity.scene import UnityScene
from scenewright.engines.unity.values.links import Key
from scenewright.errors import InvalidArgument, NotFound
from scenewright.scene.abilities.prefabs import Carried, Differences, NewIds, Override, Prefabs, PrefabVariants, Saved

_NESTS_PREFABS = (2018, 3, 0)
_LAYOUT = ("m_AnchorMin", "m_AnchorMax", "m_SizeDelta", "m_Pivot")


class UnityPrefabs(Prefabs, PrefabVariants):
    def __init__(self, engine: UnityEngine) -> None:
        self._engine = engine
        self._project = engine.project

    def instantiate(self, scene: str, prefab: str, parent: str | None) -> str:
        guid, source = self._source(prefab)
        opened = self._engine.scene(scene)
        above = opened.parent_key(parent)
        opened.check_depth(above, height(source.view, None))
        with opened.editing():
            return opened.added_copy(instantiate(opened, guid, source, above, None, opened.view.file.new_id()))

    def place_model(self, scene: str, model: str, parent: str | None) -> str:
        return self.instantiate(scene, model, parent)

    def create(self, scene: str, id: str, path: str, *, connect: bool) -> Saved:
        opened = self._engine.saved_scene(scene)
        view, key = opened.view, opened.key(id)
        name, parent = view.text(key, "m_Name"), view.parent(key)
        if connect and (key not in view.placed or (view.file.is_prefab and parent is None)):
            what = f"the root of {scene}" if key in view.placed else "part of a prefab instance"
            raise InvalidArgument(
                f"'{name}' is {what}, so it cannot become an instance. Pass connect: false to save only a copy."
            )
        cutting, instance_id = Cutting(opened, [key]), view.file.new_id()
        addresses = _addresses(opened, [key])
        prefab = self._empty_prefab(path, name)
        with prefab.editing():
            planting = Planting(prefab, cutting, lambda _key: None, ids_behind(opened, instance_id))
            store(prefab.view, planting.keys[key], "m_Name", name, PurePosixPath(prefab.path).stem)
        if not connect:
            return Saved(prefab.path, {}, len(planting.loose))
        guid, source = self._source(prefab.path)
        opened = self._engine.saved_scene(scene)
        view, index = opened.view, cutting.children[parent].index(key)
        with opened.editing():
            relinking = Relinking.uprooting(view, [key])
            root = instantiate(opened, guid, source, parent, index, instance_id)
            store(view, root, "m_Name", None, name)
            heirs = adopt(view, view.instances[instance_id], planting, relinking)
            opened.added(root)
        return Saved(prefab.path, self._new_ids(scene, heirs, addresses), len(planting.loose))

    def create_variant(self, prefab: str, path: str) -> str:
        guid, source = self._source(prefab)
        variant = self._empty_prefab(path, f"{PurePosixPath(prefab).stem} Variant")
        with variant.editing():
            root = instantiate(variant, guid, source, None, None, variant.view.file.new_id())
            store(variant.view, root, "m_Name", None, PurePosixPath(variant.path).stem)
        return variant.path

    def root_above(self, scene: str, id: str) -> str | None:
        opened = self._engine.scene(scene)
        view = opened.view
        inside = next((key for key in view.lineage(view.owner(opened.key(id))) if isinstance(key, tuple)), None)
        return None if inside is None else opened.ids.of(view.root_of(view.inside(inside)[0]))

    def differences(self, scene: str, root: str) -> Differences:
        return overriding.differences(*self._instance(scene, root))

    def apply(self, scene: str, root: str, overrides: Sequence[Override], *, force: bool) -> NewIds:
        opened, instance = self._instance(scene, root)
        addresses = _addresses(opened, [each.where for each in overrides if each.kind.startswith("added")])
        return self._new_ids(scene, applying.apply(self._engine, opened, instance, overrides, force), addresses)

    def revert(self, scene: str, root: str, overrides: Sequence[Override], *, force: bool) -> None:
        opened, instance = self._instance(scene, root)
        # Not `editing`: the view does not follow what comes back, so it has to be built again.
        self._project.edit(scene)
        overriding.revert(opened, instance, overrides, force)

    def unpack(self, scene: str, root: str, *, completely: bool) -> NewIds:
        opened, instance = self._instance(scene, root)
        view, key = opened.view, opened.key(root)
        if instance.source.gap:
            raise InvalidArgument(f"'{view.text(key, 'm_Name')}' cannot be unpacked. {instance.source.gap}")

        def opens(layers: list[InstanceLayer]) -> bool:
            return not layers[-1].instance.source.gap if completely else layers[-1].instance is instance

        def wanted_id(number: int, is_own: bool) -> int | None:
            return number if is_own or view.file.is_prefab else None

        cutting, addresses = Cutting(opened, [key], opens), _addresses(opened, [key])
        with opened.editing():
            relinking = Relinking.uprooting(view, [key])
            heirs = Planting(opened, cutting, lambda same: same, wanted_id).keys
            relinking.finish(view, heirs)
            opened.added(heirs[key])
        return self._new_ids(scene, heirs, addresses)

    def carry_over(self, scene: str, overrides: Sequence[Override], heirs: NewIds) -> Carried:
        opened = self._engine.scene(scene)
        carrying = Carrying(opened, overrides, {opened.key(old): opened.key(new) for old, new in heirs.items()})
        return Carried({opened.ids.of(old): opened.ids.of(new) for old, new in carrying.heirs.items()}, carrying.left)

    def hand_over(self, scene: str, heirs: NewIds) -> None:
        opened = self._engine.scene(scene)
        view, keys = opened.view, {opened.key(old): opened.key(new) for old, new in heirs.items()}
        with opened.editing():
            self._take_transform(view, keys)
            Relinking(view, keys).finish(view, keys)

    @staticmethod
    def _take_transform(view: View, heirs: dict[Key, Key]) -> None:
        """Make the first heir's transform an heir too, even if it is of another class."""
        old, new = map(view.transform, next(iter(heirs.items())))
        if old is not None and new is not None:
            heirs[old] = new
            if view.origin(old).class_id == view.origin(new).class_id == RECT_TRANSFORM:
                for field in _LAYOUT:
                    store(view, new, field, view.get(new, field), view.get(old, field))

    def _instance(self, scene: str, root: str) -> tuple[UnityScene, Instance]:
        opened = self._engine.scene(scene)
        return opened, opened.view.inside(opened.key(root))[0]

    def _source(self, given: str) -> tuple[str, Source]:
        self._check_version()
        try:
            path = self._project.index.find(given)
        except NotFound as error:
            raise NotFound(f"Prefab not found at '{given}'. {error}") from None
        if self._project.contents.type_of(path) not in ("Prefab", "Model"):
            raise InvalidArgument(f"{path} is no prefab or model. asset_search finds those.")
        guid = self._project.index.guid_of(path)
        if guid is None:
            raise InvalidArgument(f"{path} has no .meta file, so nothing can refer to it. Unity makes one on import.")
        source = self._project.sources.get(guid)
        if not isinstance(source, Source) or source.gap:
            reason = source.gap if isinstance(source, Source) else source.reason
            raise InvalidArgument(f"No instance of {path} can be made. {reason}")
        if source.path != path:
            raise InvalidArgument(f"{path} has the same guid as {source.path}. Delete the .meta file of the copy.")
        return guid, source

    def _check_version(self) -> None:
        settings = self._project.settings
        if settings.version < _NESTS_PREFABS:
            raise InvalidArgument(
                f"Prefabs can be written for Unity 2018.3 and later, and this project is {settings.editor_version}."
            )

    def _free_path(self, given: str, name: str) -> str:
        self._check_version()
        project = self._project
        wanted = prefab_path(project.files, given, name)
        if not wanted.startswith(("Assets/", "Packages/")):
            raise InvalidArgument(f"A prefab must be under Assets/, such as Assets/{PurePosixPath(wanted).name}.")
        path = unused_path(project.files, wanted, " ", given)
        if path != wanted:
            project.warn(f"{wanted} is taken, so the prefab is {path}.")
        return path

    def _empty_prefab(self, given: str, name: str) -> UnityScene:
        project, path = self._project, self._free_path(given, name)
        # A file with no object cannot be opened, so it starts with one.
        seed = (GAME_OBJECT, 1, "GameObject", catalogue.required("GameObject").template(project.settings.version))
        create_asset(project.files, path, write_file([seed], project.settings.style), "PrefabImporter")
        project.edit(path).remove([1])
        return self._engine.scene(path)

    def _new_ids(self, scene: str, heirs: Mapping[Key, Key], addresses: Mapping[Key, int]) -> NewIds:
        opened = self._engine.scene(scene)
        if lost := sum(opened.view.address(heirs[old]) != addresses[old] for old in addresses.keys() & heirs):
            self._project.warn(
                f"{lost} objects or components in {scene} could not keep the ids by which other files know them, "
                "so overrides of them and references to them there may be lost. undo takes this back."
            )
        return {opened.ids.of(old): opened.ids.of(new) for old, new in heirs.items() if old != new}


def _addresses(scene: UnityScene, tops: Sequence[Key]) -> dict[Key, int]:
    """How other files know these objects and all below them."""
    view = scene.view
    return {key: view.address(key) for top in tops if view.file.is_prefab for key in members_of(view, top)}
