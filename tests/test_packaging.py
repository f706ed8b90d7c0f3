"""Installs as a user does, outside the checkout: from a built wheel, and from a git URL."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.corpus import program
from tests.projects import unity_project
from tests.window.driving import chromium_tab, row

CHECKOUT = Path(__file__).parents[1]
CACHES = shutil.ignore_patterns("__pycache__")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", timeout=300, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as one commit, so that what is not yet committed is tried too."""
    copy = tmp_path_factory.mktemp("repository")
    for name in ("src", "unity-package", "docs"):
        shutil.copytree(CHECKOUT / name, copy / name, ignore=CACHES)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".gitattributes"):
        shutil.copy(CHECKOUT / name, copy)
    git = [program("git"), "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "All"]):
        run(*git, *arguments, cwd=copy)
    return copy


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, repository, tmp_path_factory):
    """The folder of an installation, and the options with which to run its `scenewright`."""
    folder, uv = tmp_path_factory.mktemp(request.param), program("uv")
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
    options = {"cwd": folder, "env": environment | {"UV_TOOL_DIR": str(folder), "UV_TOOL_BIN_DIR": str(folder / "bin")}}
    source = f"git+{repository.as_uri()}"
    if request.param == "wheel":
        run(uv, "build", repository, "--out-dir", folder / "dist", **options)  # By way of the sdist.
        (source,) = folder.glob("dist/*.whl")
    run(uv, "tool", "install", source, "--python", sys.executable, **options)
    return folder, shutil.which("scenewright", path=folder / "bin"), options


def test_every_file_of_the_package_is_installed_and_so_is_the_unity_package(installed, repository, tmp_path):
    folder, scenewright, options = installed
    (package,) = folder.glob("scenewright/**/site-packages/scenewright")
    shipped = files_in(package)
    assert [
        path for path, content in files_in(repository / "src/scenewright").items() if shipped.get(path) != content
    ] == []
    root = unity_project(tmp_path / "game")
    run(scenewright, "link", root, **options)
    (manifest,) = root.glob("Packages/*/package.json")
    assert files_in(manifest.parent) == files_in(repository / "unity-package")


def test_the_demo_runs_and_the_page_loads(installed, tmp_path):
    _, scenewright, options = installed
    temporary = {"env": options["env"] | {"TMPDIR": str(tmp_path)}}
    command = [scenewright, "demo", "--serve", "--port", "0", "--pictures", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", **options | temporary) as process:
        try:
            shown = ""
            while not (page := re.search(r"is serving.*Page +(http://\S+)\n", shown, re.DOTALL)):
                shown += process.stdout.readline() or pytest.fail(f"The demo ended early:\n{shown}")
            assert "byte for byte" in shown
            assert (tmp_path / "after.png").read_bytes().startswith(b"\x89PNG")
            with chromium_tab() as (tab, faults):
                tab.on("response", lambda response: response.ok or faults.append(response.url))
                tab.goto(page[1])
                for part in (row(tab, "Directional Light"), tab.locator("#picture")):
                    expect(part).to_be_visible(timeout=40_000)
            assert faults == []
        finally:
            process.kill()
