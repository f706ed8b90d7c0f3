"""One `--- !u!` document: its text, parsed only as far as someone asks."""

import re
from collections.abc import Iterator

from scenewright.engines.unity.documents.data import Flow, Raw, is_reference
from scenewright.engines.unity.documents.parser import YamlError, parse_block, parse_entry
from scenewright.engines.unity.documents.splice import splice
from scenewright.engines.unity.documents.writer import Style
from scenewright.errors import BadFile
from scenewright.regexes import regex

GAME_OBJECT = 1
TRANSFORM = 4
ANIMATION_CLIP = 74
MONO_BEHAVIOUR = 114
RECT_TRANSFORM = 224
PREFAB_INSTANCE = 1001
SCENE_ROOTS = 1660057539
TRANSFORMS = (TRANSFORM, RECT_TRANSFORM)
SCENE_SETTINGS = {
    29: "OcclusionCullingSettings",
    104: "RenderSettings",
    157: "LightmapSettings",
    196: "NavMeshSettings",
}

LOCAL_REFERENCE = regex(r"\{fileID: (-?[1-9][0-9]{0,18})\}")
_WHOLE_NUMBER = regex(r"-?[0-9]{1,19}")
_CLASS_NAME = regex(r"\n(\w+):")
_FIELD_NAME = regex(r"\n  ([^\s'-][^\r\n:]*):")
_SIMPLE_VALUE = regex(r" (\w(?:[\w ().-]*[\w)])?)\r?\n(?:  \w|\Z)")
_LINK = regex(r" \{fileID: (-?[0-9]{1,19})\}")
_ASSET_LINK = regex(r" \{fileID: (?P<fileID>-?[0-9]+), guid: (?P<guid>\w+),\s+type: (?P<type>[0-9])\}\r?\n")
_LINK_LIST = regex(r" \[\]|(?:\r?\n  - (?:component: )?\{fileID: -?[0-9]{1,19}\})++(?=\r?\n  \w|\s*\Z)")


def local_id(value: Raw) -> int:
    """What a reference points at in its own file; 0 for null and for anything else."""
    if is_reference(value) and "guid" not in value and _WHOLE_NUMBER.fullmatch(str(value["fileID"])):
        return int(value["fileID"])
    return 0


def file_id_of(value: Raw) -> int:
    """The fileID of any reference, local or not; 0 if it is none."""
    return int(value["fileID"]) if is_reference(value) and _WHOLE_NUMBER.fullmatch(str(value["fileID"])) else 0


def references_in(value: Raw) -> Iterator[dict[str, Raw]]:
    """Every reference inside a value."""
    pending = [value]
    while pending:
        part = pending.pop()
        if is_reference(part):
            yield part
        elif not isinstance(part, str):
            pending.extend(part.values() if isinstance(part, dict) else part)


class Document:
    """Change `body` only after `UnityFile.change`, which is what gets it written."""

    __slots__ = ("_body", "_keyframes", "class_id", "file_id", "path", "stripped", "text")

    absence: str | None = None
    """Why Unity has no such object, of one that a model's file holds."""

    def __init__(self, path: str, class_id: int, file_id: int, stripped: bool, text: str) -> None:
        self.path = path
        self.class_id = class_id
        self.file_id = file_id
        self.stripped = stripped
        self.text = text
        """From its header to the next one, as last saved."""
        self._body: dict[str, Raw] | None = None
        self._keyframes: dict[str, Raw] | None = None

    @property
    def class_name(self) -> str:
        found = _CLASS_NAME.search(self.text)
        return found[1] if found else ""

    @property
    def is_parsed(self) -> bool:
        return self._body is not None

    @property
    def body(self) -> dict[str, Raw]:
        if self._body is None:
            try:
                parsed = parse_block(self.text, self._body_start)
            except YamlError as error:
                raise self._unreadable(error) from None
            body = parsed.get(self.class_name) or {}
            if len(parsed) != 1 or not isinstance(body, dict):
                raise self._unreadable(YamlError(0, "expected one class name with its fields below it"))
            self._body = body
        return self._body

    @body.setter
    def body(self, body: dict[str, Raw]) -> None:
        self._body = body

    def get(self, key: str) -> Raw | None:
        """One top-level field, without parsing the others."""
        if self._body is not None:
            return self._body.get(key)
        start = self.text.find(f"\n  {key}:")
        if start < 0:
            return None
        if simple := _SIMPLE_VALUE.match(self.text, start + len(key) + 4):
            return simple[1]
        if asset := _ASSET_LINK.match(self.text, start + len(key) + 4):
            return Flow(asset.groupdict())
        return self.entry_at(start + 3, 2)

    def get_below(self, outer: str, key: str) -> Raw | None:
        """A member of a top-level field, where no other field has a member of that name."""
        if self._body is not None:
            members = self._body.get(outer)
            return members.get(key) if isinstance(members, dict) else None
        # An instance's lists of removals and additions come after its overrides.
        start = (self.text.rfind if key.startswith(("m_Removed", "m_Added")) else self.text.find)(f"\n    {key}:")
        if start < 0:
            return None
        if self.text.startswith(" []", end := start + len(key) + 6):
            return []
        link = _LINK.match(self.text, end)
        return Flow(fileID=link[1]) if link else self.entry_at(start + 5, 4)

    def field_names(self) -> list[str]:
        return list(self._body) if self._body is not None else _FIELD_NAME.findall(self.text)

    def entry_at(self, start: int, column: int) -> Raw:
        try:
            return parse_entry(self.text, start, column)
        except YamlError as error:
            raise self._unreadable(error) from None

    def link(self, key: str) -> int:
        """The local id that a field points at, or 0."""
        # `_peek`, without a call: opening a file asks this of every document.
        start = self.text.find(f"\n  {key}:") if self._body is None else -1
        found = _LINK.match(self.text, start + len(key) + 4) if start >= 0 else None
        return int(found[1]) if found else local_id(self.get(key))

    def links(self, key: str) -> list[int]:
        """The local ids in a list of references, such as m_Children or m_Component."""
        if found := self._peek(key, _LINK_LIST):
            return [int(file_id) for file_id in LOCAL_REFERENCE.findall(found[0])]
        items = self.get(key)
        ids = (local_id(found) for item in items or () for found in references_in(item))
        return [file_id for file_id in ids if file_id]

    def render(self, style: Style) -> None:
        """Bring `text` up to date with `body`."""
        if self.class_id == ANIMATION_CLIP and self._keyframes is None:
            self._keyframes = {}  # A clip is nearly all keys, and an edit changes few.
        self.text = splice(self.text, self._body_start, {self.class_name: self.body}, style, self._keyframes)

    def _peek(self, key: str, pattern: re.Pattern[str]) -> re.Match[str] | None:
        start = self.text.find(f"\n  {key}:") if self._body is None else -1
        return pattern.match(self.text, start + len(key) + 4) if start >= 0 else None

    @property
    def _body_start(self) -> int:
        return self.text.find("\n") + 1

    def _unreadable(self, error: YamlError) -> BadFile:
        line = self.text.count("\n", 0, error.position)
        return BadFile(
            f"{self.path} is damaged {line} lines below the header of &{self.file_id}: {error}. "
            "Mend that line, or restore the file from version control."
        )
