"""A JSON file as a draft: plain data to change in place, saved without disturbing the rest of its text."""

import codecs
import json
import re

from scenewright.engines.sbox.documents.spelling import DECODER
from scenewright.errors import BadFile
from scenewright.regexes import regex
from scenewright.values import Json

_CONFLICT_MARKER = regex(r"^(?:<{7}|>{7}) ", re.MULTILINE)


class JsonDocument:
    def __init__(self, path: str, content: bytes) -> None:
        self.path = path
        self._mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        try:
            self.text = content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise BadFile(f"{path} is not UTF-8 text (at byte {error.start}). Save it as UTF-8.") from None
        self.data = self._parse(self.text)

    def _parse(self, text: str) -> dict[str, Json]:
        try:
            data = DECODER.decode(text)
        except json.JSONDecodeError as error:
            raise BadFile(
                f"{self.path} is not valid JSON: {error.msg.removesuffix(' at')} at line {error.lineno}, "
                f"column {error.colno}. {_remedy(text)}"
            ) from None
        except (RecursionError, ValueError):
            raise BadFile(f"{self.path} is nested too deep, or holds a number too long, to be read.") from None
        if not isinstance(data, dict):
            raise BadFile(f"{self.path} should hold a JSON object, as every s&box resource does.")
        return data

    def to_bytes(self) -> bytes:
        from scenewright.engines.sbox.documents.splice import splice  # Only a write pays for the import.

        try:
            text = splice(self.text, self.data)
        except RecursionError:
            raise BadFile(f"The edit would nest {self.path} too deep to be read again. Nothing was saved.") from None
        if text != self.text:
            if json.dumps(self._parse(text)) != json.dumps(self.data):
                raise BadFile(f"{self.path} would not read back as it was edited. Nothing was saved.")
            self.check(text)
            self.text = text
        return self._mark + text.encode()

    def check(self, text: str) -> None:
        """Raise if the new text has a fault that `self.text` lacks."""


def _remedy(text: str) -> str:
    if _CONFLICT_MARKER.search(text):
        return "It holds merge conflict markers: resolve them first."
    if text.startswith("version https://git-lfs"):
        return "It is a Git LFS pointer: run git lfs pull."
    return "Correct it there, or restore the file from version control."
