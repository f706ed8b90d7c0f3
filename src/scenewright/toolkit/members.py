"""The named members of a tool's signature or of a record: how they are found, matched, bound and described."""

import dataclasses
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from inspect import Parameter
from typing import Annotated, Any, NotRequired, Required, get_args, get_origin, get_type_hints

from scenewright.errors import InvalidArgument, ToolError, closest
from scenewright.frozen import frozen
from scenewright.toolkit.codec import Codec, Misfit, NoSchema, Schema, View, at, described
from scenewright.toolkit.containers import is_number
from scenewright.toolkit.declare import UNSET
from scenewright.toolkit.names import camel, fold
from scenewright.values import Json

NO_DEFAULT: Any = Parameter.empty


@frozen
class Member:
    name: str
    """In Python."""
    key: str
    """In JSON."""
    annotation: Any
    required: bool
    default: Any = NO_DEFAULT
    make_default: Callable[[], Any] | None = None
    """Set where Python would not fill in the default itself."""
    description: str = ""
    settable: bool = True
    ignored: bool = False


def declare_member(
    name: str, annotation: Any, default: Any = NO_DEFAULT, *, optional: bool = False, settable: bool = True
) -> Member:
    """A member, with what a pydantic `Field` says of it, be that in its annotation or in place of its default."""
    make_default = None
    if _is_field(default):
        annotation = Annotated[annotation, default]
        field, default = default, NO_DEFAULT
        if not field.is_required():
            optional, make_default = True, lambda: field.get_default(call_default_factory=True)
            default = NO_DEFAULT if field.default_factory else field.default
    fields = [note for note in get_args(annotation)[1:] if _is_field(note)] if _is(annotation, Annotated) else []
    aliases = [alias for f in fields for alias in (f.alias, f.validation_alias, f.serialization_alias)]
    notes = [note for note in getattr(annotation, "__metadata__", ()) if isinstance(note, str)]
    return Member(
        name=name,
        key=next((alias for alias in aliases if isinstance(alias, str)), None) or camel(name) or name,
        annotation=annotation,
        required=default is NO_DEFAULT and not optional,
        default=default,
        make_default=make_default,
        description=next(filter(None, (*(field.description for field in fields), *notes)), ""),
        settable=settable,
        ignored=name.startswith("_") or any(field.exclude for field in fields),
    )


def _is_field(value: object) -> bool:
    return type(value).__name__ == "FieldInfo"


def _is(annotation: Any, *forms: Any) -> bool:
    return any(get_origin(annotation) is form for form in forms)


def is_typed_dict(cls: type) -> bool:
    return issubclass(cls, dict) and hasattr(cls, "__required_keys__")


def is_model(cls: type) -> bool:
    return hasattr(cls, "model_validate") and hasattr(cls, "model_fields")


def is_record(cls: type) -> bool:
    is_named_tuple = issubclass(cls, tuple) and hasattr(cls, "_fields")
    return dataclasses.is_dataclass(cls) or is_model(cls) or is_typed_dict(cls) or is_named_tuple


def members_of(cls: Any) -> Iterator[Member]:
    """Of a dataclass, pydantic model, TypedDict or named tuple."""
    if is_model(cls):
        cls.model_rebuild(raise_errors=False)
        for name, field in cls.model_fields.items():
            yield dataclasses.replace(declare_member(name, field.annotation, field), make_default=None)
        for name, field in cls.model_computed_fields.items():
            annotation = get_type_hints(field.wrapped_property.fget).get("return", Any)
            yield declare_member(name, annotation, settable=False)
        return
    try:
        hints = get_type_hints(cls, localns={**vars(cls), cls.__name__: cls}, include_extras=True)
    except NameError as error:
        raise NoSchema(f"{cls.__name__} has an annotation that cannot be resolved: {error}.") from None
    if dataclasses.is_dataclass(cls):
        for field in dataclasses.fields(cls):
            default = NO_DEFAULT if field.default is dataclasses.MISSING else field.default
            optional = field.default_factory is not dataclasses.MISSING
            yield declare_member(field.name, hints[field.name], default, optional=optional, settable=field.init)
    elif is_typed_dict(cls):
        for name, hint in hints.items():
            is_marked = _is(hint, Required, NotRequired)
            optional = _is(hint, NotRequired) if is_marked else name not in cls.__required_keys__
            yield declare_member(name, get_args(hint)[0] if is_marked else hint, optional=optional)
    else:
        for name in cls._fields:
            yield declare_member(name, hints.get(name, Any), cls._field_defaults.get(name, NO_DEFAULT))


class Members:
    """Members with their codecs."""

    def __init__(self, typed: Sequence[tuple[Member, Codec]], noun: str) -> None:
        self.typed = typed
        self._noun = noun
        self._by_key: dict[str, Member] = {}
        for member, _codec in typed:
            if member.settable and self._by_key.setdefault(fold(member.key), member) is not member:
                raise NoSchema(f"Two {noun}s are spelt '{member.key}', apart from case and underscores.")

    def key_of(self, spelling: str) -> str | None:
        member = self._by_key.get(fold(spelling))
        return member.key if member else None

    def match(self, sent: Mapping[str, Json], more_keys: Sequence[str] = ()) -> dict[str, Json]:
        """What was sent, under the keys as they are advertised."""
        given: dict[str, Json] = {}
        for spelling, value in sent.items():
            key = self.key_of(str(spelling))
            if key is None:
                keys = [*(member.key for member in self._by_key.values()), *more_keys]
                taken = {self.key_of(str(other)) for other in sent}
                free = [key for key in keys if key not in taken]
                near = f" Closest: {closest(str(spelling), free, 1)[0]}." if free else ""
                there_are = f"The {self._noun}s are {', '.join(keys)}." if keys else "There are none."
                raise InvalidArgument(f"Unknown {self._noun} '{str(spelling)[:80]}'.{near} {there_are}")
            if key in given:
                raise InvalidArgument(f"The {self._noun} '{key}' is given twice, once as '{spelling}'. Keep one.")
            given[key] = value
        return given

    def bind(self, given: Mapping[str, Json], context: Any) -> dict[str, Any]:
        """Python values by Python names, from what `match` returned."""
        bound = {}
        for member, codec in self.typed:
            if not member.settable:
                continue
            value = given.get(member.key, UNSET)
            is_blank = (value is None and not codec.keeps_null) or (
                isinstance(value, str) and not value and not codec.keeps_empty_text and not member.required
            )
            if value is not UNSET and not is_blank:
                bound[member.name] = at(member.key, codec.bind, value, context)
            elif member.required:
                raise InvalidArgument(f"The {self._noun} '{member.key}' is required.")
            elif member.make_default:
                bound[member.name] = member.make_default()
        return bound

    def schema(self, view: View, docs: Mapping[str, str]) -> Schema:
        properties, required = {}, []
        for member, codec in self.typed:
            if not (member.settable or view.output):
                continue
            doc = member.description or docs.get(member.name) or docs.get(member.key, "")
            schema = described(codec.schema(view), doc)
            properties[member.key] = schema if view.output else _with_default(schema, member, codec)
            if always_written(member, codec) if view.output else member.required:
                required.append(member.key)
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})


def always_written(member: Member, codec: Codec) -> bool:
    """Whether a result is sure to hold a member. Null, NaN and infinity fit no plain type, so are left out."""
    has_value = member.required or member.default not in (None, UNSET, NO_DEFAULT)
    return has_value and not codec.keeps_null and not is_number(codec)


def _with_default(schema: Schema, member: Member, codec: Codec) -> Schema:
    if any(member.default is nothing for nothing in (None, UNSET, NO_DEFAULT)):
        return schema
    try:
        default = codec.as_argument(member.default)
    except (ToolError, Misfit):  # A default outside its type is a marker of the author's, not a value to send.
        return schema
    if default in ("", [], {}):
        return schema
    # Some clients drop `default`, so the description says it too.
    description = schema.get("description", "")
    if "default" not in description.lower():
        description = f"{description} Default {json.dumps(default, ensure_ascii=False)}.".lstrip()
    fits = isinstance(default, str) == (schema["type"] == "string")
    return {**schema, "description": description} | ({"default": default} if fits else {})
