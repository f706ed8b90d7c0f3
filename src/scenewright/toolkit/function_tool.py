"""A marked Python function as a tool: all about it follows from its signature and docstring."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from scenewright.errors import InvalidArgument
from scenewright.regexes import regex
from scenewright.toolkit.codec import Codec, Misfit, NoSchema, Schema, View
from scenewright.toolkit.declare import TOOL_MARK, TOOLSET_MARK, Declaration
from scenewright.toolkit.docs import prose, read_docstring
from scenewright.toolkit.names import fold, snake
from scenewright.toolkit.records import Record
from scenewright.toolkit.result import Origin
from scenewright.toolkit.signature import Signature
from scenewright.toolkit.tool import SCENE, Tool, Toolset
from scenewright.toolkit.typemap import TypeMap
from scenewright.values import Json
from scenewright.values.scalars import to_text

_SCENE_SCHEMA = {"type": "string", "description": "A scene or prefab path. Default: the open scene."}
_NAME = regex(r"[A-Za-z][A-Za-z0-9_]{0,39}")


class FunctionTool(Tool):
    def __init__(self, function: Callable[..., Any], toolset: Toolset, types: TypeMap, owner: type | None) -> None:
        self.function = function
        self.toolset = toolset
        self._types = types
        self._owner = owner
        self.declared: Declaration = getattr(function, TOOL_MARK)
        self.name = self.declared.name or snake(function.__name__)
        self.is_async = inspect.iscoroutinefunction(function)

    @cached_property
    def signature(self) -> Signature:
        return Signature(self.function, vars(self._owner) if self._owner else {}, self._types)

    def check(self) -> None:
        """Raise NoSchema if an agent could not call this tool."""
        if not _NAME.fullmatch(self.name):
            raise NoSchema('Clients take names of up to 40 ASCII letters, digits and underscores: use @tool("name").')
        self.signature  # noqa: B018  (building it is the check)

    @cached_property
    def _docs(self) -> tuple[str, dict[str, str]]:
        return read_docstring(self.function.__doc__)

    @property
    def description(self) -> str:
        return self._docs[0] or f"{self.name.replace('_', ' ').capitalize()}."

    @cached_property
    def gains_scene(self) -> bool:
        """Whether it takes a `scene` argument that is no parameter of its function."""
        if self.signature.members.key_of(SCENE):
            return False
        if self.declared.scene is not None:
            return self.declared.scene
        codecs = (codec for _member, codec in self.signature.members.typed)
        return bool(self.signature.injected) or any(codec.reaches(lambda part: part.uses_scene) for codec in codecs)

    @cached_property
    def input_schema(self) -> Schema:
        shared = self.signature.unpacked.docs()[1] if self.signature.unpacked else {}
        schema = self.signature.members.schema(View(), shared | self._docs[1])
        if self.gains_scene:
            schema["properties"][SCENE] = _SCENE_SCHEMA
        return schema

    @cached_property
    def output_schema(self) -> Schema | None:
        if self.declared.place == "forwards":  # Its result is that of the tool that it runs.
            return None
        # Clients drop the whole list over an output schema that is not of an object.
        return self.returns.schema(View(output=True)) if isinstance(self.returns, Record) else None

    @property
    def returns(self) -> Codec | None:
        return self.signature.returns

    def keys_taking(self, cls: type) -> list[str]:
        return [member.key for member, codec in self.signature.members.typed if getattr(codec, "cls", None) is cls]

    @cached_property
    def _optional_keys(self) -> tuple[str, ...]:
        return tuple(member.key for member, _codec in self.signature.members.typed if not member.required)

    def run(self, arguments: Json, context_in: Callable[[str | None], Any]) -> tuple[Any, Origin]:
        given = self.match(arguments)
        scene = given.get(SCENE)
        names_scene = scene is not None and (isinstance(scene, str) or self.gains_scene)
        bound = self._bind(given, context_in(to_text(scene) if names_scene else None))
        offset = bound.get("offset", 0) if "offset" in self._optional_keys else None
        start = max(offset, 0) if isinstance(offset, int) else None
        origin = Origin(self._optional_keys, start, tool=self.name, given=given)
        return self.function(*[bound.pop(p.name, p.default) for p in self.signature.positional], **bound), origin

    def match(self, arguments: Json) -> dict[str, Json]:
        sent = self._respelt(super().match(arguments))
        members = self.signature.members
        added = [SCENE] if self.gains_scene else []
        scene = next((key for key in sent if fold(str(key)) in added), None)
        try:
            given = members.match({key: value for key, value in sent.items() if key != scene}, added)
        except InvalidArgument as error:
            raise InvalidArgument(f"{self.name}: {error}") from None
        return given if scene is None else given | {SCENE: sent[scene]}

    def _respelt(self, sent: dict[str, Json]) -> dict[str, Json]:
        """Arguments with aliases replaced, and without those of another engine that say nothing."""
        if not self.declared.aliases and not self.signature.foreign:
            return sent
        aliases = {fold(alias): key for alias, key in self.declared.aliases.items()}
        respelt: dict[str, Json] = {}
        for spelling, value in sent.items():
            key = aliases.get(fold(str(spelling)), spelling)
            if key != spelling and key in sent:
                raise InvalidArgument(f"{self.name}: '{spelling}' is another name for '{key}'. Keep one.")
            if value not in (None, "") or fold(str(key)) not in self.signature.foreign:
                respelt[key] = value
        return respelt

    def _bind(self, given: Mapping[str, Json], context: Any) -> dict[str, Any]:
        """The function's arguments, from what `match` returned."""
        try:
            bound = self.signature.members.bind(given, context)
        except Misfit as misfit:
            raise misfit.placed(f"{self.name}, argument") from None
        except InvalidArgument as error:
            raise InvalidArgument(f"{self.name}: {error}") from None
        return bound | {name: self._types.injected[cls](context) for name, cls in self.signature.injected.items()}


def tools_in(module: ModuleType, types: TypeMap) -> Iterator[FunctionTool]:
    """The tools that a module defines, at its top and in its classes. Those that it imports are not its own."""
    file = Path(getattr(module, "__file__", module.__name__))
    name = getattr(module, "TOOLSET", None) or _toolset_name(file.parent.name if file.stem == "__init__" else file.stem)
    yield from _tools_of(module, module.__name__, Toolset(str(name), prose(module.__doc__)), types)


def _tools_of(holder: Any, home: str, toolset: Toolset, types: TypeMap) -> Iterator[FunctionTool]:
    owner = holder if isinstance(holder, type) else None
    seen: set[int] = set()
    for name, value in list(vars(holder).items()):
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, type):
            is_defined_here = value.__module__ == home and value.__qualname__.rpartition(".")[0] == (
                owner.__qualname__ if owner else ""
            )
            if is_defined_here:
                given_name, description = vars(value).get(TOOLSET_MARK, (None, None))
                inner = Toolset(given_name or _toolset_name(value.__name__), description or prose(value.__doc__))
                yield from _tools_of(value, home, inner, types)
            continue
        function = getattr(holder, name) if isinstance(value, staticmethod | classmethod) else value
        is_function = (
            isinstance(function, FunctionType) or inspect.ismethod(function) or hasattr(function, "cache_info")
        )
        if is_function and hasattr(function, TOOL_MARK) and function.__module__ == home:
            yield FunctionTool(function, toolset, types, owner)


def _toolset_name(name: str) -> str:
    return re.sub(r"(?<=.)_tool(?:s|set)?$", "", snake(name))
