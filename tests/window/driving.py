"""What the page's tests do as a person, and as an agent."""

import base64
import socket
from contextlib import closing, contextmanager
from io import BytesIO

from anyio.from_thread import start_blocking_portal
from mcp import types
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from scenewright.window.person import PERSON
from tests.clients import TOKEN, stdio_client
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


@contextmanager
def stdio_agent(root, *flags, name="desk-agent"):
    """Calls tools as an MCP client does that has started a server of its own."""
    with start_blocking_portal() as portal:
        running = portal.wrap_async_context_manager(
            stdio_client(root, *flags, client_info=types.Implementation(name=name, version="1"))
        )
        client = running.__enter__()
        try:
            portal.call(client.list_tools)
            yield lambda tool, /, **arguments: portal.call(
                client.call_tool, "call_tool", {"name": tool, "arguments": arguments}
            )
        finally:
            running.__exit__(None, None, None)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def choose_scene(page, words):
    page.locator("#choose-scene").click()
    page.get_by_role("combobox", name="Find a scene or prefab").fill(words)
    page.locator("#place-list").get_by_role("option").first.click()


def field(page, label):
    """A row of the inspector, or the heading of a list or struct."""
    return page.locator("#inspected .label").get_by_text(label, exact=True).locator("..")


def picture_after(page, action, is_it=lambda shot: True):
    """The next sharp picture whose request `is_it`: that request, and the image."""

    def matches(response):
        shot = response.url.endswith("/api/picture") and response.request.post_data_json["shot"]
        return bool(shot) and shot["antialias"] and is_it(shot)

    with page.expect_response(matches) as taken:
        action()
    answer = taken.value.json()
    expect(page.locator("#stage")).to_have_attribute("aria-busy", "false")
    return taken.value.request.post_data_json["shot"], image_of(answer["image"])


def image_of(encoded):
    return Image.open(BytesIO(base64.b64decode(encoded.rpartition(",")[2])))


def selected(server):
    return [each["name"] for each in server.editor.call("get_selection", client=PERSON).data["gameObjects"]]


def api(server, name, token=TOKEN, /, **body):
    return server.http("POST", f"/api/{name}", body, {"Authorization": f"Bearer {token}"} if token else {})


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
