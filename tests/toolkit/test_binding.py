import pytest

from scenewright import InvalidArgument, NotFound
from tests.projects import sbox_guid

TYPES = """
from datetime import datetime, timedelta
from decimal import Decimal
from enum import Enum
from uuid import UUID
from pydantic import BaseModel, field_validator

class Gear(Enum):
    LOW = 0
    VERY_HIGH = 10

@dataclass
class Stop:
    position: Vector3
    wait_seconds: float = 0
    kind: Annotated[str, Field(alias="class")] = "bus"
    secret: Annotated[int, Field(exclude=True)] = 7

class Route(BaseModel):
    line_name: str
    number: int = Field(1, alias="no", ge=1)

    @field_validator("line_name")
    @classmethod
    def shout(cls, name):
        if name == "bad":
            raise ValueError("not that name")
        return name.upper()

class Size(TypedDict):
    max_width: int
    height: NotRequired[int]

@dataclass
class Node:
    children: "list[Node]" = field(default_factory=list)
"""


def taking(box, annotation):
    box.write(f"{TYPES}\n@tool.read_only\ndef take(value: {annotation}): return repr(value)")


@pytest.mark.parametrize(
    ("annotation", "json_type", "sent", "bound"),
    [
        ("str", "string", {"a": [1, True]}, "'{\"a\": [1, true]}'"),
        ("str", "string", 5, "'5'"),
        ("bool", "boolean", "FALSE", "False"),
        ("int", "integer", "9007199254740993", "9007199254740993"),
        ("int", "integer", 3.0, "3"),
        ("float", "number", " 2.5", "2.5"),
        ("Decimal", "number", 0.1, "Decimal('0.1')"),
        ("Gear", "string", "veryHigh", "<Gear.VERY_HIGH: 10>"),
        ("Gear", "string", 10, "<Gear.VERY_HIGH: 10>"),
        ("Literal['up', 'down']", "string", "UP", "'up'"),
        ("Literal[2, 4]", "integer", "4", "4"),
        ("Vector2", "string", "1,2", "Vector2(x=1.0, y=2.0)"),
        ("Vector3", "string", {"X": 1, "y": "2", "z": 3}, "Vector3(x=1.0, y=2.0, z=3.0)"),
        ("Vector4", "string", "[1,2,3,4]", "Vector4(x=1.0, y=2.0, z=3.0, w=4.0)"),
        ("Vector2Int", "string", [1, 2], "Vector2Int(x=1, y=2)"),
        ("Vector3Int", "string", "1, 2, 3", "Vector3Int(x=1, y=2, z=3)"),
        ("Angles", "string", "10,20,30", "Angles(pitch=10.0, yaw=20.0, roll=30.0)"),
        ("Rotation", "string", "0,0,1,0", "Rotation(x=0.0, y=0.0, z=1.0, w=0.0)"),
        ("Color", "string", "#ff0000", "Color(r=1.0, g=0.0, b=0.0, a=1)"),
        ("Axes", "string", '{"y": 2}', "Axes(x=None, y=2.0, z=None)"),
        ("UUID", "string", "0" * 31 + "A", "UUID('00000000-0000-0000-0000-00000000000a')"),
        ("datetime", "string", "2030-01-31T12:00:00", "datetime.datetime(2030, 1, 31, 12, 0)"),
        ("timedelta", "string", "00:01:30", "datetime.timedelta(seconds=90)"),
        ("timedelta", "string", "90", "datetime.timedelta(seconds=90)"),
        ("Annotated[str, Field(min_length=1, max_length=1)]", "string", 7, "'7'"),
        ("list[int]", "array", '[1, "2"]', "[1, 2]"),
        ("list[str]", "array", "alone", "['alone']"),
        ("tuple[int, str]", "array", ["1", 2], "(1, '2')"),
        ("set[int]", "array", [1, "1"], "{1}"),
        ("dict[str, float]", "object", {"Keep_This": "1"}, "{'Keep_This': 1.0}"),
        ("Json", "string", {"m_Calls": [None]}, "{'m_Calls': [None]}"),
        ("Json", "string", "[1]", "'[1]'"),
        ("Json", "string", None, "None"),
        ("int | str", "string", "5", "'5'"),
        ("int | str", "string", 5, "5"),
        ("str | list[str]", "string", '["a"]', "['a']"),
        ("Route", "object", '{"LINENAME": "a", "no": "2"}', "Route(line_name='A', number=2)"),
        ("Size", "object", {"maxWidth": "3"}, "{'max_width': 3}"),
        ("Node", "object", {"Children": [{}]}, "Node(children=[Node(children=[])])"),
        (
            "list[Stop]",
            "array",
            [{"Position": "1,2,3", "waitSeconds": "2", "class": "tram"}],
            "[Stop(position=Vector3(x=1.0, y=2.0, z=3.0), wait_seconds=2.0, kind='tram', secret=7)]",
        ),
    ],
)
def test_each_type_is_advertised_as_one_json_type_and_binds_loosely(box, annotation, json_type, sent, bound):
    taking(box, annotation)
    assert box.call("take", value=sent) == bound
    assert box.tool("take").input_schema["properties"]["value"]["type"] == json_type


@pytest.mark.parametrize(
    ("annotation", "sent", "words"),
    [
        ("int", 1.5, ["'value'", "whole number"]),
        ("int", True, ["whole number"]),
        ("bool", "maybe", ["true or false"]),
        ("Gear", "medium", ["LOW, VERY_HIGH"]),
        ("Vector3", "1,2", ["x,y,z"]),
        ("Vector3", "NaN,0,0", ["finite"]),
        ("UUID", "x", ["UUID"]),
        ("list[int]", "[1,", ["not valid JSON"]),
        ("Annotated[str, Field(max_length=1)]", "ab", ["at most 1"]),
        ("list[Stop]", [{"position": "0,0,0"}, {"postion": "0,0,0"}], ["value[1]", "'postion'", "Closest: position"]),
        ("list[Stop]", [{"waitSeconds": 1}], ["value[0]", "'position' is required"]),
        ("dict[str, Stop]", {"a": {"position": "x"}}, ["value.a.position"]),
        ("Stop", {"position": "0,0,0", "secret": 1}, ["Unknown field 'secret'"]),
        ("Route", {"lineName": "a", "no": 0}, ["value.no", "at least 1"]),
        ("Route", {"lineName": "bad"}, ["not that name"]),
        ("str", None, ["'value' is required"]),
    ],
)
def test_a_value_that_does_not_bind_is_named_with_its_place(box, annotation, sent, words):
    taking(box, annotation)
    error = box.failure("take", value=sent)
    assert isinstance(error, InvalidArgument)
    assert [word for word in words if word not in str(error)] == []


def test_names_match_in_any_case_with_or_without_underscores(box):
    box.write("@tool.read_only\ndef FindCars(max_speed: int, from_: str): return [max_speed, from_]")
    assert box.editor.call("findcars", {"MAX_SPEED": 1, "from": "a"}).data == [1, "a"]
    assert box.editor.call("Find_Cars", '{"maxSpeed": 1, "From": "a"}').data == [1, "a"]
    assert "Closest: maxSpeed" in str(box.failure("find_cars", maxSped=1))
    assert "twice" in str(box.failure("find_cars", maxSpeed=1, max_speed=2))
    assert "Closest: find_cars" in str(box.failure("find_carz"))


def test_empty_text_and_null_are_absence_except_where_they_are_values(box):
    box.write("""
        @tool.read_only
        def take(n: int = 5, at: Vector3 | None = None, text: str = "x", raw: Json = 1, to: str | Unset | None = UNSET):
            return [n, at, text, raw, "unset" if to is UNSET else to]
    """)
    assert box.call("take", n="", at="", text="", raw="") == [5, None, "", "", "unset"]
    assert box.call("take", n=None, at=None, text=None, raw=None, to=None) == [5, None, "x", None, None]
    assert box.call("take", n=0, raw=False) == [0, None, "x", False, "unset"]


def test_three_angles_bind_to_a_rotation_in_the_engines_own_axes(box):
    box.write("@tool.read_only\ndef turn(by: Rotation): return list(by * Vector3(1, 0, 0))")
    # In s&box, +x is forward and a yaw of 90 degrees faces +y.
    assert box.call("turn", by="0,90,0") == pytest.approx([0, 1, 0], abs=1e-6)


def test_objects_components_and_assets_bind_from_their_names(box):
    box.write("""
        @tool.read_only
        def take(thing: GameObject, asset: Asset): return [thing.path, asset.path, thing.components()[0].id]
        @tool.read_only
        def part(component: Component): return component.type
    """)
    path, asset, component = box.call("take", thing=sbox_guid(300), asset="assets/RED.vmat")
    assert (path, asset) == ("/Level/Door", "Assets/red.vmat")
    assert box.call("part", component=component) == "BoxCollider"
    assert isinstance(box.failure("take", thing="Nobody", asset=asset), NotFound)


def test_the_keys_of_an_unpacked_typed_dict_are_arguments(box):
    box.write('''
        class Which(TypedDict, total=False):
            instance_id: int
            """Its number."""
            path: str
        @tool.read_only
        def take(first: int, /, **which: Unpack[Which]): return [first, which]
    ''')
    assert box.call("take", first=1, instanceID="2") == [1, {"instance_id": 2}]
    assert box.tool("take").input_schema["properties"]["instanceID"]["description"] == "Its number."
