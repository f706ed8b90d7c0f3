"""Writing a tool with nothing to go by but what the endpoint says."""

import re

import pytest

from scenewright import Editor, GameObject, InvalidArgument, NotFound, Vector3
from tests.clients import served
from tests.projects import contents, unity_project


def trying(line):
    return f"@tool\ndef attempt(editor: Editor):\n    item = editor.scene.find('Player')\n    {line}\n"


@pytest.mark.anyio
async def test_an_agent_finds_the_example_saves_it_and_calls_it(tmp_path):
    root = unity_project(tmp_path)
    with served(root, allow_edits=True) as server:
        async with server.client() as client:
            assert "describe_tool_api" not in [tool.name for tool in (await client.list_tools()).tools]
            found = await client.call_tool("search_tools", {"query": "how do I add my own tool"})
            name = found.structured_content["tools"][0]["name"]
            guide = (await client.call_tool("call_read_only_tool", {"name": name})).content[0].text
            assert str(root.resolve() / "McpTools") in guide
            (root / "McpTools").mkdir()
            (root / "McpTools/lift.py").write_text(guide.split("```")[1].removeprefix("python"))
            await client.call_tool("lift_tagged", {"tag": "Player", "height": 2})
            player = await client.call_tool("get_game_object", {"target": "Player"})
    assert player.structured_content["transform"]["position"] == {"x": 0, "y": 2, "z": 0}


@pytest.mark.parametrize("cls", [Editor, GameObject, Vector3])
def test_the_guide_has_every_public_member(box, cls):
    text = box.call("describe_tool_api", name=cls.__name__.lower())
    assert set(re.findall(r"^  ([a-z]\w*)", text, re.M)) == {name for name in dir(cls) if name[0] != "_"}
    assert text in box.call("describe_tool_api")
    assert isinstance(box.failure("describe_tool_api", name="Scene Manager"), NotFound)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("editor.find_objects(tag='x')", "scene.find_all"),
        ("item.chldren", "Closest: children"),
        ("item.position.y += 1", "position += Vector3(0, 1, 0)"),
        ("item.component('Rigidbody').mass = 2", 'item["mass"]'),
        ("item.transform.position", "itself has `position`"),
        ("item.component('Rigidbdy')['mass'] = 2", "`components()` lists them"),
        ("editor.call('list_scenes')['scenes']", "`data`"),
        ("editor.scene.find_all(label='x')", "describe_tool_api with name=SceneHandle"),
        ("(lambda: 1 / 0)()", "ZeroDivisionError"),
    ],
)
def test_a_tools_mistake_gives_its_line_and_what_to_write(box, line, advice):
    box.write(trying(line))
    before = contents(box.root)
    message = str(box.failure("attempt"))
    assert "At McpTools/my_tools.py:5." in message and advice in message
    assert contents(box.root) == before


def test_an_async_tools_mistake_is_placed_in_the_helper_that_made_it(box):
    box.write("def fail(): return {}['key']", "helpers.py")
    box.write("import helpers\n@tool.read_only\nasync def attempt(): helpers.fail()")
    assert str(box.failure("attempt")).endswith("\nAt McpTools/helpers.py:2.")


def test_a_call_takes_keywords_and_a_vector_takes_an_index(box):
    made = "editor.call('create_game_object', name='Post', position='1,2,3').data['id']"
    box.write(trying(f"at = editor.scene.find({made}).position; return [at[0], at[-1], at['y']]"))
    assert box.call("attempt") == [1, 3, 2]
    with pytest.raises(InvalidArgument, match="not both"):
        box.editor.call("list_scenes", {"limit": 1}, offset=1)


@pytest.mark.parametrize(
    "broken", ["@tool.read_only\ndef answer(loud: bool:", "@tool.read_only\ndef answer(loud: complex): return 2"]
)
def test_the_last_good_version_of_a_tool_says_that_it_is_one(box, broken):
    box.write("@tool.read_only\ndef answer(): return {'version': 1}")
    box.write("@tool.read_only\ndef other(): return {}", "other.py")
    assert box.call("answer") == {"version": 1}
    box.write(broken)
    (warning,) = box.call("answer")["warnings"]
    assert "earlier version of answer" in warning and "McpTools/my_tools.py:" in warning
    assert box.call("call_tools", calls=[{"name": "answer"}])["warnings"] == [warning]
    assert warning in str(box.failure("answer", loud=True))
    assert warning in str(box.failure("call_tools", calls=[{"name": "answer", "arguments": {"loud": True}}]))
    assert box.call("other") == {}
    box.write("@tool.read_only\ndef answer(): return {'version': 3}")
    assert box.call("answer") == {"version": 3}
