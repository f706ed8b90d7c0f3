import shutil

import pytest
from playwright.sync_api import expect

from scenewright.cli.demo import SAMPLE
from tests.window.driving import chromium_tab

# The first picture may have to wait for the renderer to be compiled.
PATIENCE = 40_000


# Not for the session: while Playwright is up, its event loop keeps async tests from running in this process.
@pytest.fixture(scope="module")
def tab():
    """Tests share it, since a new one costs more than most tests do. Each has a port, and so storage, of its own."""
    expect.set_options(timeout=PATIENCE)
    with chromium_tab(permissions=["clipboard-read", "clipboard-write"]) as (tab, faults):
        tab.set_default_timeout(PATIENCE)
        yield tab, faults


@pytest.fixture
def page(tab):
    """A script's error, or anything that the page's policy blocks, fails the test."""
    page, faults = tab
    faults.clear()
    page.set_viewport_size({"width": 1280, "height": 720})
    yield page
    page.goto("about:blank")
    assert faults == []


@pytest.fixture
def depot(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "Depot")
