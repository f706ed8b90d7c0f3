import json

import pytest

from scenewright import InvalidArgument, NotFound
from tests.projects import SBOX, contents

TOOLS = """
from PIL import Image

@tool.read_only
def echo(value: Json): return {"value": value}

@tool.read_only
def picture(): return Image.new("L", (1, 1))

@tool
def mark(thing: GameObject): thing.name += "!"
"""


@pytest.fixture(autouse=True)
def tools(box):
    box.write(TOOLS)


def create(name, **more):
    return {"name": "create_game_object", "arguments": {"name": name}} | more


def echo(value, **more):
    return {"name": "echo", "arguments": {"value": value}} | more


def test_later_calls_use_earlier_ids_and_one_undo_takes_all_back(box):
    before = contents(box.root)
    child = {"name": "createGameObject", "arguments": {"name": "Knob", "parentId": "$door.id"}}
    result = box.call("call_tools", calls=[create("Gate", **{"as": "door"}), child])
    assert (len(result["results"]), result["files"], result["step"]) == (2, [SBOX.scene], 1)
    assert box.call("get_game_object", path="/Gate/Knob")["id"] == result["results"][1]["id"]
    box.call("undo")
    assert contents(box.root) == before


@pytest.mark.parametrize(
    ("sent", "received"),
    [
        ("$a.value.List[1]", 2),
        ({"$a": ["$a.value.list.0"], "m_Key": 0}, {"$a": [1], "m_Key": 0}),
        (json.dumps({"k": "$a.value.list.0"}), '{"k": 1}'),
        ("$$a.value", "$a.value"),
        *((text, text) for text in ("$5", "$$5", "$other.id", "$a costs more", "pay $a", "$", '{"k":  "$5"}')),
    ],
)
def test_only_a_whole_string_that_names_a_label_is_a_reference(box, sent, received):
    results = box.call("call_tools", calls=[echo({"list": [1, 2]}, **{"as": "a"}), echo(sent)])["results"]
    assert results[1] == {"value": received}


@pytest.mark.parametrize(
    ("last", "words"),
    [
        ({"name": "delete_game_object", "arguments": {"path": "/Nobody"}}, "Nobody"),
        ({"name": "no_such_tool"}, "There is no tool"),
        (echo("$made.idd"), "there is no idd"),
        (echo("$late.id", **{"as": "late"}), "before the call labelled late"),
        (echo(1, **{"as": "5"}), "does not start with a digit"),
        ({"name": "call_tools", "arguments": {"calls": [echo(1)]}}, "cannot be a batch"),
        ({"name": "mark", "each": [{"thing": "Floor"}, {"thing": "Nobody"}]}, "each[1]: "),
        ({"name": "mark", "where": {"nameFilter": "Nobody"}}, "matches no object"),
        ({"name": "mark", "where": {"nmeFilter": "Floor"}}, "Closest: nameFilter"),
        (echo(1, where={}), "needs a tool that takes an object"),
    ],
)
def test_a_failure_names_the_call_and_changes_nothing(box, last, words):
    before = contents(box.root)
    opening = {"name": "open_scene", "arguments": {"path": SBOX.other_scene}}
    message = str(box.failure("call_tools", calls=[opening, create("A", **{"as": "made"}), last]))
    assert f"Call 3 of 3 (calls[2], {last['name']})" in message
    assert words in message
    assert contents(box.root) == before
    assert box.call("editor_status")["openScene"] == SBOX.scene


def test_each_repeats_a_call_and_answers_briefly(box):
    calls = [create("Tile", each=[{"Name": f"Tile {n}"} for n in range(200)], **{"as": "tiles"}), echo("$tiles.199.id")]
    made, last = box.call("call_tools", calls=calls)["results"]
    assert made["count"] == 200
    assert len(json.dumps(made)) < 5_000
    assert box.call("get_game_object", id=last["value"])["name"] == "Tile 199"


def test_where_feeds_every_match_even_past_a_page_of_the_finder(box):
    box.call("call_tools", calls=[create("Weed", each=[{}] * 510)])
    (marked,) = box.call("call_tools", calls=[{"name": "mark", "where": {"nameFilter": "weed"}}])["results"]
    assert marked["count"] == box.call("find_game_objects", nameFilter="Weed!")["totalMatches"] == 510


def test_where_works_in_the_scene_of_its_call(box):
    rename = {"name": "rename_game_object", "arguments": {"newName": "Deck"}, "where": {"nameFilter": "Floor"}}
    assert isinstance(box.failure("call_tools", calls=[rename]), NotFound)
    assert box.call("call_tools", calls=[rename], scene=SBOX.other_scene)["files"] == [SBOX.other_scene]
    rename = rename | {"arguments": {"newName": "Roof", "scene": SBOX.other_scene}, "where": {"nameFilter": "Deck"}}
    assert box.call("call_tools", calls=[rename])["files"] == [SBOX.other_scene]


def test_where_skips_a_match_that_went_with_its_deleted_parent(box):
    result = box.call("call_tools", calls=[{"name": "delete_game_object", "where": {}}])
    assert box.names() == []
    assert result["results"][0]["count"] == 4
    assert any("skipped" in warning for warning in result["warnings"])


def test_pictures_follow_the_results_as_further_blocks(box):
    result = box.editor.call("call_tools", {"calls": [{"name": "picture"}, echo(1)]})
    assert [block["type"] for block in result.blocks] == ["text", "image"]
    assert result.data == {"results": ["[image: content block 2]", {"value": 1}]}


def test_a_dry_run_of_a_batch_leaves_the_files_and_the_open_scene(box):
    before = contents(box.root)
    calls = [{"name": "open_scene", "arguments": {"path": SBOX.other_scene}}, create("Ghost")]
    dry = box.call("call_tools", calls=calls, dryRun="true")
    assert ("Ghost" in dry["diff"], len(dry["result"]["results"])) == (True, 2)
    assert (contents(box.root), box.call("editor_status")["openScene"]) == (before, SBOX.scene)


def test_a_batch_holds_five_thousand_calls_repeats_included(box):
    assert len(box.call("call_tools", calls=[echo(1)] * 5_000)["results"]) == 5_000
    for calls in ([echo(1)] * 5_001, [echo(1, each=[{}] * 4_999), {"name": "mark", "where": {}}]):
        error = box.failure("call_tools", calls=calls)
        assert isinstance(error, InvalidArgument)
        assert "5,000" in str(error)
