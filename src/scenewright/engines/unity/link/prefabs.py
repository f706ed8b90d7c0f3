"""The `Prefabs` protocol on the scenes that a linked editor has open, which falls back on the files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import final

from scenewright.engines.unity.abilities.prefabs.ability import UnityPrefabs
from scenewright.engines.unity.documents.data import clone
from scenewright.engines.unity.edits.cutting import STRUCTURE
from scenewright.engines.unity.edits.instancing import PLACEMENT, refuse_inside_itself
from scenewright.engines.unity.hierarchy.ids import height, public_id
from scenewright.engines.unity.hierarchy.source import Source
from scenewright.engines.unity.link import applying
from scenewright.engines.unity.link.scene import LiveScene
from scenewright.engines.unity.scripts import full_name
from scenewright.engines.unity.values.links import Key
from scenewright.engines.unity.values.overrides import field_of
from scenewright.errors import InvalidArgument, NotFound
from scenewright.scene.abilities.prefabs import Carried, Differences, NewIds, Override, OverrideKind, Saved
from scenewright.scene.prefab_instance import key_of


@final
class LivePrefabs(UnityPrefabs):
    def instantiate(self, scene: str, prefab: str, parent: str | None) -> str:
        if not (live := self._live(scene)):
            return super().instantiate(scene, prefab, parent)
        source, above = self._source(prefab)[1], live.parent_key(parent)
        refuse_inside_itself(live.path, source)
        live.check_depth(above, height(source.view, None))
        return live.made("instantiate", prefab=source.path, parent=above)

    def create(self, scene: str, id: str, path: str, *, connect: bool) -> Saved:
        live = self._live(scene)
        if live and connect:
            return self._connect(live, id, path)
        if live and live.link.is_unsaved(live.path):
            raise InvalidArgument(f"A prefab is cut from the saved file, and {scene} is not saved. Call save_scene.")
        return super().create(scene, id, path, connect=connect)

    def _connect(self, live: LiveScene, id: str, wanted: str) -> Saved:
        view, key, link = live.view, live.key(id), live.link
        name = view.text(key, "m_Name")
        if view.document(key).instance not in (0, key) or (view.file.is_prefab and view.parent(key) is None):
            raise InvalidArgument(
                f"'{name}' is a prefab's root or a part of an instance, so it cannot become an instance. Pass "
                "connect: false to save only a copy."
            )
        if link.player.state != "stopped":
            raise InvalidArgument("No prefab can be made while Unity is playing. Call play_stop first.")
        path, before = self._free_path(wanted, name), {each: live.ids.of(each) for each in view.members(key)}
        loose = sum(each not in before for part in before for each in applying.links_in(view.document(part).body))
        live.note("createPrefab", key, prefabPath=path)
        link.group.written += [path, f"{path}.meta"]
        if link.group.is_dry_run:
            return Saved(path, {}, loose)
        live.restructure("connect", object=key, path=path)
        link.see_written_files()
        self._project.warn(f"Unity wrote {path}. As with its own Undo, undo frees the object and leaves that file.")
        return Saved(path, self._ids_after(live, before), loose)

    def _ids_after(self, live: LiveScene, before: Mapping[Key, str]) -> NewIds:
        after = self._engine.scene(live.path)
        new = {old: after.ids.of(key) for key, old in before.items() if after.view.exists(key)}
        return {old: id for old, id in new.items() if old != id}

    def root_above(self, scene: str, id: str) -> str | None:
        if not (live := self._live(scene)):
            return super().root_above(scene, id)
        view = live.view
        roots = (view.document(key).instance for key in view.lineage(view.owner(live.key(id))))
        return next((live.ids.of(root) for root in roots if view.exists(root)), None)

    def differences(self, scene: str, root: str) -> Differences:
        if not (live := self._live(scene)):
            return super().differences(scene, root)
        view, top = live.view, live.key(root)
        guid, source = self._source(view.facts[top].prefab or "")
        found: list[Override] = []
        for key in view.members(top):
            document, is_object = view.document(key), key in view.placed
            holder = view.parent(key) if is_object else view.owner(key)
            if document.instance == top:
                found += _properties(live, key, guid, source)
            elif holder is not None and view.document(holder).instance == top:
                name = view.text(key, "m_Name") if is_object else live.class_of(key).name
                kind: OverrideKind = "addedObject" if is_object else "addedComponent"
                found.append(Override(kind, live.ids.of(key), live.ids.of(view.owner(key)), name))
        saved_root = view.document(top).saved_key
        for owner, part in live.link.connection.ask("removed", object=top):
            if source.has(address := part["fileID"]):
                id = public_id(live.ids.file_identity, (saved_root[0] if isinstance(saved_root, tuple) else 0, address))
                known = self._project.scripts.class_of(source.origin(address))
                is_object = known.name == "GameObject"
                name = str(source.get(address, "m_Name")) if is_object else known.name
                kind = "removedObject" if is_object else "removedComponent"
                found.append(Override(kind, id, live.ids.of(owner), name, where=tuple(part.items())))
        return Differences(
            source.path, [each for each in found if key_of(each) not in live.link.group.as_if_applied], 0
        )

    def apply(self, scene: str, root: str, overrides: Sequence[Override], *, force: bool) -> NewIds:
        if not (live := self._live(scene)):
            return super().apply(scene, root, overrides, force=force)
        top, group = live.key(root), live.link.group
        source = self._source(live.view.facts[top].prefab or "")[1]
        others = [each for each in self.differences(scene, root).overrides if each not in overrides]
        before = {key: live.ids.of(key) for key in live.view.members(top)}
        applied = applying.apply(live, top, source, overrides, others, force)
        group.written += [source.path] if applied else []
        if group.is_dry_run:  # Unity would write the prefab at once.
            group.as_if_applied.update(map(key_of, applied))
            return {}
        live.link.see_written_files()
        return self._ids_after(live, before)

    def revert(self, scene: str, root: str, overrides: Sequence[Override], *, force: bool) -> None:
        if not (live := self._live(scene)):
            return super().revert(scene, root, overrides, force=force)
        # What comes back may not be allowed beside what was added in its place.
        for each in sorted(overrides, key=lambda each: each.kind.startswith("removed")):
            if each.kind == "addedObject":
                live.delete(each.id, force=force)
            elif each.kind == "addedComponent":
                live.remove_component(each.id, force=force)
            elif each.kind == "property":
                live.note("revert", live.key(each.id), property=each.property)
                # An item makes no sense without its list's length.
                paths = list(dict.fromkeys(path.partition(".Array.")[0] for path in each.parts))
                live.restructure("revert", object=live.key(each.id), paths=paths)
            else:
                live.note("restore", live.key(each.object), name=each.name)
                live.restructure("restore", object=live.key(each.object), part=dict(each.where))
        return live.link.look_again()

    def unpack(self, scene: str, root: str, *, completely: bool) -> NewIds:
        if not (live := self._live(scene)):
            return super().unpack(scene, root, completely=completely)
        top = live.key(root)
        before = {key: live.ids.of(key) for key in live.view.members(top)}
        live.note("unpack", top)
        live.restructure("unpack", object=top, completely=completely)
        live.link.look_again()
        return self._ids_after(live, before)

    def carry_over(self, scene: str, overrides: Sequence[Override], heirs: NewIds) -> Carried:
        if not (live := self._live(scene)):
            return super().carry_over(scene, overrides, heirs)
        added = [each.id for each in overrides if each.kind.startswith("added")]
        own = {*added, *(live.ids.of(key) for id in added for key in _members(live, live.key(id)))}
        found = {old: new for old, new in heirs.items() if old not in own}
        left = []
        for each in sorted(overrides, key=lambda each: not each.kind.startswith("removed")):
            try:
                is_carried = _carry(live, each, found)
            except (InvalidArgument, NotFound):
                is_carried = False
            left += [] if is_carried else [each]
        return Carried(found, left)

    def hand_over(self, scene: str, heirs: NewIds) -> None:
        if not (live := self._live(scene)):
            return super().hand_over(scene, heirs)
        keys = {live.key(old): live.key(new) for old, new in heirs.items()}
        with live.editing():
            self._take_transform(live.view, keys)
        live.redirect(keys)
        return None

    def _live(self, path: str) -> LiveScene | None:
        scene = self._engine.scene(path)
        return scene if isinstance(scene, LiveScene) else None


def _members(scene: LiveScene, key: Key) -> Iterable[Key]:
    return scene.view.members(key) if key in scene.view.placed else ()


def _carry(scene: LiveScene, override: Override, heirs: dict[str, str]) -> bool:
    """Make one override on the new instance, through the editor. Returns whether it has a place there."""
    id, kind = override.id, override.kind
    holder = heirs.get(
        id if kind == "property" else scene.parent(id) or "" if kind == "addedObject" else override.object
    )
    if holder is None:
        return False
    if kind == "property":
        scene.write(holder, override.property, scene.read(id, override.property).value)
    elif kind == "addedObject":
        scene.move(id, holder, keep_world=False)
    elif kind == "addedComponent":
        heirs[id] = scene.add_component(holder, full_name(scene.class_of(scene.key(id))))[-1]
        with scene.editing():
            body = {name: raw for name, raw in scene.view.origin(scene.key(id)).body.items() if name not in STRUCTURE}
            scene.view.file.change(scene.view.origin(scene.key(heirs[id]))).update(clone(body))
    elif kind == "removedObject":
        children = (each for each in scene.children(holder) if scene.object(each).name == override.name)
        for each in islice((each for each in children if each not in heirs.values()), 1):
            scene.delete(each, force=True)
    else:
        alike = (each.id for each in scene.components(holder) if each.type == override.name)
        for each in islice((each for each in alike if each not in heirs.values()), 1):
            scene.remove_component(each, force=True)
    return True


def _properties(scene: LiveScene, key: Key, guid: str, source: Source) -> Iterator[Override]:
    view = scene.view
    document = view.document(key)
    top = document.instance
    placement = {top: ("m_Name",), view.transform(top): PLACEMENT}.get(key, ())
    address = document.saved_key[1] if isinstance(document.saved_key, tuple) else 0
    opens = source.path.lower().endswith(".prefab") and source.has(address)
    by_field: dict[str, list[str]] = {}
    for path in document.overridden if document.body else ():
        by_field.setdefault(field_of(path), []).append(path)
    for field, paths in by_field.items():
        if field not in ("m_RootOrder", "m_LocalEulerAnglesHint"):
            yield Override(
                "property",
                scene.ids.of(key),
                scene.ids.of(view.owner(key)),
                scene.class_of(key).name,
                field,
                tuple(paths),
                field in placement,
                public_id(guid.lower(), source.key(address)) if opens else None,
            )
