"""The protocol's own checks, the conformance suite and the Inspector, at the versions in conformance/package.json."""

import hashlib
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

from tests.clients import served
from tests.corpus import lacking, program
from tests.projects import sbox_project, unity_project

HERE = Path(__file__).with_name("conformance")


@pytest.fixture(scope="module")
def run_node(request, tmp_path_factory):
    """Runs a program of the pinned packages, which are installed once into pytest's cache."""
    pinned = (HERE / "package.json").read_bytes()
    folder = request.config.cache.mkdir(f"npm-{hashlib.sha256(pinned).hexdigest()[:12]}")
    with FileLock(folder / "lock"):
        if not (folder / "installed").exists():
            (folder / "package.json").write_bytes(pinned)
            install = [program("npm"), "install", "--no-audit", "--no-fund"]
            done = subprocess.run(install, cwd=folder, capture_output=True, encoding="utf-8")
            if done.returncode:
                lacking(f"npm could not install the MCP checks: {done.stderr[-1000:]}")
            (folder / "installed").touch()
    scratch = tmp_path_factory.mktemp("node")
    path = os.pathsep.join([str(folder / "node_modules/.bin"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "HOME": str(scratch), "USERPROFILE": str(scratch), "NO_COLOR": "1"}

    def run(name, *arguments):
        command = [shutil.which(name, path=path), *map(str, arguments)]
        return subprocess.run(command, cwd=scratch, env=environment, capture_output=True, encoding="utf-8", timeout=300)

    return run


@pytest.mark.parametrize(
    ("version", "unscored"), [("2025-11-25", "server-session-lifecycle"), ("2026-07-28", "http-header-validation")]
)
def test_only_features_that_we_do_not_offer_fail_the_conformance_suite(run_node, tmp_path, version, unscored):
    root = unity_project(tmp_path)
    shutil.copytree(HERE / "McpTools", root / "McpTools")
    with served(root, all_tools=True) as server:
        expected = ["--expected-failures", HERE / "expected_failures.yml"]
        done = run_node("conformance", "server", "--url", f"{server.url}/mcp", "--requirements", version, *expected)
        assert done.returncode == 0, done.stdout[-6000:] + done.stderr
        assert re.search(rf"{unscored}: [1-9]\d* passed, 0 failed", done.stdout)
        # The suite would take "there is no such tool" for the answers of these two.
        assert server.rpc("unity/testSimpleText")["result"].startswith("This is a simple text")
        assert "intentionally" in server.rpc("unity/testErrorHandling")["error"]["message"]


@pytest.mark.parametrize("make_project", [unity_project, sbox_project])
def test_the_inspector_finds_nothing_unportable_in_any_tools_schema(run_node, tmp_path, make_project):
    with served(make_project(tmp_path), all_tools=True) as server:
        done = run_node("mcp-inspector", "--cli", f"{server.url}/mcp", "--method", "tools/list", "--strict")
        every = [tool.name for tool in server.editor.tools.all()]
    assert (done.returncode, done.stderr) == (0, "")
    assert [tool["name"] for tool in json.loads(done.stdout)["tools"]] == every
