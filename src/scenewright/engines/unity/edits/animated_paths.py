"""Keeping clips and masks working when an object that they name by its path is renamed or moved."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from scenewright.engines.unity.documents.document import MONO_BEHAVIOUR
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.hierarchy.view import View
from scenewright.engines.unity.index.animated_names import path_entries, paths_in
from scenewright.engines.unity.index.kinds import MODELS, kind_of
from scenewright.engines.unity.index.name_facts import DAMAGED
from scenewright.engines.unity.index.packages import CACHE
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.project.played import (
    ANIMATOR,
    PLAYERS,
    Address,
    Below,
    Lead,
    Played,
    addresses,
    name_hash,
)
from scenewright.engines.unity.values.links import Key
from scenewright.errors import ToolError, listing

_LINKED = "the change was made in the linked editor, where it may never be saved"
_PASSED_ON_BY = (".prefab", ".controller", ".overridecontroller", ".playable")


class _Use(NamedTuple):
    """One object's playing of a clip or mask."""

    file: str
    top: Key
    leads: dict[str, Lead]
    """Where each path led before the edit, unless it was dead."""


class AnimatedObject:
    """Made before an object's name or parent changes. `follow` comes afterwards."""

    def __init__(self, project: Project, view: View, key: Key, *, is_new: bool) -> None:
        """An object that this call made has only by chance a name that older clips know."""
        self._project, self._view, self._path = project, view, view.file.path
        self._played, self._name = Played(project), view.text(key, "m_Name")
        self._uses: dict[Address, list[_Use]] = {}
        self._unseen: dict[Address, str] = {}
        """Why a clip or mask may have users beyond those."""
        above = set(view.lineage(view.parent(key)))
        animators = [each for top in above for each in view.components(top) if view.origin(each).class_id in PLAYERS]
        # A track binds an Animator, so without one above, only a file that holds this prefab can animate the object.
        near = {each for top, used in self._playing(view) if top in above for each in used} if animators else set()
        self._models = self._models_naming(animators, near) if not is_new else []
        suspects = {each for each in near if self._is_named_in(self._played.paths(each))} | self._from_outside()
        if is_new:
            suspects = {each for each in suspects if self._place(each) in project.files.touched}
        self._note_uses(suspects)

    def follow(self, *, can_write: bool) -> None:
        """Give each clip and mask the new paths, or warn why it must keep the old."""
        views = {self._path: self._view}
        left: dict[str, list[str]] = {}
        for address, uses in sorted(self._uses.items()):
            views |= {each.file: self._view_of(each.file) for each in uses if each.file not in views}
            now = [self._new_paths(views[each.file], each) for each in uses]
            changes = {old: new for paths in now for old, new in paths.items() if new != old}
            if not changes:
                continue
            reason = self._obstacle(address, changes, list(zip(uses, now, strict=True)))
            if reason := reason or ("" if can_write else _LINKED):
                left.setdefault(reason, []).append(self._shown(address))
            else:
                self._rewrite(address, {old: new for old, new in changes.items() if new is not None})
        for reason, names in left.items():
            self._project.warn(
                f"'{self._name}' is no longer found by {listing(names, 20)}. Its old path stays there, as {reason}. "
                "Undo this, or give the object clips and masks of its own."
            )
        if self._models:
            self._project.warn(
                f"The Animator above '{self._name}' takes its avatar or clips from {listing(self._models)}, which "
                "names that object and cannot be changed here. Undo this, or make the same change in the model."
            )

    # Before the edit

    def _playing(self, view: View) -> Iterator[tuple[Key, set[Address]]]:
        for player in self._played.components(view, *PLAYERS):
            yield view.owner(player), self._played.by_player(view, player)
        yield from self._played.by_timelines(view)

    def _is_named_in(self, paths: Iterable[str]) -> bool:
        return any(f"/{self._name}/" in f"/{path}/" for path in paths)

    def _models_naming(self, animators: Iterable[Key], used: Collection[Address]) -> list[str]:
        avatars = (each for key in animators for each in addresses(self._view.get(key, "m_Avatar") or ""))
        paths = {self._place(each) for each in (*used, *avatars)}
        for key in animators:
            if self._view.origin(key).class_id == ANIMATOR and used:  # A model's own Animator has its avatar.
                paths.add(self._view.origin(key).path)
        files, name = self._project.files, self._name.encode(errors="replace")
        marks = name + b"\0\1Model", b"Model::" + name + b'"'  # As binary and text FBX files name a node.
        models = (path for path in sorted(paths) if path.lower().endswith(MODELS) and files.stamp(path))
        return [path for path in models if any(map(files.read(path).__contains__, marks))]

    def _from_outside(self) -> set[Address]:
        """What names the object, and is used in a file that holds this prefab."""
        holders = self._users(self._path) if kind_of(self._path).type == "Prefab" else set()
        found: set[Address] = set()
        for path in self._project.animated_names.files_naming(self._name) if holders else ():
            if (guid := self._project.index.guid_of(path)) and not holders.isdisjoint(self._users(path)):
                with suppress(ToolError):
                    documents = self._project.files.load(path, UnityFile).order
                    found.update((guid, each.file_id) for each in documents if self._is_named_in(paths_in(each)))
        return found

    def _users(self, path: str) -> set[str]:
        return set(self._project.index.users_through([path], _PASSED_ON_BY))

    def _note_uses(self, suspects: set[Address]) -> None:
        users = {path: self._users(path) for path in set(map(self._place, suspects))}
        by_file: dict[str, set[Address]] = {self._path: set(suspects)} if suspects else {}
        for address in suspects:
            for path in users[self._place(address)]:
                by_file.setdefault(path, set()).add(address)
        for path, wanted in sorted(by_file.items()):
            try:
                self._note_file(path, wanted, users)
            except ToolError:
                self._unseen |= dict.fromkeys(wanted, f"{path} cannot be read, and may still need it")

    def _note_file(self, path: str, wanted: set[Address], users: dict[str, set[str]]) -> None:
        if path.lower().endswith((".unity", ".prefab")):
            view = self._view if path == self._path else self._view_of(path)
            for top, used in self._playing(view):
                below = Below(self._project, view, top)
                for address in used & wanted:
                    leads = {each: lead for each in self._played.paths(address) if (lead := below.lead(each))}
                    self._uses.setdefault(address, []).append(_Use(path, top, leads))
        if path == self._path or path.lower().endswith((".meta", ".playable")):
            return
        # A script may put a clip or a controller on any object.
        scripts = [each for each in self._project.files.load(path, UnityFile).order if each.class_id == MONO_BEHAVIOUR]
        for address in wanted if scripts else ():
            ways = (each for each in users[self._place(address)] if each.lower().endswith("controller"))
            guids = [address[0], *filter(None, map(self._project.index.guid_of, ways))]
            if any(guid in each.text for each in scripts for guid in guids):
                self._unseen[address] = f"a script in {path} may play that on other objects"

    def _view_of(self, path: str) -> View:
        return self._project.sources.expand(self._project.files.load(path, UnityFile))[0]

    # After it

    def _new_paths(self, view: View, use: _Use) -> dict[str, str | None]:
        """None for an object that no path leads to now."""
        below, paths = Below(self._project, view, use.top), dict[str, str | None]()
        for old, was in use.leads.items():
            now, start = below.lead(old), below.path(was.key)
            new = f"{start}{was.rest}".removeprefix("" if start else "/")
            if now == was or (now and not now.rest):  # A namesake may have taken its place.
                paths[old] = old
            else:
                paths[old] = new if start is not None and below.lead(new) == was else None
        return paths

    def _obstacle(
        self, address: Address, changes: dict[str, str | None], now: list[tuple[_Use, dict[str, str | None]]]
    ) -> str:
        if None in changes.values():
            return "the object is no longer below the Animator, or another object there has its path"
        others = {use.file for use, paths in now if any(paths.get(old, new) != new for old, new in changes.items())}
        if others:
            return f"objects in {listing(sorted(others))} still need it (it follows once they have the same change)"
        if not self._played.paths(address).difference(changes).isdisjoint(changes.values()):
            return "the new one is already in use"
        if self._place(address).startswith((CACHE, "..")):
            return "the file is a package's"
        return self._unseen.get(address) or self._unread

    @cached_property
    def _unread(self) -> str:
        """A damaged file is searched for guids like any other, so `_unseen` has it if it is a user."""
        unsearched = (each.path for each in self._project.names.unread() if each.reason != DAMAGED)
        paths = [path for path in unsearched if kind_of(path).form == "hierarchy"]
        return f"{listing(paths)} cannot be read, and may still need it" if paths else ""

    def _rewrite(self, address: Address, changes: dict[str, str]) -> None:
        file = self._project.edit(self._place(address))
        body = file.change(file.documents[address[1]])
        for entry, key in path_entries(body):
            entry[key] = changes.get(entry[key], entry[key])
        hashes = {str(name_hash(old)): str(name_hash(new)) for old, new in changes.items()}
        constant = body.get("m_ClipBindingConstant")
        for entry, key in path_entries(constant) if isinstance(constant, dict) else ():
            entry[key] = hashes.get(entry[key], entry[key])

    def _place(self, address: Address) -> str:
        return self._project.index.path_of(address[0]) or ""

    def _shown(self, address: Address) -> str:
        path, document = self._project.index.shown(self._place(address)), self._played.document(address)
        is_inside = not path.lower().endswith((".anim", ".mask"))
        return f"{document.get('m_Name')} in {path}" if document and is_inside else path
