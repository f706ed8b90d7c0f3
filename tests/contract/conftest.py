import difflib

import pytest

from scenewright import InvalidArgument
from tests.projects import SBOX, UNITY, contents, opened, sbox_project, unity_project
from tests.sbox_newest import newest_sbox_project

pytest.register_assert_rewrite("tests.contract.edits")


class Project:
    """A tiny project, open, and the checks that every test of the contract makes."""

    def __init__(self, engine, root, paths, call):
        self.engine, self.root, self.paths, self.call = engine, root, paths, call
        self.file = root / paths.scene

    def pick(self, unity, sbox):
        """What differs between the engines by nature, such as the name of a built-in field."""
        return unity if self.engine == "unity" else sbox

    def object(self, target, **more):
        return self.call("get_game_object", target=target, **more)

    def children(self, target, **more):
        return [child["name"] for child in self.object(target, **more)["children"]]

    def value(self, property, target="Player", type="Patrol", **more):
        read = self.call("get_component", target=target, componentType=type, property=property, **more)
        (field,) = read["fields"].values()
        return field["value"]

    def set(self, property, value, target="Player", type="Patrol", **more):
        arguments = {"target": target, "componentType": type, "propertyName": property, "value": value}
        return self.call("set_component_property", **arguments, **more)

    def refuses(self, tool, /, error=InvalidArgument, **arguments):
        """The message with which a call fails, having changed nothing."""
        before = contents(self.root)
        with pytest.raises(error) as raised:
            self.call(tool, **arguments)
        assert contents(self.root) == before
        return str(raised.value)

    def changed_lines(self, before):
        """The lines that the scene has lost and gained, each marked - or +."""
        lines = [content.decode().splitlines(keepends=True) for content in (before, self.file.read_bytes())]
        return [line for line in list(difflib.unified_diff(*lines, n=0))[2:] if line[0] in "+-"]


@pytest.fixture(params=["unity", "sbox", "sbox-newest"])
def project(request, tmp_path):
    make = {"unity": unity_project, "sbox": sbox_project, "sbox-newest": newest_sbox_project}[request.param]
    engine, paths = ("unity", UNITY) if request.param == "unity" else ("sbox", SBOX)
    root = make(tmp_path / "game")
    with opened(root) as call:
        yield Project(engine, root, paths, call)


@pytest.fixture
def call(project):
    return project.call
