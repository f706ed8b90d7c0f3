"""A tool's parameters and return type, as codecs."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from inspect import Parameter
from types import NoneType, SimpleNamespace
from typing import Any, Unpack, get_args, get_origin, get_type_hints

from scenewright.toolkit.codec import Codec, NoSchema
from scenewright.toolkit.containers import Nullable
from scenewright.toolkit.declare import OnlyIn
from scenewright.toolkit.members import Member, Members, declare_member
from scenewright.toolkit.names import fold
from scenewright.toolkit.records import Record
from scenewright.toolkit.result import Result
from scenewright.toolkit.typemap import TypeMap


class Signature:
    def __init__(self, function: Callable[..., Any], scope: Mapping[str, Any], types: TypeMap) -> None:
        """`scope` is the namespace of the class around the function, if there is one."""
        self._globals = getattr(inspect.unwrap(function), "__globals__", {})
        self._scope = scope
        self._types = types
        self._typed: list[tuple[Member, Codec]] = []
        self.injected: dict[str, type] = {}
        self.positional: list[Parameter] = []
        self.unpacked: Record | None = None
        """The TypedDict of `**arguments: Unpack[...]`, whose keys are parameters too."""
        signature = inspect.signature(function)
        for parameter in signature.parameters.values():
            try:
                self._add(parameter)
            except (NoSchema, NameError, AttributeError, SyntaxError) as error:
                raise NoSchema(f"Parameter '{parameter.name}': {error}") from None
        self.foreign = {fold(member.key) for member, _codec in self._typed if self._is_foreign(member)}
        """The arguments that only another engine has, folded."""
        self.members = Members([each for each in self._typed if fold(each[0].key) not in self.foreign], "argument")
        self.returns = self._returned(signature.return_annotation)

    def _is_foreign(self, member: Member) -> bool:
        notes = getattr(member.annotation, "__metadata__", ())
        return any(isinstance(note, OnlyIn) and note.engine != self._types.engine for note in notes)

    def _add(self, parameter: Parameter) -> None:
        if parameter.name == "self":
            raise NoSchema("a tool in a class is a @staticmethod.")
        annotation = parameter.annotation
        if annotation is Parameter.empty:
            annotation = type(parameter.default) if type(parameter.default) in (str, bool, int, float) else Any
            if parameter.name == "editor":
                raise NoSchema("annotate it as `Editor` to have it filled in.")
        annotation = self._resolved(annotation)
        if parameter.kind is Parameter.POSITIONAL_ONLY:
            self.positional.append(parameter)
        if parameter.kind is Parameter.VAR_KEYWORD and get_origin(annotation) is Unpack:
            if not isinstance(record := self._types.codec(get_args(annotation)[0]), Record):
                raise NoSchema("Unpack takes a TypedDict.")
            self.unpacked = record
            self._typed[:0] = record.members.typed
        elif parameter.kind in (Parameter.VAR_KEYWORD, Parameter.VAR_POSITIONAL):
            raise NoSchema("an agent cannot be told what * or ** takes. Use a list or a dict.")
        elif injected := [cls for cls in self._types.injected if annotation in (cls, cls | None)]:
            self.injected[parameter.name] = injected[0]
        elif not (member := declare_member(parameter.name, annotation, parameter.default)).ignored:
            codec = self._types.codec(member.annotation)
            if member.required and isinstance(codec, Nullable):
                # No schema here is nullable, so leaving it out is the only way to say None.
                member = replace(member, required=False, make_default=NoneType)
            self._typed.append((member, codec))
        elif member.required:
            raise NoSchema("it is hidden from agents, so it needs a default.")

    def _resolved(self, annotation: Any) -> Any:
        holder = SimpleNamespace(__annotations__={"it": annotation})
        return get_type_hints(holder, self._globals, dict(self._scope), include_extras=True)["it"]

    def _returned(self, annotation: Any) -> Codec | None:
        """The declared return type, if it holds records. Any other result is shaped by what it turns out to be."""
        try:
            declared = self._resolved(annotation)
            if declared is Result or Result in get_args(declared):  # Its blocks are sent as they are.
                return None
            codec = self._types.codec(declared)
        except (NoSchema, NameError):
            return None
        return codec if codec.reaches(lambda part: isinstance(part, Record)) else None
