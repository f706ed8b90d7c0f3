"""`scenewright link`, its self-test, and the server that Unity starts."""

import json
import os
import re
import socket
import sys

import psutil
import pytest
from click.testing import CliRunner

from scenewright import ToolError
from scenewright.cli import scenewright
from scenewright.cli.link import self_test
from tests.clients import Served, run_command
from tests.engines.unity.link.editor import PACKAGE, StandIn
from tests.projects import contents, unity_project
from tests.waiting import until

EMBEDDED = "Packages/com.scenewright.link"


def run(*arguments):
    return CliRunner().invoke(scenewright, list(map(str, arguments)), catch_exceptions=False)


def test_every_file_and_folder_of_the_package_has_a_meta_with_a_guid_of_its_own():
    metas = set(PACKAGE.rglob("*.meta"))
    assert metas == {path.with_name(f"{path.name}.meta") for path in set(PACKAGE.rglob("*")) - metas}
    assert len({re.search(r"\nguid: ([0-9a-f]{32})\n", meta.read_text())[1] for meta in metas}) == len(metas)


def test_link_embeds_the_package_and_again_replaces_only_what_is_old(tmp_path):
    root = unity_project(tmp_path / "game é")
    before = contents(root)
    assert "--self-test" in run("link", root / "Assets").output
    installed = before | {f"{EMBEDDED}/{name}": content for name, content in contents(PACKAGE).items()}
    assert contents(root) == installed
    editor = root / EMBEDDED / "Editor"
    untouched = (editor / "Json.cs").stat().st_mtime_ns
    for name in ("Link.cs", "Old.cs", "notes.txt"):
        (editor / name).write_text("old")
    run("link", root)
    assert contents(root) == installed | {f"{EMBEDDED}/Editor/notes.txt": b"old"}
    assert (editor / "Json.cs").stat().st_mtime_ns == untouched


@pytest.mark.parametrize("fault", ["2022.3.5 or later", "read-only", "link to another folder"])
def test_link_says_why_it_cannot_and_changes_nothing(tmp_path, fault):
    root = unity_project(tmp_path / "game")
    if fault == "2022.3.5 or later":
        (root / "ProjectSettings/ProjectVersion.txt").write_text("m_EditorVersion: 2021.3.9f1\n")
    elif fault == "read-only":
        (root / EMBEDDED).mkdir(parents=True)
        (root / EMBEDDED / "package.json").touch(0o444)
    elif fault == "link to another folder":
        (root / "Packages").mkdir()
        (root / EMBEDDED).symlink_to(root / "Assets")
    before = contents(root)
    with pytest.raises(ToolError, match=fault):
        run("link", root)
    assert contents(root) == before


def test_a_one_shot_call_finds_the_editor(unity):
    arguments = ["rename_game_object", "target=Door", "newName=Gate", "--allow-edits", "--project", unity.root]
    assert json.loads(run_command("call", *arguments).stdout)["saved"] is False
    assert "Gate" in unity("names")


def test_the_self_test_passes_and_leaves_the_persons_work_as_it_was(unity):
    unity("rename", "Door", "Mine")
    unity("select", "Coin")
    before = contents(unity.root), unity("names")
    done = run("link", unity.root, "--self-test")
    assert (done.exit_code, "36 checks, 0 failed, 7 skipped" in done.output) == (0, True), done.output
    assert (contents(unity.root), unity("names")) == before
    assert (unity("selected"), unity("get", "Reloads"), unity.listed("history")[0]) == ("Coin", "3", "Rename Door")


def test_the_self_test_reports_an_editor_that_behaves_otherwise(unity, monkeypatch):
    checks = self_test._checks
    monkeypatch.setattr(self_test, "_checks", lambda scratch: [each for each in checks(scratch) if "create" in each[0]])
    unity("set", "ForgetsCreation", True)
    before = contents(unity.root)
    done = run("link", unity.root, "--self-test")
    assert done.exit_code == 1
    assert re.search(r"FAILED +create: .*\n +After a dry run, Unity has .*/New", done.output)
    assert contents(unity.root) == before


@pytest.fixture
def starting(command, tmp_path):
    """Starts an editor on a linked project, with a browser that only notes the address."""
    root = unity_project(tmp_path / 'my "game" é')
    (root / "click.py").write_text("raise SystemExit('A file of the project was taken for a module.')")
    (browser := tmp_path / "browser").write_text(
        f"#!{sys.executable}\nimport sys\nopen({str(tmp_path / 'page')!r}, 'w').write(sys.argv[1])\n"
    )
    browser.chmod(0o755)
    run("link", root)
    environment = {name: value for name, value in os.environ.items() if name not in ("SCENEWRIGHT_HOME", "PYTHONPATH")}

    def start(**settings):
        for key, value in settings.items():
            run("config", key, value, "--project", root)
        return StandIn(command, root, env=environment | {"BROWSER": str(browser)})

    return start


def shown(unity, pattern):
    return until(lambda: re.search(pattern, unity("window")))


def test_the_server_starts_once_with_unity_opens_its_page_and_ends_with_it(starting, tmp_path):
    with starting(port=0) as unity:
        url = shown(unity, r"Agents connect to (\S+)/mcp")[1]
        assert f"Listening on 127.0.0.1:{unity.described['port']}" in unity("window")
        assert '"linked"' in Served(url).rpc("tools/call", {"name": "editor_status"})["result"]["content"][0]["text"]
        unity.reload()
        (server,) = psutil.Process(unity.process.pid).children()
        unity("window", "[Open the web page]")
        assert until(lambda: (tmp_path / "page").exists() and (tmp_path / "page").read_text()).startswith(
            f"{url}/?token="
        )
        unity("quit")
        until(lambda: not server.is_running() or server.status() == psutil.STATUS_ZOMBIE)


def test_no_server_starts_with_auto_start_off(starting):
    with starting(port=0, auto_start="off") as unity:
        shown(unity, "Auto-start is off")


def test_a_port_that_is_taken_is_shown_in_the_window(starting):
    with socket.create_server(("127.0.0.1", 0)) as taken, starting(port=taken.getsockname()[1]) as unity:
        shown(unity, "is taken.*scenewright config port")
