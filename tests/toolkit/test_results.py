import base64
import io
import json

import jsonschema
import pytest
from PIL import Image

from tests.projects import contents, sbox_guid, sbox_project, unity_project
from tests.toolbox import toolbox

PRELUDE = """
import asyncio, datetime, decimal, enum, types, uuid
from PIL import Image
from pydantic import BaseModel

class Gear(enum.Enum):
    LOW = 1

@dataclass
class Car:
    top_speed: float
    gear: Gear = Gear.LOW
    owner: str | None = None
    hidden: Annotated[int, Field(exclude=True)] = 0

class Model(BaseModel):
    kind: str = Field("bus", alias="class")

loop = []
loop.append(loop)
"""


def returning(box, expression, annotation="object"):
    box.write(f"{PRELUDE}\n@tool.read_only\ndef give(editor: Editor) -> {annotation}: return {expression}")
    return box.editor.call("give")


def strict_json(text):
    return json.loads(text.encode(), parse_constant=pytest.fail)


@pytest.mark.parametrize(
    ("expression", "text"),
    [("'{not json'", "{not json"), ("None", "ok"), ("asyncio.sleep(0, 'later')", "later"), (r"'a\ud800'", "a\ufffd")],
)
def test_text_is_sent_as_it_is(box, expression, text):
    result = returning(box, expression)
    assert (result.blocks, result.structured) == ([{"type": "text", "text": text}], None)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("{'snake_key': (1, {2}), 3: False}", {"snake_key": [1, [2]], "3": False}),
        ("[float('nan'), -float('inf'), 2**60]", ["NaN", "-Infinity", str(2**60)]),
        (r"{'\udc00': '\ud800'}", {"\ufffd": "\ufffd"}),
        ("Car(1.5)", {"topSpeed": 1.5, "gear": "LOW", "owner": None}),
        ("[Model(), types.SimpleNamespace(a=1)]", [{"class": "bus"}, {"a": 1}]),
        ("[decimal.Decimal('0.5'), datetime.date(2030, 1, 31)]", [0.5, "2030-01-31"]),
        ("(n for n in range(2))", [0, 1]),
        ("[editor.assets.get('Assets/red.vmat'), editor.scene]", ["Assets/red.vmat", "Assets/scenes/main.scene"]),
        ("False", False),
    ],
)
def test_any_other_value_is_sent_as_valid_json(box, expression, value):
    result = returning(box, expression)
    assert strict_json(result.blocks[0]["text"]) == value
    assert result.structured == (value if isinstance(value, dict) else None)


def test_objects_and_components_are_sent_as_short_references(box):
    door, collider = returning(box, "[door := editor.scene.find('Door'), door.components()[0]]").data
    assert (door["id"], door["path"]) == (sbox_guid(300), "/Level/Door")
    assert (collider["type"], collider["gameObject"]) == ("BoxCollider", "Door")


@pytest.mark.parametrize(("project", "spelt"), [(sbox_project, "1,2,3"), (unity_project, {"x": 1, "y": 2, "z": 3})])
def test_a_typed_result_fits_its_output_schema_in_the_engines_spelling(tmp_path, project, spelt):
    with toolbox(tmp_path, project) as box:
        box.write("""
            class Part(TypedDict):
                part_name: str
            @dataclass
            class Car:
                at: Vector3
                body: GameObject
                speed: float
                laps: list[float | None]
                parts: list[Part]
                extra: Json
                owner: str | None = None
            @tool
            def give(editor: Editor) -> Car:
                nan = float("nan")
                return Car(Vector3(1, 2, 3), editor.scene.create(), nan, [1, nan, None], [{"part_name": "a"}], [1])
        """)
        result = box.editor.call("give")
        jsonschema.validate(result.structured, box.tool("give").output_schema)
        assert result.structured == strict_json(result.blocks[0]["text"])
        assert (result.data["at"], result.data["parts"]) == (spelt, [{"partName": "a"}])
        assert result.data["warnings"] == ["speed is left out: it is NaN, which is no JSON number."]


def test_a_pillow_image_is_a_png_and_can_be_mixed_with_text(box):
    (block,) = returning(box, "Image.new('RGB', (3, 2), 'red')").blocks
    picture = Image.open(io.BytesIO(base64.b64decode(block["data"])))
    assert (picture.format, picture.size, picture.getpixel((0, 0))) == ("PNG", (3, 2), (255, 0, 0))
    mixed = returning(box, "Result.image(Image.new('F', (1, 1))).with_text('hi').with_json({'at': Vector2(1, 2)})")
    assert [block.get("text") for block in mixed.blocks] == [None, "hi", '{"at":"1,2"}']
    assert mixed.structured is None


@pytest.mark.parametrize(
    ("expression", "annotation", "words"),
    [
        ("{'a': [object()]}", "object", "At 'a[0]': A value of type object"),
        ("loop", "object", "contains itself"),
        ("b'bytes'", "object", "type bytes"),
        ("Result.raw({'type': 'audio'})", "object", "needs data and mimeType"),
        ("Car('fast')", "Car", "At 'topSpeed': Expected a number"),
        ("None", "Car", "Expected a Car"),
    ],
)
def test_a_result_that_cannot_be_sent_is_an_error_and_its_edit_is_dropped(box, expression, annotation, words):
    box.write(
        f"{PRELUDE}\n@tool\ndef give(editor: Editor) -> {annotation}:\n editor.scene.create()\n return {expression}"
    )
    before = contents(box.root)
    assert words in str(box.failure("give"))
    assert contents(box.root) == before


def test_the_editors_notes_never_replace_a_tools_own_keys(box):
    box.write("@tool\ndef give(editor: Editor):\n  editor.scene.create()\n  return {'files': 3}")
    assert box.call("give") == {"files": 3, "scenewright": {"files": ["Assets/scenes/main.scene"], "step": 1}}


@pytest.mark.parametrize("annotation", ["Result", "Result | None"])
def test_a_tool_declared_to_return_blocks_promises_no_structured_content(box, annotation):
    box.write(f"@tool\ndef give() -> {annotation}:\n  return Result.text('hi')")
    assert box.tool("give").output_schema is None
