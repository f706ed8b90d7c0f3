import pytest
from click.testing import CliRunner

from scenewright.cli import scenewright
from scenewright.clients import CLIENTS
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


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Every folder of the user's is a temporary one."""
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "me"))
    for name in (
        "APPDATA",
        "LOCALAPPDATA",
        "XDG_CONFIG_HOME",
        *(each for one in CLIENTS.values() for each in one.moved_by),
    ):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "me"
