"""From a Python type to its codec, and from any returned value to JSON."""

import collections.abc as abc
import sys
import threading
import typing
from collections.abc import Callable, Mapping
from decimal import Decimal
from enum import Enum
from types import NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Literal, get_args, get_origin

from scenewright.errors import ToolError
from scenewright.toolkit import scalars
from scenewright.toolkit.codec import Codec, NoSchema, at
from scenewright.toolkit.containers import DictOf, ListOf, Nullable, TupleOf, Union
from scenewright.toolkit.declare import Unset
from scenewright.toolkit.limits import limited
from scenewright.toolkit.members import Member, is_record, members_of
from scenewright.toolkit.records import Record
from scenewright.toolkit.result import encodable
from scenewright.values import Json
from scenewright.values.scalars import json_number, to_text

_SCALARS: dict[type, Codec] = {
    str: scalars.TEXT,
    bool: scalars.BOOLEAN,
    int: scalars.INTEGER,
    float: scalars.FLOAT,
    Decimal: scalars.DECIMAL,
}
_COLLECTORS: dict[Any, Callable[..., Any]] = {
    **dict.fromkeys((list, abc.Sequence, abc.MutableSequence, abc.Collection, abc.Iterable, abc.Iterator), list),
    **dict.fromkeys((set, abc.Set), set),
    frozenset: frozenset,
}
_LITERAL_KINDS: dict[frozenset[type], str] = {frozenset({int}): "integer", frozenset({bool}): "boolean"}
_PLAIN_FORMS: dict[type, type] = {str: str, int: int, float: float, Decimal: float, Mapping: dict}
# An object of any other package is sent as its public attributes.
_NOT_PLAIN = {*sys.stdlib_module_names, "PIL", "scenewright"}


class TypeMap:
    """The types that one project's tools can take and return."""

    def __init__(
        self,
        adapters: Mapping[type, Codec],
        injected: Mapping[type, Callable[[Any], Any]],
        warn: Callable[[str], None],
        engine: str,
    ) -> None:
        """`adapters` add types. A parameter of an `injected` type is filled in from the call's context."""
        self.injected = injected
        self.engine = engine
        self._known = {**_SCALARS, **adapters}
        self._adapted = tuple(adapters)
        self._warn = warn
        self._anything = scalars.Anything(self.to_json)
        self._records: dict[type, Record] = {}
        self._members: dict[type, list[Member]] = {}
        self._lock = threading.RLock()

    def forget(self) -> None:
        """Let go of classes that a reload has replaced."""
        with self._lock:
            self._records = {}
            self._members = {}

    def codec(self, annotation: Any) -> Codec:
        origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
        if origin is Any or origin is object:
            return self._anything
        if origin is Annotated:
            return limited(self.codec(arguments[0]), arguments[1:])
        if origin is typing.Union or origin is UnionType:
            options = [self.codec(option) for option in arguments if option not in (NoneType, Unset)]
            options = [self._anything] if self._anything in options else options
            codec = options[0] if len(options) == 1 else Union(options)
            return Nullable(codec) if NoneType in arguments and codec is not self._anything else codec
        if origin is Literal:
            kind = _LITERAL_KINDS.get(frozenset(map(type, arguments)), "string")
            names = [value.name if isinstance(value, Enum) else scalars.TEXT.bind(value, None) for value in arguments]
            return scalars.Choice(dict(zip(names, arguments, strict=True)), kind)
        if not isinstance(origin, type):
            if aliased := getattr(annotation, "__value__", None) or getattr(annotation, "__supertype__", None):
                return self.codec(aliased)
        elif found := self._of_class(origin, arguments):
            return found
        raise NoSchema(
            f"{getattr(annotation, '__name__', annotation)} has no JSON schema. Use text, a number, an enum, a list, "
            "a dict, a dataclass, a vector, GameObject, Asset or Json."
        )

    def _of_class(self, cls: type, arguments: tuple[Any, ...]) -> Codec | None:
        if cls in self._known:
            return self._known[cls]
        if cls is tuple and arguments and arguments[-1] is not ...:
            return TupleOf([self.codec(item) for item in arguments])
        if cls is tuple or cls in _COLLECTORS:
            return ListOf(self.codec(arguments[0] if arguments else Any), _COLLECTORS.get(cls, tuple))
        if cls in (dict, abc.Mapping, abc.MutableMapping):
            return DictOf(*map(self.codec, arguments or (str, Any)))
        if issubclass(cls, Enum):
            return scalars.Choice({member.name: member for member in cls})
        if is_record(cls):
            return self._record(cls)
        return _spelt(cls)

    def _record(self, cls: type) -> Record:
        with self._lock:
            if cls not in self._records:
                record = self._records[cls] = Record(cls, self._warn)
                try:
                    record.resolve(self.codec)
                except Exception:
                    self.forget()  # Others may already refer to the half-made record.
                    raise
            return self._records[cls]

    def to_json(self, value: Any) -> Json:
        """Any value, by what it is rather than by what was declared. A dictionary's keys stay as they are."""
        kind = type(value)
        if kind is str:
            return encodable(value)
        if kind is int or kind is float:
            return json_number(value)
        if value is None or kind is bool:
            return value
        if kind is dict:
            return self._members_to_json(value)
        if kind is list:
            return [at(index, self.to_json, item) for index, item in enumerate(value)]
        if isinstance(value, self._adapted):
            return next(self._known[base] for base in kind.__mro__ if base in self._known).dump(value)
        return self.to_json(self._plainer(value))

    def _members_to_json(self, members: dict[Any, Any]) -> dict[str, Json]:
        converted = {}
        for key, item in members.items():
            # Most of any result is switches and ASCII words, which are passed without a call.
            is_plain = type(item) is bool or (type(item) is str and item.isascii())
            name = key if type(key) is str and key.isascii() else to_text(self.to_json(key))
            converted[name] = item if is_plain else at(key, self.to_json, item)
        return converted

    def _plainer(self, value: Any) -> Any:
        kind = type(value)
        if isinstance(value, Enum):
            return value.name
        if is_record(kind):
            if (members := self._members.get(kind)) is None:
                members = self._members[kind] = [member for member in members_of(kind) if not member.ignored]
            return {member.key: getattr(value, member.name) for member in members}
        for base, plain in _PLAIN_FORMS.items():
            if isinstance(value, base):
                return plain(value)
        if kind.__module__ == "numpy":
            return value.tolist()
        if isinstance(value, abc.Set):
            return sorted(value, key=str)
        if isinstance(value, abc.Sequence | abc.ValuesView | abc.Generator | map | filter | zip) and kind is not bytes:
            return list(value)
        if spelt := next(filter(None, map(_spelt, kind.__mro__)), None):
            return spelt.dump(value)
        is_plain = kind is SimpleNamespace or kind.__module__.partition(".")[0] not in _NOT_PLAIN
        public = {name: item for name, item in getattr(value, "__dict__", {}).items() if not name.startswith("_")}
        if is_plain and public:
            return public
        advice = "Result.image(...) sends a picture" if hasattr(value, "getpixel") else "Return plain data instead"
        raise ToolError(f"A value of type {kind.__name__} cannot be serialized as JSON. {advice}.")


def _spelt(cls: type) -> Codec | None:
    package = cls.__module__.partition(".")[0]
    hint = scalars.SPELT_TYPES.get((package, cls.__name__))
    if hint is None and package == "pydantic" and cls.__name__.endswith(("Url", "Str")):
        hint = ""
    return None if hint is None else scalars.Spelt(cls, hint)
