"""The codec of dataclasses, pydantic models, TypedDicts and named tuples."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from scenewright.errors import InvalidArgument
from scenewright.toolkit.codec import Codec, NoSchema, Schema, View, at, described
from scenewright.toolkit.containers import as_mapping, is_number
from scenewright.toolkit.declare import UNSET
from scenewright.toolkit.docs import attribute_docs, read_docstring
from scenewright.toolkit.members import Members, always_written, is_model, is_typed_dict, members_of
from scenewright.values import Json
from scenewright.values.scalars import quoted, unwrap


class Record(Codec):
    def __init__(self, cls: type, warn: Callable[[str], None]) -> None:
        self.cls: Any = cls
        self._warn = warn
        # Taken now: after a reload these names may mean newer modules, or none.
        self._homes = [(sys.modules.get(base.__module__), base.__name__) for base in _lineage(cls)]

    def resolve(self, codec_of: Callable[[Any], Codec]) -> None:
        """A step of its own, so that a member can be of the record's own type."""
        typed = []
        for member in members_of(self.cls):
            if not member.ignored:
                try:
                    typed.append((member, codec_of(member.annotation)))
                except NoSchema as error:
                    raise NoSchema(f"In {self.cls.__name__}.{member.name}: {error}") from None
        self.members = Members(typed, "field")

    def children(self) -> Iterable[Codec]:
        return (codec for _member, codec in self.members.typed)

    def docs(self) -> tuple[str, dict[str, str]]:
        docstring = vars(self.cls).get("__doc__") or ""
        is_generated = docstring.startswith(f"{self.cls.__name__}(")
        description, docs = read_docstring("" if is_generated else docstring)
        for module, name in self._homes:
            docs = attribute_docs(module, name) | docs
        return description, docs

    def schema(self, view: View) -> Schema:
        if self.cls in view.inside:
            return {"type": "object", "description": f"Another {self.cls.__name__}, with the same fields."}
        description, docs = self.docs()
        return described(self.members.schema(replace(view, inside=(*view.inside, self.cls)), docs), description)

    def bind(self, value: Json, context: Any) -> Any:
        if not is_typed_dict(self.cls) and isinstance(value, self.cls):
            return value
        # A record may name the one member that bare text stands for.
        if isinstance(text := unwrap(value), str) and (member := getattr(self.cls, "text_member", None)):
            value = {member: text}
        values = self.members.bind(self.members.match(as_mapping(value)), context)
        try:
            if is_model(self.cls):
                return self.cls.model_validate(values, by_alias=False, by_name=True)
            return self.cls(**values)
        except ValueError as error:  # The class's own validation.
            problems: Any = error.errors() if hasattr(error, "errors") else [{"loc": (), "msg": str(error)}]
            lines = (": ".join((*map(str, problem["loc"]), problem["msg"])) for problem in problems)
            raise InvalidArgument("; ".join(lines)) from None

    def dump(self, value: Any) -> Json:
        if not isinstance(value, Mapping) and (is_typed_dict(self.cls) or not isinstance(value, self.cls)):
            raise InvalidArgument(f"Expected a {self.cls.__name__}, as the tool declares, got {quoted(value)}.")
        dumped = {}
        for member, codec in self.members.typed:
            if isinstance(value, Mapping):
                item = value.get(member.name, value.get(member.key))
            else:
                item = getattr(value, member.name, None)
            if item is None or item is UNSET:
                if always_written(member, codec):
                    raise InvalidArgument(f"{self.cls.__name__}.{member.name} has no value. Declare it `| None`.")
                continue
            dumped[member.key] = at(member.key, codec.dump, item)
            if dumped[member.key] in ("NaN", "Infinity", "-Infinity") and is_number(codec):
                self._warn(f"{member.key} is left out: it is {dumped.pop(member.key)}, which is no JSON number.")
        return dumped


def _lineage(cls: type) -> list[type]:
    """A class and its bases, which a TypedDict does not keep in its `__mro__`."""
    if is_typed_dict(cls):
        bases = [base for base in getattr(cls, "__orig_bases__", ()) if isinstance(base, type)]
        return [cls, *(ancestor for base in bases for ancestor in _lineage(base))]
    return [base for base in cls.__mro__ if base.__module__.partition(".")[0] not in ("builtins", "pydantic", "typing")]
