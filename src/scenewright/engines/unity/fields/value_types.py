"""The `valueType` by which a caller says what a field is, where nothing else does."""

import re

from scenewright.engines.unity import catalogue
from scenewright.engines.unity.scripts import Scripts
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.engines.unity.values.shapes import ANY_REFERENCE, BOOL, COMMON_STRUCTS, FLOAT, INT, STRING
from scenewright.errors import InvalidArgument, NotFound
from scenewright.regexes import regex

PRIMITIVES = {
    "bool": BOOL,
    "float": FLOAT,
    "double": FieldType("float", "double", size=8),
    "string": STRING,
    **{
        name: FieldType("int", name, size=size, signed=signed)
        for names, size in (
            (("byte", "sbyte"), 1),
            (("ushort", "short"), 2),
            (("uint", "int"), 4),
            (("ulong", "long"), 8),
        )
        for name, signed in zip(names, (False, True), strict=True)
    },
}
_BY_NAME = {
    **{name.casefold(): type for name, type in (PRIMITIVES | COMMON_STRUCTS).items()},
    "reference": ANY_REFERENCE,
    "enum": INT,
    "integer": INT,
    "boolean": BOOL,
    "number": FLOAT,
    "text": STRING,
}
_LIST = regex(r"(.+)\[\]|list<(.+)>", re.I)
EXAMPLES = "such as string, float, int, bool, Vector3, Color, GameObject, Material, or a list like int[] or string[]"


def parse_value_type(name: str, scripts: Scripts) -> FieldType:
    name = name.strip()
    listed = _LIST.fullmatch(name)
    item_name = (listed[1] or listed[2]).strip() if listed else name
    item = _BY_NAME.get(item_name.casefold())
    if item is None:
        try:
            item = FieldType("reference", (catalogue.find(item_name) or scripts.find(item_name)).name)
        except NotFound:
            raise InvalidArgument(f"'{name}' is not a valueType. Give a C# type, {EXAMPLES}.") from None
    return FieldType("list", f"{item.name}[]", item=item) if listed else item
