"""Static C# methods marked [McpTool], compiled for real and called through MCP."""

import base64
import io
import json
import re
from pathlib import Path

import pytest
from PIL import Image

from scenewright import Forbidden, InvalidArgument, ToolError
from scenewright.errors import UnknownTool
from tests.clients import run_command, served, text_of
from tests.contract.edits import numbers
from tests.engines.unity.link.editor import StandIn
from tests.projects import UNITY, opened, unity_project
from tests.waiting import until

SCRIPT = "Assets/Editor/CarTools.cs"
SOURCE = Path(__file__).with_name("samples").joinpath("CarTools.cs").read_text()
MANUAL = Path(__file__).parents[4] / "docs/engines/csharp-tools.md"


def saved(unity, text, path=SCRIPT):
    (unity.root / path).parent.mkdir(exist_ok=True)
    (unity.root / path).write_bytes(text if isinstance(text, bytes) else text.encode())
    with opened(unity.root) as call:
        assert call("compile_status", refresh=True)["errors"] == []


@pytest.fixture(scope="module")
def garage(command, tmp_path_factory):
    with StandIn(command, unity_project(tmp_path_factory.mktemp("tools") / "game é")) as editor:
        saved(editor, SOURCE)
        yield editor


@pytest.fixture
def unity(garage):
    garage("reset", UNITY.scene)
    return garage


def described(call, name):
    return call.editor.tools.find(name)


def test_a_tool_is_described_by_its_comments_and_its_parameters(call):
    tool = described(call, "find_cars")
    assert (tool.toolset.name, tool.toolset.description) == ("car", "Everything about the cars in the scene")
    assert tool.description == "Find cars by name. Returns each car's id, for get_car."
    assert tool.input_schema == {
        "type": "object",
        "properties": {
            "query": {"type": "string", "description": "A part of the name, in any case."},
            "limit": {"type": "integer", "description": "How many to return. Default 20.", "default": 20},
        },
    }
    waypoint = described(call, "set_patrol").input_schema["properties"]["waypoints"]["items"]
    assert (sorted(waypoint["properties"]), waypoint["required"]) == (["next", "position", "tag", "wait"], ["position"])
    assert waypoint["properties"]["wait"]["description"] == "Seconds before moving on."
    assert described(call, "get_car").output_schema["properties"]["name"]["description"] == "What it is called."
    assert described(call, "run_script").toolset.name == "faulty"
    assert call("search_tools", query="find cars")["tools"][0]["name"] == "find_cars"


def test_arguments_bind_loosely_and_every_type_comes_back(project, call):
    body = call("get_component", target="Player", componentType="Rigidbody")["id"]
    uuid = "0f8fad5b-d9cb-469f-a165-70867728950e"
    sent = {"FLAG": "true", "small": "255", "huge": 2**64 - 1, "exact": 0.1, "price": "1.10", "gear": "reverse"}
    sent |= {"lamps": "front|rear", "cell": "1,2", "turn": "0,90,0", "paint": "#ff0000", "id": uuid, "letter": "é"}
    sent |= {"when": "2030-01-31T12:00:00Z", "span": 90, "numbers": "[1, 2]", "weights": {"Big One": "2.5"}}
    sent |= {"raw": '{"a": [1]}', "anything": [1, "x"], "material": UNITY.material, "body": "Player"}
    echoed = call("echo_everything", **sent)
    assert numbers(echoed.pop("turn")) == pytest.approx([0, 90, 0], abs=1e-3)
    player = project.object("Player")["id"]
    assert echoed == {
        "flag": True,
        "small": 255,
        "huge": str(2**64 - 1),
        "exact": 0.1,
        "price": 1.1,
        "gear": "Reverse",
        "lamps": "Front, Rear",
        "cell": {"x": 1, "y": 2},
        "paint": {"r": 1, "g": 0, "b": 0, "a": 1},
        "id": uuid,
        "when": "2030-01-31T12:00:00.0000000Z",
        "span": "00:01:30",
        "letter": "é",
        "numbers": [1, 2],
        "weights": {"Big One": 2.5},
        "raw": {"a": [1]},
        "anything": [1, "x"],
        "material": UNITY.material,
        "body": {"type": "Rigidbody", "name": "Player", "id": body, "path": "/Player", "gameObject": player},
        "usual": "Drive",
        "origin": {"x": 0, "y": 0, "z": 0},
        "rest": [],
    }
    as_a_result_spells_it = {"x": 0, "y": 0.7071068, "z": 0, "w": 0.7071068, "euler": {"x": 0, "y": 90, "z": 0}}
    for turn in (as_a_result_spells_it, {"yaw": 90}):
        assert numbers(call("echo_everything", **sent | {"turn": turn})["turn"]) == pytest.approx([0, 90, 0], abs=1e-3)
    for wrong, said in [
        ({"small": 256}, "'small': 256 is not from 0 to 255"),
        ({"gear": "fly"}, "not one of Reverse, Neutral, Drive"),
        ({"letter": "ab"}, "one character"),
        ({"raw": [1]}, "Expected a JSON object"),
        ({"body": "Door"}, "takes a Rigidbody"),
        ({"colour": 1}, "Unknown argument 'colour'"),
    ]:
        assert said in project.refuses("echo_everything", **sent | wrong)


def test_a_class_keeps_its_own_defaults_and_its_required_members_are_enforced(project, call):
    waypoints = json.dumps([{"Position": [1, 2, 3], "tag": "gate", "next": {"position": "0,0,0", "wait": 0}}])
    (first,) = call("set_patrol", id=7, waypoints=waypoints)
    assert (first["wait"], first["tag"], first["next"]["wait"], "secret" in first) == (1.5, "gate", 0, False)
    said = project.refuses("set_patrol", id="a", waypoints=[{"wait": 1}])
    assert "'waypoints[0]': The field 'position' is required" in said


def test_a_tool_that_waits_is_one_undo_step_and_an_exception_takes_it_back(project, call, unity):
    def place():
        return numbers(project.object("Player")["transform"]["localPosition"])

    assert (call("drive", car="Player", distance=8), place()) == ("Arrived.", [8, 0, 0])
    assert [each.partition(" (")[0] for each in unity.listed("history")] == ["Scenewright: drive"]
    call("undo")
    assert place() == [0, 0, 0]
    said = project.refuses("drive", ToolError, car="Player", distance=8, crash=True)
    assert (said, place()) == ("'Player' has crashed. Find another with find_cars.", [0, 0, 0])
    assert (call("wash"), call("honk")) == ("ok", "ok")
    assert project.refuses("stall", ToolError).startswith("stall failed with NullReferenceException")
    assert "contains itself" in project.refuses("loop")


def test_a_tool_that_nobody_waits_for_is_forgotten_once_it_has_ended(project, unity, monkeypatch):
    monkeypatch.setattr("scenewright.engines.unity.link.connection.Connection.wait_for", lambda *_: None)
    assert "has not ended" in project.refuses("drive", ToolError, car="Player", distance=8)
    unity("later", 30)
    assert unity("pending") == "1"
    unity("later", 30)
    until(lambda: unity("pending") == "0")


def test_permissions_apply(project, call):
    with opened(project.root, allow_edits=False) as reader:
        assert reader("get_car", car="Door")["name"] == "Door"
        with pytest.raises(Forbidden, match="edits are disabled"):
            reader("find_cars")
    with opened(project.root) as editor, pytest.raises(Forbidden, match="commands are disabled"):
        editor("run_script", code="x")
    with pytest.raises(InvalidArgument, match="dry run"):
        call.editor.call("drive", {"car": "Player", "distance": 1}, dry_run=True)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("twice", "FaultyTools.First and FaultyTools.Second have the same name"),
        ("takes_action", "the parameter callback is not supported, because no agent can send a System.Action"),
        ("not_static", "must be static"),
        ("fire_and_forget", "Have it return a Task"),
    ],
)
def test_a_tool_that_cannot_be_called_says_why(project, call, name, said):
    assert said in described(call, name).description
    assert said in project.refuses(name)


@pytest.mark.anyio
async def test_a_client_gets_pictures_and_results_that_fit_their_schemas(unity):
    with served(unity.root, all_tools=True) as server:
        async with server.client() as client:
            assert "get_car" in [each.name for each in (await client.list_tools()).tools]
            car = (await client.call_tool("get_car", {"car": "Door"})).structured_content
            assert (car["speed"], car["wheels"][0]["type"], car["wheels"][1]) == (0.1, "Transform", None)
            assert {"driver", "topSpeed"}.isdisjoint(car)
            found = json.loads(text_of(await client.call_tool("find_cars", {"query": "crate", "limit": 1})))
            assert (found["total"], [each["path"] for each in found["cars"]]) == (2, ["/Level/Crate"])
            picture, caption = (await client.call_tool("brochure", {})).content
    image = Image.open(io.BytesIO(base64.b64decode(picture.data)))
    assert (image.getpixel((0, 1)), image.getpixel((0, 0)), caption.text) == ((255, 0, 0), (0, 0, 0), "A red corner.")


def test_a_one_shot_call_finds_a_tool(unity):
    assert json.loads(run_command("call", "get_car", "car=Door", "--project", unity.root).stdout)["name"] == "Door"


@pytest.mark.anyio
async def test_the_manuals_examples_compile_and_tools_change_across_a_reload(command, tmp_path):
    examples = re.findall(r"```csharp\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    with StandIn(command, unity_project(tmp_path)) as unity, served(tmp_path) as server:

        async def called(name, **arguments):
            return text_of(await client.call_tool("call_tool", {"name": name, "arguments": arguments}))

        async with server.client() as client:
            assert "There is no tool" in await called("find_cars")
            saved(unity, "\n".join(examples).replace("\n", "\r\n").encode("utf-8-sig"))
            assert json.loads(await called("find_cars", query="door"))["total"] == 1
            assert "2 stops" in await called("set_route", car="Door", stops=[{"position": "1,2,3"}] * 2)
            (tmp_path / SCRIPT).write_text("\n".join(examples).replace('stops."', 'halts."'))
            assert "1 halts" in await called("set_route", car="Door", stops=[{"position": "1,2,3"}])
            (tmp_path / SCRIPT).write_text("class Broken : Nothing { }")
            assert "do not compile" in await called("find_cars")
            saved(unity, "\n".join(examples).replace("FindCars", "ListCars").replace("Find cars", "List cars"))
            assert "There is no tool" in await called("find_cars")
            assert "List cars by name" in text_of(await client.call_tool("search_tools", {"query": "list cars"}))


def test_without_unity_a_tool_is_named_with_the_way_to_run_it(tmp_path):
    root = unity_project(tmp_path)
    (root / SCRIPT).parent.mkdir()
    (root / SCRIPT).write_text(SOURCE)
    run_command("link", root)
    with opened(root) as call:
        assert "find_cars" in str(call("search_tools", query="find cars")["needsEditor"])
        with pytest.raises(UnknownTool, match="start_unity"):
            call("find_cars")
