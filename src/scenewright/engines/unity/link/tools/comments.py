"""The `///` comments of tools and of the types that they take, which a compiled assembly no longer has."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from scenewright.errors import ToolError
from scenewright.formats.csharp.declarations import Method, TypeDeclaration
from scenewright.formats.csharp.reader import read_csharp
from scenewright.formats.faults import reading
from scenewright.formats.text import Decoded, decoded


class Comments:
    """Types are named as .NET names them, such as `Game.Cars+Waypoint`."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._texts: dict[str, Decoded] = {}
        self._parsed: dict[str, Sequence[TypeDeclaration]] = {}
        for path in sources:
            with suppress(OSError, ToolError):
                self._texts[path] = decoded(Path(path).read_bytes())

    def of_type(self, type: str) -> str:
        return next((each.summary for each in self._parts(type) if each.summary), "")

    def of_member(self, type: str, name: str) -> str:
        return next((each.summary for part in self._parts(type) for each in part.members if each.name == name), "")

    def of_method(self, type: str, name: str, parameters: Sequence[str]) -> tuple[str, dict[str, str]]:
        """Its summary, and what is said of each parameter."""
        for each in (member for part in self._parts(type) for member in part.members):
            if isinstance(each, Method) and (each.name, *(one.name for one in each.parameters)) == (name, *parameters):
                return each.summary, {parameter.name: parameter.summary for parameter in each.parameters}
        return "", {}

    def _parts(self, type: str) -> list[TypeDeclaration]:
        full_name = re.sub(r"`\d+|\[.*", "", type).replace("+", ".")
        declares = re.compile(r"\b(?:class|struct|record)\s+@?" + re.escape(full_name.rpartition(".")[2]))

        paths = (path for path, text in self._texts.items() if declares.search(text.text))
        return [each for path in paths for each in self._types(path) if each.full_name == full_name]

    def _types(self, path: str) -> Sequence[TypeDeclaration]:
        if path not in self._parsed:
            self._parsed[path], text = (), self._texts[path]
            with suppress(ToolError), reading(b"", path, "C# file"):
                self._parsed[path] = read_csharp(text, ["UNITY_EDITOR"]).types
        return self._parsed[path]
