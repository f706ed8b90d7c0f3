import json

import pytest

from scenewright import ToolError
from scenewright.toolkit.cap import MAX_CHARACTERS, capped

TOOLS = """
ROWS = [{"number": number, "text": "x" * 300} for number in range(400)]

@tool.read_only
def rows(limit: int = 400, offset: int = 0):
    return {"rows": ROWS[offset:][:limit], "total": 400, "offset": offset, "limit": limit, "hasMore": False}

@tool.read_only
def bare(offset: int = 0): return ROWS[offset:]

@tool.read_only
def nested(depth: int = 1): return {"field": {"value": ROWS}}

@tool.read_only
def lines(depth: int = 1): return "\\n".join(f"line {number} ends here" for number in range(9000))

@tool.read_only
def many_blocks(): return Result.raw(*({"type": "text", "text": "x" * 500} for _ in range(200)))

@tool
def edit(editor: Editor, kind: str):
    for _ in range(100):
        editor.scene.create()
    editor.warn("Mind this.")
    wide = {str(a): {str(b): {str(c): "y" * 300 for c in range(20)} for b in range(20)} for a in range(20)}
    return {"list": {"rows": ROWS}, "bare": ROWS, "text": "z" * 99_000, "wide": wide}[kind]
"""


def sent(box, name, dry_run=False, **arguments):
    result = capped(box.editor.call(name, arguments, dry_run=dry_run))
    assert sum(len(block["text"]) for block in result.blocks) <= MAX_CHARACTERS
    assert result.structured in (None, result.data)
    return result


@pytest.fixture(autouse=True)
def tools(box):
    box.write(TOOLS)


def test_following_a_cut_list_gives_every_item_once(box):
    numbers, offset, pages = [], 0, 0
    while offset is not None:
        page = sent(box, "rows", offset=offset).structured
        numbers += [row["number"] for row in page["rows"]]
        offset, pages = page["nextOffset"] if page["hasMore"] else None, pages + 1
        assert offset is None or (f"offset {offset}" in page["sizeLimit"] and offset == page["offset"] + page["limit"])
    assert (numbers, pages) == (list(range(400)), 4)


def test_a_bare_list_is_followed_by_a_note_on_how_to_go_on(box):
    result = sent(box, "bare", offset=10)
    assert f"offset {10 + len(result.data)}" in result.blocks[1]["text"]


def test_a_batch_of_reads_says_which_call_to_go_on_from(box):
    page = sent(box, "call_tools", calls=[{"name": "rows", "arguments": {"limit": 50}}] * 5).data
    assert (len(page["results"]), page["hasMore"]) == (2, True)
    assert "calls[2]" in page["sizeLimit"]


def test_a_list_inside_a_value_is_never_shortened(box):
    with pytest.raises(ToolError, match="Narrow the call with its arguments: depth"):
        sent(box, "nested")


def test_text_ends_at_a_line_and_says_how_to_narrow_the_call(box):
    *_, last, note = sent(box, "lines").data.splitlines()
    assert last.endswith("ends here")
    assert "depth" in note
    assert "of 200 blocks" in sent(box, "many_blocks").blocks[-1]["text"]


@pytest.mark.parametrize("kind", ["list", "bare", "text", "wide"])
def test_an_edit_with_a_huge_result_still_reads_as_a_success(box, kind):
    text = " ".join(block["text"] for block in sent(box, "edit", kind=kind).blocks)
    assert all(words in text for words in ('"step":1', "main.scene", "Mind this.", "succeeded"))


def test_a_dry_run_keeps_the_start_of_its_diff(box):
    shown = sent(box, "edit", dry_run=True, kind="list").data
    assert "main.scene" in shown["diff"][:200]
    assert len(json.dumps(shown)) > MAX_CHARACTERS / 4
