import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from scenewright import Conflict, Forbidden, ToolError
from tests.projects import contents
from tests.toolbox import toolbox

TOOLS = """
import asyncio, sys, threading

began, release, ran = threading.Event(), threading.Event(), []

@tool
def stuck(editor: Editor):
    editor.scene.create("Stuck")
    began.set()
    release.wait(20)

@tool
def note(): ran.append(1)

@tool
async def slow_edit(editor: Editor):
    editor.scene.create("Early")
    began.set()
    await asyncio.to_thread(release.wait, 20)
    await asyncio.to_thread(editor.main_thread, lambda: editor.scene.create("Late"))

@tool.read_only
async def slow_read(editor: Editor):
    began.set()
    try:
        await asyncio.to_thread(release.wait, 20)
    finally:
        ran.append(1)
    return [each.name for each in editor.scene.roots]

@tool.read_only
async def run_async(editor: Editor, code: str): return await asyncio.to_thread(eval, code, globals() | locals())

@tool.read_only
async def quits(): sys.exit(1)

@tool
def count(editor: Editor):
    for done in (0, 50, 100):
        editor.progress(done, 100, "counting")

@tool.read_only
def keep(editor: Editor): ran.append(editor)
"""

with_short_queue = pytest.mark.parametrize("box", [1], indirect=True)


@pytest.fixture
def box(tmp_path, request):
    with toolbox(tmp_path, queue_timeout=getattr(request, "param", 30)) as box, ThreadPoolExecutor() as box.pool:
        box.write(TOOLS)
        box.began, box.release, box.ran = (box.shared("stuck")[name] for name in ("began", "release", "ran"))
        yield box
        box.release.set()


def begin(box, name):
    future = box.pool.submit(box.call, name)
    assert box.began.wait(10)
    return future


@with_short_queue
def test_while_a_tool_is_stuck_status_names_it_and_waiting_calls_never_run(box):
    stuck = begin(box, "stuck")
    status = box.call("call_tool", name="editor_status")
    assert (status["running"]["tool"], status["projectName"]) == ("stuck", "Tiny")
    assert box.call("search_tools", query="stuck")["tools"][0]["name"] == "stuck"
    error = box.failure("note")
    assert isinstance(error, Conflict)
    assert "stuck has been running" in str(error)
    with pytest.raises(Conflict):
        asyncio.run(box.editor.call_async("note"))
    assert "timed out" in box.console()[0]["message"]
    box.release.set()
    stuck.result()
    assert "Stuck" in box.names()
    assert box.ran == []
    assert "running" not in box.call("editor_status")


def test_an_async_read_lets_other_calls_pass_and_then_sees_their_edits(box):
    reading = begin(box, "slow_read")
    box.call("create_game_object", name="Meanwhile")
    box.release.set()
    assert "Meanwhile" in reading.result(10)


@with_short_queue
def test_an_async_edit_has_the_project_to_itself_and_its_threads_can_join_in(box):
    editing = begin(box, "slow_edit")
    assert isinstance(box.failure("scene_tree"), Conflict)
    box.release.set()
    editing.result(10)
    assert {"Early", "Late"} <= set(box.names())
    box.call("undo")
    assert not {"Early", "Late"} & set(box.names())


@pytest.mark.parametrize("name", ["stuck", "slow_edit", "slow_read"])
def test_a_cancelled_call_never_commits(box, name):
    async def cancel():
        task = asyncio.create_task(box.editor.call_async(name))
        assert await asyncio.to_thread(box.began.wait, 10)
        task.cancel()
        await asyncio.wait([task])

    before = contents(box.root)
    asyncio.run(cancel())
    if name == "stuck":  # Only an async tool can be interrupted.
        box.release.set()
    assert not {"Stuck", "Early"} & set(box.names())
    assert contents(box.root) == before


def test_another_thread_reaches_the_project_only_through_main_thread(box):
    assert "editor.main_thread" in str(box.failure("run_async", code="editor.scene"))
    assert box.call("run_async", code="editor.main_thread(lambda: editor.scene.name)") == "main"
    assert isinstance(box.failure("run_async", code="editor.main_thread(lambda: editor.scene.create())"), Forbidden)


def test_after_its_call_a_tools_editor_can_only_read(box):
    box.call("keep")
    (editor,) = box.ran
    assert editor.main_thread(lambda: editor.scene.name) == "main"
    with pytest.raises(Forbidden):
        editor.main_thread(lambda: editor.scene.create())


def test_sys_exit_in_an_async_tool_ends_only_that_call(box):
    assert "sys.exit(1)" in str(box.failure("quits"))
    assert "sys.exit(1)" in str(box.failure("call_tools", calls=[{"name": "quits"}]))
    assert "Door" in box.names()


def test_progress_is_the_tools_own_or_in_a_batch_a_count_of_calls(box):
    heard = []
    box.editor.call("count", on_progress=lambda *step: heard.append(step))
    box.editor.call("call_tools", {"calls": [{"name": "count"}] * 2}, on_progress=lambda *step: heard.append(step))
    assert heard == [(0, 100, "counting"), (50, 100, "counting"), (100, 100, "counting"), (1, 2, None), (2, 2, None)]


def test_a_closed_editor_refuses_calls(box):
    box.editor.close()
    with pytest.raises(ToolError, match="closed"):
        box.call("scene_tree")
