"""What a call answers with."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from PIL.Image import Image

Block = dict[str, Any]
"""A content block as MCP spells it, such as `{"type": "text", "text": ...}`."""


def to_json_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def encodable(text: str) -> str:
    """Text that UTF-8 can hold: half a surrogate pair becomes U+FFFD."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@dataclass(frozen=True)
class Value:
    """A part of a result that is JSON. It is spelt only when sent, so a batch never spells what it leaves out."""

    json: Any

    @cached_property
    def text(self) -> str:
        return to_json_text(self.json)


@dataclass(frozen=True, slots=True)
class Origin:
    """What must be known of the call behind a result to shorten it, or to cap its size."""

    arguments: tuple[str, ...] = ()
    """The optional arguments, with which the call could be narrowed."""
    offset: int | None = None
    """Where the page began, if the tool pages."""
    is_edit: bool = False
    is_batch: bool = False
    is_dry_run: bool = False
    tool: str = ""
    given: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The arguments that were sent."""
    batch_edits: tuple[str, ...] = ()
    """For each call of a batch its tool's name, or "" if it does not edit."""


@dataclass(frozen=True, slots=True)
class Result:
    """Text, JSON and pictures, in order. Return one from a tool to mix them: `Result.image(x).with_text("...")`."""

    parts: tuple[Value | Block, ...] = ()
    origin: Origin = Origin()

    @classmethod
    def text(cls, text: str) -> Self:
        return cls().with_text(text)

    @classmethod
    def json(cls, value: object) -> Self:
        return cls().with_json(value)

    @classmethod
    def image(cls, image: "Image | bytes", mime_type: str = "image/png") -> Self:
        return cls().with_image(image, mime_type)

    @classmethod
    def raw(cls, *blocks: Mapping[str, Any]) -> Self:
        return cls().with_raw(*blocks)

    def with_text(self, text: str) -> Self:
        return self.with_raw({"type": "text", "text": encodable(str(text))})

    def with_json(self, value: object) -> Self:
        """Add anything that a tool could return as JSON."""
        return replace(self, parts=(*self.parts, Value(value)))

    def with_image(self, image: "Image | bytes", mime_type: str = "image/png") -> Self:
        """Add a Pillow image, which is sent as a PNG, or the bytes of an image file."""
        import base64
        import io

        if not isinstance(image, bytes):
            file = io.BytesIO()
            (image if image.mode in ("1", "L", "LA", "P", "RGB", "RGBA") else image.convert("RGBA")).save(file, "PNG")
            image, mime_type = file.getvalue(), "image/png"
        return self.with_raw({"type": "image", "data": base64.b64encode(image).decode(), "mimeType": mime_type})

    def with_raw(self, *blocks: Mapping[str, Any]) -> Self:
        """Add content blocks as MCP spells them, such as audio or an embedded resource."""
        return replace(self, parts=(*self.parts, *map(dict, blocks)))

    @property
    def blocks(self) -> list[Block]:
        """MCP's `content`."""
        return [{"type": "text", "text": part.text} if isinstance(part, Value) else part for part in self.parts]

    @property
    def structured(self) -> dict[str, Any] | None:
        """MCP's `structuredContent`. Clients show it instead of the blocks, so there is none unless it says it all."""
        match self.parts:
            case [Value(dict() as whole)]:
                return whole
        return None

    @property
    def data(self) -> Any:
        """The JSON value, or the text, that the result leads with."""
        for part in self.parts:
            if isinstance(part, Value):
                return part.json
            if part["type"] == "text":
                return part["text"]
        return None


class FullResults:
    """The whole text of what was shortened in the latest results, since an edit cannot be repeated to see it."""

    _MOST_CHARACTERS = 4_000_000

    def __init__(self) -> None:
        self._kept: dict[str, dict[str, str]] = {}
        self._size = 0

    def keep(self, members: Mapping[str, Any]) -> str:
        """Returns an id. It is random, so that one from before a restart names no other result."""
        texts = {key: value if isinstance(value, str) else to_json_text(value) for key, value in members.items()}
        self._size += sum(map(len, texts.values()))
        while self._kept and self._size > self._MOST_CHARACTERS:
            self._size -= sum(map(len, self._kept.pop(next(iter(self._kept))).values()))
        self._kept[id := f"r{os.urandom(4).hex()}"] = texts
        return id

    def get(self, id: str) -> dict[str, str] | None:
        return self._kept.get(id)
