"""What the page's tests do as a person, and as an agent."""

import socket
import time

from playwright.sync_api import expect

from tests.clients import TOKEN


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
