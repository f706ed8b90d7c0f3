"""Handles on a project's assets."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import field, replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from scenewright.errors import InvalidArgument, NotFound, ToolError
from scenewright.frozen import frozen
from scenewright.regexes import regex
from scenewright.scene.conversion import to_json, to_python
from scenewright.scene.folding import refuse_folded
from scenewright.scene.masked_fields import placed, refuse_masks, write_unmasked
from scenewright.scene.properties import plain_name
from scenewright.scene.protocols import Engine
from scenewright.scene.records import AssetInfo, Change, Field, ListEdit, ListOperation
from scenewright.store.operations import operation
from scenewright.values import Json
from scenewright.values.secret_names import is_settings_file

if TYPE_CHECKING:
    from scenewright.scene.abilities.assets import AssetLibrary, AssetProperties, Moved, Reference, SubAsset
    from scenewright.scene.abilities.graph import ReferenceGraph, Uses

_MISSING_OWNER = regex(r"(.*\.[A-Za-z]+)#[^.]*$")
_FORCED_DELETE = (
    "to delete it anyway and leave them with missing references. Force also sends any code, links or very large files "
    "in it to the system's trash, from where undo cannot bring them back."
)


@frozen
class Asset:
    """A file or folder of the project. Assign it to a property to refer to it; index it to reach its own."""

    path: str
    """As it is spelt on disk."""
    type: str
    guid: str | None = None
    part: str | None = None
    """The sub-asset that it stands for, if it was asked for as `path#name`."""
    _as_read: Json = field(default=None, repr=False, compare=False)
    """The reference that it was read from, which may point at one part of the file, such as a sprite in a sheet."""
    _owner: "Assets | None" = field(default=None, repr=False, compare=False)

    __iter__ = None  # Or Python would count through __getitem__.

    @property
    def name(self) -> str:
        """The file's name without its extension."""
        return PurePosixPath(self.path).name if self.type == "Folder" else PurePosixPath(self.path).stem

    def reference(self) -> Json:
        """What a property is given in order to point at this asset."""
        return self._as_read or {"path": self.path if self.part is None else f"{self.path}#{self.part}"}

    def __getitem__(self, property: str) -> Any:
        """A saved value or, of an imported file, an import setting. Values are as a component's."""
        return to_python(self.field(property), self.field, self._assets._referred_to)

    def __setitem__(self, property: str, value: Any) -> None:
        self.set(property, value)

    def __contains__(self, property: str) -> bool:
        properties = self._properties()
        try:
            properties.read(property)
        except (NotFound, InvalidArgument):
            return False
        return True

    def field(self, property: str) -> Field:
        read = self._properties().read
        return placed(read(property), read, is_settings_file(self.path))

    def fields(self) -> list[Field]:
        in_settings = is_settings_file(self.path)
        return [replace(each, in_settings=in_settings) for each in self._properties().fields() if not each.hidden]

    @operation
    def set(self, property: str, value: Any, *, value_type: str | None = None) -> Change:
        """Set a property, like `self[property] = value`. `value_type` settles a type that the file does not show."""
        if value_type is None and isinstance(value, Asset):
            value_type = "reference"
        saved, given = self._properties(), self._assets._json(value, property)
        return write_unmasked(
            property,
            given,
            saved.read,
            lambda whole: saved.write(property, whole, value_type),
            is_settings_file(self.path),
        )

    @operation
    def update(self, properties: Mapping[str, Any], value_types: Mapping[str, str] | None = None) -> dict[str, Change]:
        """Set several properties. A shader or texture type goes first, since it changes the others."""
        types = value_types or {}
        if stray := types.keys() - properties.keys():
            raise InvalidArgument(f"valueTypes names {', '.join(sorted(stray))}, which properties does not.")
        names = sorted(properties, key=lambda name: plain_name(name) not in ("shader", "texturetype"))
        # In a whole read that is written back, what was left alone must not undo what a change brings with it.
        read = {each.name: each for each in self.fields()} if len(names) > 1 else {}
        kept = {
            name: each
            for name, each in read.items()
            if name in properties and properties[name] in (each.value, each.shown)
        }
        kept = kept if read.keys() <= properties.keys() else {}
        return {
            name: Change(kept[name], self.field(name))
            if name in kept
            else self.set(name, properties[name], value_type=types.get(name))
            for name in names
        }

    @operation
    def edit_list(
        self,
        property: str,
        operation: ListOperation,
        index: int | None = None,
        values: Iterable[Any] = (),
        *,
        to: int | None = None,
        count: int = 1,
        value_type: str | None = None,
    ) -> Change:
        """Change a list property, as a component's `edit_list` does."""
        items = self._assets._json(values, property)
        refuse_masks(items, property)
        change = self._properties().edit_list(property, ListEdit(operation, index, items, to, count, value_type))
        old, new = (replace(each, in_settings=is_settings_file(self.path)) for each in (change.old, change.new))
        return replace(change, old=old, new=new)

    def sub_assets(self) -> "list[SubAsset]":
        return list(self._assets.raw.sub_assets(self.path))

    def dependencies(self, *, recursive: bool = False) -> "list[Asset]":
        """The assets that it refers to, by path."""
        found, _ = trace(self._assets.graph, self.path, recursive=recursive)
        return [self._assets._handle(each) for each in found]

    def uses(self) -> "Uses":
        """Whether anything uses it: its `answer` is "yes", "no" or "unknown"."""
        graph = self._assets.graph
        return graph.uses(graph.names(self.path)).outside(self.path)

    def references(self) -> "list[Reference]":
        """Where the data of other files refers to it. `uses` also has code, and the files that could not be read."""
        return list(self._assets.graph.references(self.path, self.part, self.uses().users))

    @operation
    def copy(self, new_path: str) -> "Asset":
        """The copy has an identity of its own."""
        return self._assets.get(self._assets.raw.copy(self._whole(), new_path))

    @operation
    def move(self, new_path: str) -> "Moved":
        """Move or rename it, keeping references to it whole. This handle still has the old path."""
        graph, path = self._assets.graph, self._whole()
        names = graph.names(path)
        moved = self._assets.raw.move(path, new_path)
        left = graph.uses(names - graph.names(moved.path))
        unjudged = {(each.path, each.line): each for each in (*moved.unjudged, *left.outside(moved.path).unjudged)}
        return replace(moved, named_in_code=left.code, broken=left.users, unjudged=list(unjudged.values()))

    @operation
    def delete(self, *, force: bool = False) -> list[str]:
        """Refused if anything uses it or might, unless forced. Returns the files whose data refers to it."""
        from scenewright.scene.asset_uses import refuse_in_use  # Scene tools never need it.

        path, uses = self._assets.get(self.path).path, self.uses_at_stake()
        if not force and self.part is None:
            refuse_in_use(path, uses, _FORCED_DELETE)
        elif not force:
            refuse_in_use(f"{path}#{self.part}", uses, "to delete it anyway and leave them with missing references.")
        if self.part is None:
            self._assets.raw.delete(path, force=force)
        else:
            self._assets.raw.delete_part(path, self.part, force=force)
        return list(uses.users)

    def uses_at_stake(self) -> "Uses":
        """What deleting it would break. Of a sub-asset, the uses of it and of the parts that it owns."""
        if self.part is None:
            return self.uses()
        parts, uses, graph = self._assets.raw.going_with(self.path, self.part), self.uses(), self._assets.graph
        users = {each.path for part in parts for each in graph.references(self.path, part, uses.users)}
        # Code that names or may load the file says nothing of its parts.
        return replace(uses, users=sorted(users), code=(), unjudged=[each for each in uses.unjudged if not each.line])

    @operation
    def move_part(self, new_path: str) -> "Asset":
        """Rename a sub-asset, or give it to another owner in its file. `new_path` is its whole new `path#part`."""
        target = self._assets.get(new_path) if "#" in new_path else self
        if self.part is None or target is self or target.part is None or target.path != self.path:
            raise InvalidArgument(f"A sub-asset stays in its file. Give its new place as {self.path}#Owner/Name.")
        return replace(self, part=self._assets.raw.move_part(self.path, self.part, target.part))

    @property
    def _assets(self) -> "Assets":
        if self._owner is None:
            raise InvalidArgument(f"This Asset belongs to no project. Use editor.assets.get({self.path!r}).")
        return self._owner

    def _properties(self) -> "AssetProperties":
        return self._assets.raw.properties(self.path, self.part)

    def _whole(self) -> str:
        if self.part is not None:
            raise InvalidArgument(f"'{self.part}' is only a part of {self.path}. Pass the file's path alone.")
        return self._assets.get(self.path).path


class Assets:
    """Every asset of the project: `editor.assets`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @property
    def raw(self) -> "AssetLibrary":
        """The engine's own interface."""
        from scenewright.scene.abilities.assets import AssetLibrary  # Scene tools never need it.

        library = self._engine.ability(AssetLibrary)
        assert library is not None
        return library

    @property
    def graph(self) -> "ReferenceGraph":
        """Which files use which assets."""
        from scenewright.scene.abilities.graph import ReferenceGraph  # Scene tools never need it.

        graph = self._engine.ability(ReferenceGraph)
        assert graph is not None
        return graph

    def get(self, path: str) -> Asset:
        """The asset at a path, in any letter case, or `path#subAsset`. Raises NotFound if there is none."""
        if inside := self._split(path):
            return replace(self.get(inside[0]), part=inside[1])
        return self._handle(self._engine.asset(path))

    def _split(self, path: str) -> tuple[str, str] | None:
        """An asset's path and the name of a part of it. A `#` may also be in a file's name, or in a sprite's."""
        for place in (at for at, character in enumerate(path) if character == "#"):
            if PurePosixPath(path[:place]).suffix and path[:place] in self:
                return path[:place], path[place + 1 :]
        return None

    def paths(
        self, query: str = "", *, type: str | None = None, folder: str | None = None, label: str | None = None
    ) -> list[str]:
        """What `find_all` finds, without a handle for each. Every word of `query` must be in the path."""
        raw, words = self.raw, query.replace("\\", "/").casefold().split()
        found = [path for path in raw.paths(folder) if all(word in path.casefold() for word in words)]
        if type:
            found = [path for path in found if raw.is_a(path, type)]
        if label:
            found = [path for path in found if label.casefold() in map(str.casefold, raw.labels(path))]
        return found

    def find_all(
        self, name: str = "", *, type: str | None = None, folder: str | None = None, label: str | None = None
    ) -> list[Asset]:
        """The assets whose path contains `name` and that are of `type`, both in any case, by path."""
        paths = self.paths(name, type=type, folder=folder, label=label)
        return [self._handle(self._engine.asset(path)) for path in paths]

    @operation
    def create(
        self,
        path: str,
        type: str,
        properties: Mapping[str, Any] | None = None,
        value_types: Mapping[str, str] | None = None,
    ) -> Asset:
        """A new material, physics material, ScriptableObject, resource or `Folder`; at `path#name`, a sub-asset."""
        values = dict(properties or {})
        if inside := self._split(path):
            owner, given = self.get(inside[0]), {name: self._json(value, name) for name, value in values.items()}
            asset = replace(owner, part=self.raw.create_part(owner.path, inside[1], type, given))
        elif missing := _MISSING_OWNER.match(path):
            raise NotFound(f"There is no {missing[1]} to hold a sub-asset. Create it first.")
        else:
            shaders = (self._json(value, name) for name, value in values.items() if plain_name(name) == "shader")
            asset = self.get(self.raw.create(path, type, next(shaders, None)))
        asset.update(values, value_types)
        return asset

    def _referred_to(self, reference: Json) -> Any:
        """The handle of the asset that a read reference points at; as it was read, if that is not in the project."""
        spelt = reference if isinstance(reference, dict) else {"path": reference}
        try:
            return replace(self.get(spelt["path"]), part=None, _as_read=reference)
        except (ToolError, KeyError):
            return reference

    def _json(self, value: Any, property: str) -> Json:
        """A Python value as an asset's property takes it."""
        converted = to_json(value, self._engine.space, _refer)
        refuse_folded(converted, property)
        return converted

    def __iter__(self) -> Iterator[Asset]:
        return map(self._handle, sorted(self._engine.assets(), key=lambda info: info.path))

    def __contains__(self, path: str) -> bool:
        try:
            self._engine.asset(path)
        except NotFound:
            return False
        return True

    def _handle(self, info: AssetInfo) -> Asset:
        return Asset(info.path, info.type, info.guid, _owner=self)


def trace(graph: "ReferenceGraph", path: str, *, recursive: bool) -> tuple[list[AssetInfo], list[str]]:
    """An asset's dependencies, and the references among them that lead to no file."""
    found: dict[str, AssetInfo] = {}
    unresolved: set[str] = set()
    waiting = [path]
    while waiting:
        direct = graph.dependencies(waiting.pop())
        unresolved.update(direct.unresolved)
        new = {each.path: each for each in direct.found if each.path not in found and each.path != path}
        found |= new
        waiting += new if recursive else ()
    return [found[each] for each in sorted(found)], sorted(unresolved)


def _refer(value: Any) -> Json:
    return value.reference() if isinstance(value, Asset) else None
