from itertools import chain
from pathlib import Path

import pytest

from scenewright.toolkit.search import phrasings, unoffered
from tests.projects import opened, sbox_project, unity_project
from tests.toolbox import toolbox


def best(box, query, count=1):
    return [tool["name"] for tool in box.call("search_tools", query=query, limit=count)["tools"]]


def test_a_name_outweighs_a_description_which_outweighs_an_argument(box):
    box.write("""
        @tool
        def first(zebra: int): "Does one thing."
        @tool
        def second(): "Feeds the zebras."
        @tool
        def zebra_third(): "Does another thing."
    """)
    assert best(box, "zebra", 5) == ["zebra_third", "second", "first"]


@pytest.mark.parametrize(
    ("query", "tool"),
    [
        ("getSceneHierarchy", "get_scene_hierarchy"),
        ("duplicating objects", "duplicate_game_object"),
        ("dupilcate", "duplicate_game_object"),
        ("dupl", "duplicate_game_object"),
        ("clone the crate", "duplicate_game_object"),
        ("make the door child of the wall", "move_game_object"),
        ("take the audio source off the door", "remove_component"),
        ("take back that mistake", "undo"),
    ],
)
def test_a_tool_is_found_by_its_name_a_stem_a_typo_or_a_developers_word(box, query, tool):
    assert best(box, query) == [tool]


def test_a_projects_own_tool_is_found_by_its_summary_where_built_in_tools_have_the_same_words(box):
    box.write('@tool\ndef jitter(): "Nudge trees."')
    assert best(box, "nudge trees") == ["jitter"]


def test_descriptions_in_any_script_are_searched(box):
    box.write('@tool\ndef one(): "Расставить деревья."\n@tool\ndef two(): "敵を配置する"')
    assert (best(box, "ДЕРЕВЬЯ"), best(box, "配置")) == (["one"], ["two"])


def test_an_empty_query_pages_through_every_tool_and_nonsense_finds_none(box):
    page = box.call("search_tools", limit=2, offset=1)
    every = [tool.name for tool in box.editor.tools.all()]
    assert ([tool["name"] for tool in page["tools"]], page["total"], page["hasMore"]) == (every[1:3], len(every), True)
    assert box.call("search_tools", query="qqqzzz")["total"] == 0


@pytest.mark.parametrize("use", ["tuning", "held-out"])
def test_nine_requests_in_ten_have_the_right_tool_in_the_top_three(tmp_path, use):
    lines = Path(__file__).with_name("requests.tsv").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if line.endswith(f"\t{use}")]
    with toolbox(tmp_path, unity_project) as box:
        found = sum(not set(best(box, request, 3)).isdisjoint(tools.split(",")) for request, tools, _use in rows)
    assert len(rows) >= 60
    assert found / len(rows) >= 0.9


def test_every_phrasing_is_of_a_tool_that_exists():
    reference = (Path(__file__).parents[2] / "docs/tools.md").read_text("utf-8")
    assert [name for name in phrasings() if f"### {name}\n" not in reference] == []


def test_a_job_that_no_tool_does_is_said_to_be_one_until_the_project_has_such_a_tool(box):
    assert "No tool bakes" in box.call("search_tools", query="baking the occlusion for this level")["noTool"]
    box.write('@tool\ndef cull(): "Bake the occlusion."')
    assert "noTool" not in box.call("search_tools", query="baking the occlusion for this level")


def test_writing_code_is_said_to_have_no_tool(box):
    assert "No tool writes scripts" in box.call("search_tools", query="edit C# source code of a script")["noTool"]


def test_no_request_that_a_tool_answers_is_said_to_have_none(box):
    every = [box.editor.tools.built_in(name) for name in phrasings()]
    lines = Path(__file__).with_name("requests.tsv").read_text("utf-8").splitlines()
    requests = [line.split("\t")[0] for line in lines if not line.startswith("#")]
    requests += ["set a light to baked", "add a baked light", "add a camera from the Cinemachine package"]
    assert [each for each in (*requests, *chain(*phrasings().values())) if unoffered(each, every)] == []


@pytest.mark.parametrize(
    ("query", "name"), [("bake the navmesh", "bake"), ("build an exe of the game", "build_player")]
)
def test_what_only_one_engine_has_a_tool_for_is_said_to_be_lacking_only_in_the_other(tmp_path, query, name):
    with opened(unity_project(tmp_path / "unity")) as unity, opened(sbox_project(tmp_path / "sbox")) as sbox:
        found = unity("search_tools", query=query)
        assert (found["tools"][0]["name"], "noTool" in found) == (name, False)
        assert "noTool" in sbox("search_tools", query=query)
