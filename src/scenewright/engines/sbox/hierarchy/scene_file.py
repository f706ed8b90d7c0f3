"""A .scene or .prefab file, of any generation."""

from collections.abc import Callable, Iterable
from functools import cached_property

from scenewright.engines.sbox.documents.document import JsonDocument
from scenewright.engines.sbox.hierarchy.nodes import Data
from scenewright.engines.sbox.values.guids import GUID_PATTERN, has_resource_ids
from scenewright.errors import BadFile
from scenewright.regexes import regex
from scenewright.values import Json

_DEFINED = regex(rf'"(?:__guid|Id)"\s*:\s*"({GUID_PATTERN})"|"({GUID_PATTERN})"\s*:\s*"({GUID_PATTERN})"')
_USED = regex(rf'"go"\s*:\s*"({GUID_PATTERN})"')


class SceneFile(JsonDocument):
    def __init__(self, path: str, content: bytes) -> None:
        super().__init__(path, content)
        self.is_prefab = path.lower().endswith(".prefab")
        key, kind = ("RootObject", dict) if self.is_prefab else ("GameObjects", list)
        if not isinstance(self.data.get(key), kind):
            raise BadFile(f"{path} has no {key}, so it is not an s&box {'prefab' if self.is_prefab else 'scene'}.")
        self.revision = 0
        """Counts edits, so that the files that instance this one know to expand it again."""
        self.unsaved: dict[object, Callable[[], None]] = {}
        """Work that is put off until the data is needed, so that many edits to one list cost one rewrite of it."""

    @property
    def roots(self) -> list[Json]:
        return [self.data["RootObject"]] if self.is_prefab else list(self.data["GameObjects"])

    @property
    def id_key(self) -> str:
        """The oldest files call a guid `Id`."""
        holder: Data = self.data["RootObject"] if self.is_prefab else self.data
        return "Id" if "Id" in holder and "__guid" not in holder else "__guid"

    @cached_property
    def has_resource_ids(self) -> bool:
        return has_resource_ids(self.text)

    def settle(self, only: Iterable[object] | None = None) -> None:
        """Bring `data` up to date with the hierarchy: all of it, or only these instances."""
        for key in list(self.unsaved if only is None else only):
            if save := self.unsaved.pop(key, None):
                save()

    def to_bytes(self) -> bytes:
        self.settle()
        return super().to_bytes()

    def check(self, text: str) -> None:
        defined = _defined(text)
        was_defined = _defined(self.text)
        # A reference that led nowhere in this file before may lead into a prefab, and is not the edit's fault.
        if broken := (set(_USED.findall(text)) - defined) & was_defined:
            raise BadFile(
                f"The edit would leave {self.path} referring to {min(broken)}, which is gone. Nothing was saved."
            )


def _defined(text: str) -> set[str]:
    return {id for ids in _DEFINED.findall(text) for id in ids}
