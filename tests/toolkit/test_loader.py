import gc
import sys
import weakref

import pytest

from scenewright.errors import UnknownTool
from scenewright.toolkit import loader
from tests.toolbox import toolbox


def answering(value, name="answer"):
    return f"@tool.read_only\ndef {name}(): return {value}\n"


def test_a_tool_appears_changes_and_vanishes_with_its_file(box):
    changes = []
    box.editor.tools.on_change(lambda: changes.append(1))
    assert isinstance(box.failure("answer"), UnknownTool)
    for value in range(5):  # Saved faster than file times tick, and always the same size.
        path = box.write(answering(value))
        assert box.call("answer") == value
    assert box.editor.tools.refresh() is False
    path.unlink()
    assert isinstance(box.failure("answer"), UnknownTool)
    assert len(changes) == 6


@pytest.mark.parametrize(
    "statement",
    [
        "from lib.numbers_of import VALUE",
        "import lib.numbers_of; VALUE = lib.numbers_of.VALUE",
        "from lib import numbers_of as n; VALUE = n.VALUE",
        "from .lib.numbers_of import VALUE",
        "from McpTools.lib.numbers_of import VALUE",
    ],
)
def test_a_change_to_a_helpers_helper_reaches_the_tool(box, statement):
    box.write("from base import VALUE", "lib/numbers_of.py")
    box.write(f"{statement}\n{answering('VALUE')}")
    assert "No module named 'base'" in box.load_errors()[0]
    for value in (1, 2):
        box.write(f"VALUE = {value}", "lib/base.py")
        assert box.call("answer") == value
    assert box.load_errors() == []
    assert list(box.root.rglob("__pycache__")) == []


def test_a_file_keeps_its_state_when_an_unrelated_one_changes(box):
    box.write("calls = []\n" + answering("calls.append(1) or len(calls)"))
    box.call("answer")
    box.write(answering(0, "other"), "other.py")
    assert box.call("answer") == 2


def test_files_shadow_neither_the_standard_library_nor_another_projects(box, tmp_path_factory):
    box.write("VALUE = 'mine'", "helper.py")
    box.write("raise_nothing = 1", "random.py")
    source = "import helper, random\n" + answering("[helper.VALUE, hasattr(random, 'seed')]")
    box.write(source)
    with toolbox(tmp_path_factory.mktemp("second")) as second:
        second.write("VALUE = 'theirs'", "helper.py")
        second.write(source)
        assert (box.call("answer"), second.call("answer")) == (["mine", True], ["theirs", True])
    assert "helper" not in sys.modules


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("def broken(:", "SyntaxError"),
        ("raise ValueError('no luck')", "ValueError: no luck"),
        ("import sys; sys.exit(3)", "sys.exit(3)"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    ],
)
def test_a_file_that_fails_to_load_keeps_its_last_good_tools(box, line, words):
    box.write(answering(1))
    box.write(answering(5, "other"), "other.py")
    assert box.call("answer") == 1
    box.write(answering(2) + line)
    assert (box.call("answer"), box.call("other")) == (1, 5)
    (error,) = box.load_errors()
    assert error.startswith("McpTools/my_tools.py:4: ")
    assert words in error
    assert [entry["message"] for entry in box.console(minimumLevel="error")] == [error]
    box.write(answering(3))
    assert (box.call("answer"), box.load_errors()) == (3, [])


def test_a_file_that_never_finishes_loading_holds_up_the_others_only_once(box, monkeypatch):
    monkeypatch.setattr(loader, "LOAD_SECONDS", 1)
    box.write("import threading; threading.Event().wait(3)", "stuck.py")
    box.write(answering(1), "works.py")
    assert box.call("answer") == 1
    assert "stuck.py: Still loading" in box.load_errors()[0]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import socket\n@tool\ndef odd(line: list[socket.socket]): ...", "Parameter 'line': socket has no JSON"),
        ("\n\n@tool\ndef odd(line: 'Missing'): ...", "Missing"),
        ("\n\n@tool\ndef odd(*lines: str): ...", "Use a list"),
        ("\n\n@tool('has space')\ndef odd(): ...", "ASCII letters"),
        ("class A:\n  @tool\n  def odd(self): ...", "@staticmethod"),
        ("\n\n@tool\ndef searchTools(): ...", "clashes with a built-in"),
    ],
)
def test_a_function_that_cannot_be_a_tool_is_named_and_its_neighbours_work(box, source, words):
    box.write(f"{source}\n{answering(1)}")
    (error,) = box.load_errors()
    assert error.startswith("McpTools/my_tools.py:3: ")
    assert words in error
    assert box.call("answer") == 1


def test_a_name_stays_with_the_file_that_had_it(box):
    first = box.write(answering(1), "z.py")
    assert box.call("answer") == 1
    box.write(answering(2), "a.py")
    assert box.call("answer") == 1
    assert box.load_errors() == ["McpTools/a.py:2: The name answer clashes with one in McpTools/z.py. Rename it."]
    first.unlink()
    assert (box.call("answer"), box.load_errors()) == (2, [])


def test_an_imported_tool_is_no_clash(box):
    box.write(answering(1), "first.py")
    box.write("from first import answer\n" + answering("answer() + 1", "more"))
    assert (box.call("more"), box.load_errors()) == (2, [])


def test_a_file_saved_on_windows_loads(box):
    source = '@dataclass\nclass A:\n  x: int\n  """Größe."""\n@tool.read_only\ndef answer(a: A): return "日本"\n'
    path = box.write(source, "Мои tools.v2.PY")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_text("utf-8").replace("\n", "\r\n").encode())
    assert box.call("answer", a={"x": 1}) == "日本"
    assert box.tool("answer").input_schema["properties"]["a"]["properties"]["x"]["description"] == "Größe."


def test_hidden_files_and_links_in_a_circle_are_passed_over(box):
    box.write("syntax error", ".#lock.py")
    folder = box.write(answering(1)).parent
    (folder / "again").symlink_to(folder, target_is_directory=True)
    assert (box.call("answer"), box.load_errors()) == (1, [])


def test_no_project_tools_runs_none_of_the_projects_code(tmp_path):
    with toolbox(tmp_path, project_tools=False) as box:
        box.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()\n{answering(1)}")
        assert isinstance(box.failure("answer"), UnknownTool)
    assert not (tmp_path / "ran").exists()


def test_a_reload_lets_go_of_the_old_code(box):
    source = "@dataclass\nclass A:\n  x: int = {}\n@tool.read_only\ndef answer(a: A) -> A: return a"
    box.write(source.format(1))
    box.call("answer", a={})
    box.call("search_tools", query="answer")
    old = weakref.ref(box.shared("answer")["A"])
    box.write(source.format(2))
    assert box.call("answer", a={}) == {"x": 2}
    gc.collect()
    assert old() is None
