"""What agents get shortened, that scripts get it whole, and that the rest can be asked for."""

import json
import re

import pytest

from scenewright.toolkit.result import FullResults
from tests.clients import served, text_of
from tests.projects import SBOX, UNITY, contents, sbox_project

pytestmark = pytest.mark.anyio


async def ask(server, tool, /, **arguments):
    async with server.client() as client:
        result = await client.call_tool(tool, arguments)
    assert not result.is_error, text_of(result)
    return result.structured_content or [block.text for block in result.content]


async def preview(server, tool, /, **arguments):
    """A dry run as an agent gets it, and as a script does."""
    call = {"name": tool, "arguments": arguments, "dryRun": True}
    return await ask(server, "call_tool", **call), server.rpc("unity/callTool", call)["result"]


async def in_full(server, shown, key):
    id, text = re.search(r"get_full_result with id (\w+)", shown["shortened"])[1], ""
    while True:
        page, *note = await ask(server, "get_full_result", id=id, key=key, offset=len(text))
        text += page
        if not note:
            return text
        assert note[0].endswith(f"Go on with offset {len(text)}.")


def creations(count):
    return [{"name": "create_game_object", "arguments": {"name": f"Box {at}"}} for at in range(count)]


async def test_a_dry_run_of_a_delete_names_the_files_and_the_rest_can_be_asked_for(own_server, root):
    shown, whole = await preview(own_server, "delete_asset", path=UNITY.other_scene)
    files = [UNITY.other_scene, f"{UNITY.other_scene}.meta"]
    assert shown["diff"] == "".join(f"diff --git a/{file} b/{file}\ndeleted file mode 100644\n" for file in files)
    assert shown == whole | {"diff": shown["diff"], "shortened": shown["shortened"]}
    assert all(f"\n-{line}\n" in whole["diff"] for line in (root / UNITY.other_scene).read_text().splitlines())
    assert await in_full(own_server, shown, "diff") == whole["diff"]


async def test_a_dry_run_of_a_move_shows_the_rewritten_references_and_not_the_moved_file(tmp_path):
    with served(sbox_project(tmp_path)) as server:
        shown, whole = await preview(server, "move_asset", path=SBOX.prefab, newPath="Assets/light.prefab")
    assert "RootObject" in whole["diff"]
    assert "RootObject" not in shown["diff"]
    assert re.search(r'^\+.*"light.prefab"', shown["diff"], re.MULTILINE)
    assert shown["files"] == [SBOX.prefab, "Assets/light.prefab", SBOX.scene]


async def test_a_dry_run_of_moving_a_folder_counts_its_files_and_still_shows_the_rewritten_references(tmp_path):
    root = sbox_project(tmp_path)
    (root / "Assets/icons").mkdir()
    for number in range(8):
        (root / f"Assets/icons/{number}.png").write_bytes(bytes([0, number]))
    (root / "Assets/hud.scss").write_text('a { background-image: url("icons/1.png"); }\n')
    with served(root) as server:
        shown, _ = await preview(server, "move_asset", path="Assets/icons", newPath="Assets/pictures")
    assert shown["diff"].startswith("[8 deleted and 8 new files are not shown.")
    assert re.findall("^diff --git a/(.+) ", shown["diff"], re.MULTILINE) == ["Assets/hud.scss"]
    assert "Assets/pictures/7.png (renamed from Assets/icons/7.png)" in shown["summary"]


async def test_a_dry_run_of_deleting_objects_counts_the_lines_and_shows_the_cleared_reference(own_server):
    shown, whole = await preview(own_server, "delete_game_object", target="Level")
    added = re.compile(r"^\+(?!\+\+ ).*", re.MULTILINE)
    assert added.findall(shown["diff"]) == added.findall(whole["diff"]) == ["+  target: {fileID: 0}"]
    counted = sum(map(int, re.findall(r"\[(\d+) removed lines", shown["diff"])))
    assert counted > 100
    assert counted + shown["diff"].count("\n-") == whole["diff"].count("\n-")
    assert "/Level/Secret/Coin" in shown["summary"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("set_transform", {"target": "Door", "position": "4,5,6"}), ("create_scene", {"path": "Assets/New.unity"})],
)
async def test_a_dry_run_that_removes_nothing_prints_its_diff(own_server, tool, arguments):
    shown, _whole = await preview(own_server, tool, **arguments)
    assert re.search(r"^\+  (m_LocalPosition: \{x: 4, y: 5, z: 6\}|m_Fog: 0)$", shown["diff"], re.MULTILINE)


async def test_a_large_batch_gives_ids_and_whole_reads_and_the_rest_without_editing_again(own_server, root):
    read = {"name": "get_game_object", "arguments": {"target": "Door"}}
    shown = await ask(own_server, "call_tools", calls=[read, read, *creations(400)])
    saved = contents(root)
    whole = json.loads(await in_full(own_server, shown, "results"))
    assert [result["name"] for result in whole] == ["Door", "Door", *(f"Box {at}" for at in range(400))]
    assert shown["results"] == [*whole[:3], *({"id": result["id"]} for result in whole[3:50])]
    assert contents(root) == saved
    assert saved[UNITY.scene].count(b"m_Name: Box ") == 400


async def test_a_large_batch_keeps_a_late_result_that_says_something_new(own_server):
    deletions = [{"name": "delete_game_object", "arguments": {"target": f"Box {at}"}} for at in range(60)]
    await ask(own_server, "call_tools", calls=creations(60))
    door = {"name": "delete_game_object", "arguments": {"target": "Door"}}
    results = (await ask(own_server, "call_tools", calls=[*deletions, door]))["results"]
    assert (len(results), results[0]["referencesCleared"], results[60]["referencesCleared"]) == (61, 0, 1)


async def test_a_small_batch_and_a_scripts_large_one_stay_whole(own_server):
    small = await ask(own_server, "call_tools", calls=creations(10))
    large = own_server.rpc("unity/callTools", {"calls": creations(60)})["result"]
    assert [result["name"] for result in small["results"]] == [f"Box {at}" for at in range(10)]
    assert [result["name"] for result in large["results"]] == [f"Box {at}" for at in range(60)]
    assert "shortened" not in small | large


async def test_a_dry_run_of_a_large_batch_ends_its_diff_early(own_server):
    shown = await ask(own_server, "call_tools", calls=creations(100), dryRun=True)
    assert len(json.dumps(shown)) < 14_000
    assert shown["diff"].endswith("\n[The diff goes on.]\n")
    assert (await in_full(own_server, shown, "diff")).count("\n+  m_Name: Box ") == 100


async def test_a_large_delete_counts_its_files(own_server, root):
    files = [f"Assets/Notes/{at:02}.txt" for at in range(80)]
    (root / "Assets/Notes").mkdir()
    for file in files:
        (root / file).write_text("A note")
    shown = await ask(own_server, "delete_asset", path="Assets/Notes")
    assert (shown["files"], shown["fileCount"]) == (files[:50], 80)
    assert json.loads(await in_full(own_server, shown, "files")) == files
    assert not (root / "Assets/Notes").exists()


async def test_asking_for_what_was_not_kept_says_what_to_do(own_server):
    shown, _whole = await preview(own_server, "delete_asset", path=UNITY.other_scene)
    id = re.search(r"with id (\w+)", shown["shortened"])[1]
    async with own_server.client() as client:
        gone = await client.call_tool("get_full_result", {"id": "r0", "key": "diff"})
        other = await client.call_tool("get_full_result", {"id": id, "key": "files"})
    assert gone.is_error
    assert "Repeat a dry run" in text_of(gone)
    assert other.is_error
    assert "These were: diff." in text_of(other)


async def test_a_search_gives_two_schemas_and_names_the_next_tools(server):
    query = "delete an object"
    whole = server.rpc("unity/searchTools", {"query": query})["result"]
    shown = await ask(server, "search_tools", query=query)
    assert shown["tools"] == whole["tools"][:2]
    assert list(shown["next"]) == [tool["name"] for tool in whole["tools"][2:5]]
    assert await ask(server, "search_tools", query=query, limit=5) == whole
    last = whole["tools"][4]
    assert (await ask(server, "search_tools", query=last["name"]))["tools"] == [last]


def test_the_oldest_parts_are_forgotten_and_the_latest_is_kept_however_large():
    kept = FullResults()
    ids = [kept.keep({"diff": "x" * 1_500_000}) for _ in range(3)]
    assert [kept.get(id) is not None for id in ids] == [False, True, True]
    ids.append(kept.keep({"diff": "x" * 5_000_000}))
    assert [kept.get(id) is not None for id in ids] == [False, False, False, True]
