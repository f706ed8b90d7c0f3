"""Which files name assets by path, place or name, and which files could not be searched at all."""

import posixpath
import re
from collections.abc import Collection, Iterator
from html import unescape
from urllib.parse import unquote

from scenewright.engines.unity.index.asset_index import META, AssetIndex, is_ignored
from scenewright.engines.unity.index.kinds import kind_of
from scenewright.engines.unity.index.name_facts import PLAIN, UNREAD, Fact, facts_in, may_name, read_facts
from scenewright.errors import ToolError
from scenewright.regexes import regex
from scenewright.scene.abilities.assets import Unjudged
from scenewright.store.files import Workspace
from scenewright.store.survey import Survey

URL = regex(r"(?P<scheme>project:/+(?:database/)?|/)?(?P<path>.*?)(?P<rest>(?:\?|(?<!&)#).*)?", re.S)
_OTHER_SCHEME = regex(r"(?!project:)[\w-]+:")
_GUID_IN_URL = regex(r"guid=([0-9a-fA-F]{32})")
_MAY_HOLD_REFERENCES = regex(rb"(?:NativeFormat|Scripted)Importer:")


class NameIndex:
    def __init__(self, files: Workspace, index: AssetIndex) -> None:
        self._files = files
        self._index = index
        self._survey = Survey(files, "unity-names", index.roots, is_ignored, may_name, facts_in)

    def facts(self, hashes: Collection[str] | None = ()) -> Iterator[tuple[str, Fact]]:
        """By file, the plain facts and those with these hashes. None asks for all."""
        wanted = {each.encode() for each in hashes or ()}
        for path, saved in self._survey.current().items():
            if hashes is None or PLAIN in saved or (wanted and not wanted.isdisjoint(saved.split())):
                for fact in read_facts(saved):
                    if hashes is None or fact.form not in ("data", "code") or fact.text in hashes:
                        yield path, fact

    def unread(self) -> list[Unjudged]:
        """The files that may hold references which no search finds."""
        found = [Unjudged(path, fact.text) for path, fact in self.facts() if fact.form == UNREAD and self._refers(path)]
        gone = {path for path in self._files.touched if not self._files.stamp(path)}
        for path, error in self._survey.unreadable.items():
            if path not in gone:
                found.append(Unjudged(path, error.removeprefix(f"{path} ").removeprefix("is ").rstrip(".")))
        return sorted(found)

    def broken_paths(self) -> Iterator[tuple[str, int, str]]:
        """The file, line and target of each URL and include that leads to no file in Assets."""
        for path, (form, text, line) in self.facts():
            # Unity looks for an include among its own files too, so only a rooted or climbing one is certain.
            is_certain = form == "url" or (form == "include" and text.startswith(("Assets/", "../", "./")))
            target = self.target(path, form, text) if is_certain and not _OTHER_SCHEME.match(text) else None
            if target and target.startswith("Assets/") and not self.existing(target):
                yield path, line, target

    def target(self, holder: str, form: str, text: str) -> str | None:
        """Where a URL, an include or a model's path leads, as Unity shows it. None if its guid decides instead."""
        folder = posixpath.dirname(self._index.shown(holder))
        if form == "url":
            if (guid := _GUID_IN_URL.search(text)) and self._index.path_of(guid[1]):
                return None
            return url_target(folder, text)
        text = text.replace("\\", "/")
        beside = posixpath.normpath(f"{folder}/{text}")
        is_rooted = form == "include" and text.lstrip("/").casefold().startswith(("assets/", "packages/"))
        return posixpath.normpath(text.lstrip("/")) if is_rooted and not self.existing(beside) else beside

    def existing(self, shown: str) -> str | None:
        """The file at a path in any letter case, as Unity shows it."""
        try:
            found = None if shown.startswith("..") else self._index.respell(self._index.on_disk(shown))
        except ToolError:
            return None
        return self._index.shown(found) if found and self._files.stamp(found) else None

    def _refers(self, path: str) -> bool:
        """A pointer may as well stand for a manual or a painting program's file."""
        kind = kind_of(path)
        if kind.names or path.endswith(META) or kind.type == "Shader":
            return True
        try:
            return bool(_MAY_HOLD_REFERENCES.search(self._files.read(path + META)))
        except ToolError:
            return False


def url_target(folder: str, url: str) -> str:
    parts = URL.fullmatch(url)
    assert parts is not None
    path = unquote(unescape(parts["path"])).replace("\\", "/")
    return posixpath.normpath(path if parts["scheme"] else f"{folder}/{path}")
