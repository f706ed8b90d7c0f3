"""Codecs of the types that are one JSON string, number or boolean."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from scenewright.errors import InvalidArgument, suggest
from scenewright.toolkit.codec import Codec, Schema, View, described
from scenewright.toolkit.names import fold
from scenewright.toolkit.result import encodable
from scenewright.values import Json
from scenewright.values.scalars import NUMBER, json_number, quoted, to_bool, to_float, to_int, to_text


@dataclass(eq=False)
class Scalar(Codec):
    json_type: str
    read: Callable[[Json], Any]
    write: Callable[[Any], Json]
    keeps_empty_text: bool = False

    def schema(self, view: View) -> Schema:
        return {"type": self.json_type}

    def bind(self, value: Json, context: Any) -> Any:
        return self.read(value)

    def dump(self, value: Any) -> Json:
        return self.write(value.item() if type(value).__module__ == "numpy" else value)


def _any_text(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _to_decimal(value: Json) -> Decimal:
    to_float(value)
    return Decimal(str(value).strip())


def _write_number(value: Any) -> Json:
    return json_number(to_float(value))


TEXT = Scalar("string", _any_text, lambda value: encodable(str(value)), keeps_empty_text=True)
BOOLEAN = Scalar("boolean", to_bool, to_bool)
INTEGER = Scalar("integer", to_int, to_int)
FLOAT = Scalar("number", to_float, _write_number)
DECIMAL = Scalar("number", _to_decimal, _write_number)


class Anything(Codec):
    """Any JSON, untouched. Clients refuse a property with no type, so it is advertised as a string."""

    keeps_empty_text = True
    keeps_null = True

    def __init__(self, to_json: Callable[[Any], Json]) -> None:
        self._to_json = to_json

    def schema(self, view: View) -> Schema:
        if view.output:
            kinds = [{"type": kind} for kind in ("string", "number", "boolean", "object", "null")]
            return {"anyOf": [*kinds, {"type": "array", "items": {}}]}
        return {"type": "string", "description": "JSON or plain text."}

    def bind(self, value: Json, context: Any) -> Any:
        return value

    def dump(self, value: Any) -> Json:
        return self._to_json(value)

    def as_argument(self, value: Any) -> Json:
        return _any_text(self.dump(value))


class Choice(Codec):
    """An enum or a literal: values by their names."""

    def __init__(self, values: Mapping[str, Any], json_type: str = "string") -> None:
        self._values = values
        self._json_type = json_type
        self.keeps_empty_text = "" in values
        self._loosely = {_loose(str(value.value)): value for value in values.values() if hasattr(value, "value")}
        self._loosely |= {_loose(name): value for name, value in values.items()}

    def schema(self, view: View) -> Schema:
        if self._json_type == "string":
            return {"type": "string", "enum": list(self._values)}
        # Some clients refuse an `enum` that is not of strings.
        return {"type": self._json_type, "description": f"One of {', '.join(self._values)}."}

    def bind(self, value: Json, context: Any) -> Any:
        name = to_text(value)
        if name in self._values:
            return self._values[name]
        if _loose(name) in self._loosely:
            return self._loosely[_loose(name)]
        near = suggest(name, self._values) if len(self._values) > 5 else ""
        raise InvalidArgument(f"{quoted(value)} is not one of {', '.join(self._values)}.{near}")

    def dump(self, value: Any) -> Json:
        for name, choice in self._values.items():
            if choice == value or name == value:
                return name if self._json_type == "string" else choice
        raise InvalidArgument(f"{quoted(value)} is not one of {', '.join(self._values)}.")


def _loose(name: str) -> str:
    return fold(name.replace(" ", ""))


class Spelt(Codec):
    """A type that is spelt as text, such as a UUID or a date. Few tools take one, and pydantic reads them all."""

    def __init__(self, annotation: Any, hint: str = "") -> None:
        self._annotation = annotation
        self._hint = hint

    @cached_property
    def _adapter(self) -> Any:
        from pydantic import TypeAdapter

        return TypeAdapter(self._annotation)

    def schema(self, view: View) -> Schema:
        return described({"type": "string"}, self._hint)

    def bind(self, value: Json, context: Any) -> Any:
        if self._annotation.__name__ == "timedelta" and isinstance(value, str) and NUMBER.fullmatch(value):
            value = to_float(value)
        try:
            return self._adapter.validate_python(value)
        except ValueError:
            raise InvalidArgument(f"{quoted(value)} is no {self._annotation.__name__}. {self._hint}".strip()) from None

    def dump(self, value: Any) -> Json:
        return encodable(value if isinstance(value, str) else self._adapter.dump_python(value, mode="json"))


SPELT_TYPES = {
    ("uuid", "UUID"): "A UUID.",
    ("datetime", "datetime"): "A time such as 2030-01-31T12:00:00Z.",
    ("datetime", "date"): "A date such as 2030-01-31.",
    ("datetime", "time"): "A time of day such as 12:00:00.",
    ("datetime", "timedelta"): "A duration: hh:mm:ss, seconds, or ISO 8601 (PT90S).",
    ("pathlib", "Path"): "",
}
"""By name, so that these modules are imported only by the tools that use them."""
