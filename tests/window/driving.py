"""What the page's tests do as a person, and as an agent."""

import socket
import time
from contextlib import closing, contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.clients import TOKEN
from tests.corpus import program


@contextmanager
def chromium_tab(**options):
    """A tab, and the list of its scripts' errors and of what its policy has blocked."""
    launch = {"executable_path": program("chromium"), "args": ["--disable-gpu", "--disable-site-isolation-trials"]}
    with sync_playwright() as playwright, closing(playwright.chromium.launch(**launch)) as browser:
        tab, faults = browser.new_page(**options), []
        tab.on("pageerror", lambda error: faults.append(error.stack))
        tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        yield tab, faults


def visit(page, server, where="scene", token=TOKEN):
    page.goto(f"{server.url}/?token={token}#{where}")
    expect(page.locator("#project-name")).not_to_be_empty()


def row(page, name):
    return page.get_by_role("treeitem", name=name, exact=True)


def inspected(page):
    return page.locator(".object h3")


def agent(server, tool, /, **arguments):
    reply = server.rpc(f"unity/{tool}", arguments)
    assert "error" not in reply, reply
    return reply["result"]


def selected(server):
    return [each["name"] for each in server.editor.call("get_selection").data["gameObjects"]]


def api(server, name, token=TOKEN, /, **body):
    return server.http("POST", f"/api/{name}", body, {"Authorization": f"Bearer {token}"} if token else {})


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
