"""A tiny project whose `McpTools/` a test writes, as a user would."""

import textwrap
from contextlib import contextmanager

import pytest

from scenewright import ToolError
from tests.projects import opened, sbox_project

PRELUDE = "from dataclasses import dataclass, field; from typing import *; from scenewright import *\n"


class Toolbox:
    def __init__(self, root, call):
        self.root = root
        self.call = call
        self.editor = call.editor

    def write(self, source, name="my_tools.py"):
        """Save a tool file. Its imports are supplied on the line that the opening quotes are on."""
        path = self.root / "McpTools" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(PRELUDE + textwrap.dedent(source).removeprefix("\n"), encoding="utf-8")
        return path

    def tool(self, name):
        return self.editor.tools.find(name)

    def shared(self, name):
        """The globals of a tool's file, through which a test and a tool can signal each other."""
        return self.tool(name).function.__globals__

    def failure(self, tool, /, **arguments):
        with pytest.raises(ToolError) as raised:
            self.call(tool, **arguments)
        return raised.value

    def load_errors(self):
        return self.call("search_tools", query="anything").get("loadErrors", [])

    def console(self, **arguments):
        return self.call("read_console", **arguments)["entries"]

    def names(self):
        return [found["name"] for found in self.call("find_game_objects", limit=500)["gameObjects"]]


@contextmanager
def toolbox(folder, project=sbox_project, **options):
    root = project(folder)
    with opened(root, **options) as call:
        yield Toolbox(root, call)


@pytest.fixture
def box(tmp_path):
    with toolbox(tmp_path) as made:
        yield made
