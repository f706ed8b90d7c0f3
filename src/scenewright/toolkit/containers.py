"""Codecs of lists, tuples, dictionaries and unions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scenewright.errors import InvalidArgument, ToolError
from scenewright.toolkit.codec import Codec, Misfit, Schema, View, at
from scenewright.toolkit.scalars import DECIMAL, FLOAT, TEXT, Anything, Choice
from scenewright.values import Json
from scenewright.values.scalars import quoted, to_text, unwrap


def as_mapping(value: Json) -> Mapping[str, Json]:
    if not isinstance(mapping := unwrap(value), Mapping):
        raise InvalidArgument(f"Expected an object, got {quoted(value)}.")
    return mapping


def _as_items(value: Json) -> Sequence[Json]:
    """A list, or JSON text of one; anything else stands for a list of itself."""
    if isinstance(items := unwrap(value), list | tuple):
        return items
    if isinstance(items, str) and items.lstrip().startswith("["):
        raise InvalidArgument(f"Expected a list, got {quoted(value)}, which is not valid JSON.")
    return [value]


def _item_schema(item: Codec, view: View) -> Schema:
    schema = item.schema(view)
    if not view.output or isinstance(item, Anything):
        return schema
    # A record leaves out a member that is null or not finite; an item has to stay in its place.
    others = ["null"] * item.keeps_null + ["string"] * is_number(item)
    return {"anyOf": [schema, *({"type": other} for other in others)]} if others else schema


def is_number(codec: Codec) -> bool:
    """Whether a value may be NaN or infinite, which JSON can only spell as text."""
    if codec in (FLOAT, DECIMAL):
        return True
    return isinstance(codec, Wrapper | Union) and any(map(is_number, codec.children()))


@dataclass(eq=False)
class ListOf(Codec):
    item: Codec
    collect: Callable[[Iterable[Any]], Any] = list

    def children(self) -> Iterable[Codec]:
        return (self.item,)

    def schema(self, view: View) -> Schema:
        return {"type": "array", "items": _item_schema(self.item, view)}

    def bind(self, value: Json, context: Any) -> Any:
        return self.collect(at(index, self.item.bind, item, context) for index, item in enumerate(_as_items(value)))

    def dump(self, value: Any) -> Json:
        if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
            raise InvalidArgument(f"Expected a list, got {quoted(value)}.")
        return [at(index, self.item.dump, item) for index, item in enumerate(value)]

    def as_argument(self, value: Any) -> Json:
        return [self.item.as_argument(item) for item in value]


@dataclass(eq=False)
class TupleOf(Codec):
    items: Sequence[Codec]

    def children(self) -> Iterable[Codec]:
        return self.items

    def schema(self, view: View) -> Schema:
        count = len(self.items)
        item = _item_schema(Union(list(dict.fromkeys(self.items))), view)
        return {"type": "array", "items": item, "minItems": count, "maxItems": count, "description": f"{count} items."}

    def bind(self, value: Json, context: Any) -> Any:
        return tuple(at(index, codec.bind, item, context) for index, (codec, item) in self._pairs(_as_items(value)))

    def dump(self, value: Any) -> Json:
        return [at(index, codec.dump, item) for index, (codec, item) in self._pairs(value)]

    def _pairs(self, items: Sequence[Any]) -> Iterable[tuple[int, tuple[Codec, Any]]]:
        if len(items) != len(self.items):
            raise InvalidArgument(f"Expected {len(self.items)} items, got {quoted(items)}.")
        return enumerate(zip(self.items, items, strict=True))


@dataclass(eq=False)
class DictOf(Codec):
    """Keys are data, so they are never renamed."""

    key: Codec
    value: Codec

    def children(self) -> Iterable[Codec]:
        return (self.key, self.value)

    def schema(self, view: View) -> Schema:
        if isinstance(self.value, Anything):
            return {"type": "object"}
        return {"type": "object", "additionalProperties": _item_schema(self.value, view)}

    def bind(self, value: Json, context: Any) -> Any:
        return {
            at(key, self.key.bind, key, context): at(key, self.value.bind, item, context)
            for key, item in as_mapping(value).items()
        }

    def dump(self, value: Any) -> Json:
        return {to_text(self.key.dump(key)): at(key, self.value.dump, item) for key, item in as_mapping(value).items()}


class Wrapper(Codec):
    """Another codec with one rule more."""

    def __init__(self, inner: Codec) -> None:
        self.inner = inner
        self.keeps_empty_text = inner.keeps_empty_text
        self.keeps_null = inner.keeps_null

    def children(self) -> Iterable[Codec]:
        return (self.inner,)

    def schema(self, view: View) -> Schema:
        return self.inner.schema(view)

    def dump(self, value: Any) -> Json:
        return None if value is None and self.keeps_null else self.inner.dump(value)

    def as_argument(self, value: Any) -> Json:
        return self.inner.as_argument(value)


class Nullable(Wrapper):
    """Takes null, though the schema does not say so: some clients refuse valid values for a nullable type."""

    def __init__(self, inner: Codec) -> None:
        super().__init__(inner)
        self.keeps_null = True

    def bind(self, value: Json, context: Any) -> Any:
        return None if value is None else self.inner.bind(value, context)


_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}


class Union(Codec):
    def __init__(self, options: Sequence[Codec]) -> None:
        # Free text fits anything, so it is tried last.
        self._options = sorted(options, key=lambda option: option is TEXT)
        self.keeps_empty_text = any(option.keeps_empty_text for option in options)

    def children(self) -> Iterable[Codec]:
        return self._options

    def schema(self, view: View) -> Schema:
        schemas = [option.schema(view) for option in self._options]
        if len(schemas) == 1:
            return schemas[0]
        kinds = list(dict.fromkeys(schema.get("type", "any value") for schema in schemas))
        if set(kinds) <= {"integer", "number"}:
            return {"type": "number"}
        if kinds == ["object"]:
            return {"type": "object", "anyOf": schemas}
        if view.output:
            return {"anyOf": schemas}
        # A property has one type, and text can carry all the others.
        names = [", ".join(s.get("enum", ())) or str(s.get("description", s["type"])).rstrip(".") for s in schemas]
        return {"type": "string", "description": f"Any of: {'; '.join(names)}."}

    def bind(self, value: Json, context: Any) -> Any:
        # The type of what was sent is tried first, so that "5" stays text where text is allowed.
        return self._first(_JSON_TYPES.get(type(unwrap(value))), lambda option: option.bind(value, context))

    def dump(self, value: Any) -> Json:
        return self._first(_JSON_TYPES.get(type(value), "object"), lambda option: option.dump(value))

    def as_argument(self, value: Any) -> Json:
        dumped = self.dump(value)
        return TEXT.bind(dumped, None) if self.schema(View())["type"] == "string" else dumped

    def _first(self, json_type: str | None, convert: Callable[[Codec], Any]) -> Any:
        def is_unlike(option: Codec) -> bool:
            return not isinstance(option, Choice) and option.schema(View()).get("type") != json_type

        failures = []
        for option in sorted(self._options, key=is_unlike):
            try:
                return convert(option)
            except Misfit as misfit:
                failures.append(str(misfit.placed("At")))
            except ToolError as error:
                failures.append(str(error))
        raise InvalidArgument(" Or: ".join(failures))
