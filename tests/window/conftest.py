import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from scenewright.cli.demo import SAMPLE
from tests.corpus import program

# The first picture may have to wait for the renderer to be compiled.
PATIENCE = 40_000


# Not for the session: while Playwright is up, its event loop keeps async tests from running in this process.
@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program("chromium"), args=["--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A tab in which a script's error, or anything that the page's policy blocks, fails the test."""
    context = browser.new_context(
        viewport={"width": 1200, "height": 760}, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(PATIENCE)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def depot(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "Depot")
