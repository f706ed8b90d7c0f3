"""The paths by which clips and masks name objects, and which files have a name in one."""

import re
from collections.abc import Iterator

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.document import ANIMATION_CLIP, Document
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.index.asset_index import AssetIndex, is_ignored
from scenewright.errors import BadFile
from scenewright.regexes import regex
from scenewright.store.files import Workspace
from scenewright.store.survey import Survey

HOLDS_PATHS = (".anim", ".mask", ".controller", ".overridecontroller", ".playable", ".asset")
_MASK = 319
_PATH = regex(r"\n  [ -] (?:path|m_Path): (?=\S)([^\n]*(?:\n      [^\n]*)*)")


class AnimatedNames:
    def __init__(self, files: Workspace, index: AssetIndex) -> None:
        self._survey = Survey(files, "unity-animated", index.roots, is_ignored, _may_hold_paths, _names_in)

    def files_naming(self, name: str) -> list[str]:
        wanted = [f"/{step}/".encode(errors="replace") for step in name.split("/")]
        return [path for path, names in self._survey.current().items() if all(each in names for each in wanted)]


def path_entries(body: dict[str, Raw]) -> Iterator[tuple[dict[str, Raw], str]]:
    """The curves of a clip or the elements of a mask, each with the key of its path."""
    for entries in body.values():
        for entry in entries if isinstance(entries, list) else ():
            if isinstance(entry, dict):
                yield from ((entry, key) for key in ("path", "m_Path") if isinstance(entry.get(key), str))


def paths_in(document: Document) -> set[str]:
    if document.class_id not in (ANIMATION_CLIP, _MASK):
        return set()
    if document.is_parsed:
        paths = {entry[key] for entry, key in path_entries(document.body)}
    else:
        places = {each[1]: each.start() + 5 for each in _PATH.finditer(document.text)}
        paths = {str(document.entry_at(at, 4)) for at in places.values()}
    # Unity saves a path that it knows only by its checksum as a number.
    return {path for path in paths if path and not re.fullmatch("(?:path_)?[0-9]{5,}", path)}


def _may_hold_paths(name: str) -> bool:
    return name.lower().endswith(HOLDS_PATHS)


def _names_in(name: str, content: bytes) -> bytes:
    if b"!u!74 " not in content and b"!u!319 " not in content:
        return b""
    try:
        steps = {step for each in UnityFile(name, content).order for path in paths_in(each) for step in path.split("/")}
    except BadFile:
        return b""
    return f"/{'/'.join(sorted(steps))}/".encode(errors="replace") if steps else b""
