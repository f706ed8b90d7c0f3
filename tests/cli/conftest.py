import pytest
from click.testing import CliRunner

from scenewright.cli import scenewright
from tests.projects import unity_project


@pytest.fixture
def root(tmp_path):
    return unity_project(tmp_path / "game")


@pytest.fixture
def run():
    """Run a command in this process, which is quicker than starting one. Its ToolError is raised."""

    def run(*arguments):
        result = CliRunner().invoke(scenewright, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    return run
