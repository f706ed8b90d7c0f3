"""A real server on a free loopback port, and real clients for it."""

import http.client
import json
import os
import re
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

import anyio
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client

from scenewright import Editor, Options, open_project
from scenewright.server.port import address, listen
from scenewright.server.running import serving

COMMAND = [sys.executable, "-m", "scenewright"]
TOKEN = "the-pages-token"


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Served:
    url: str
    editor: Editor | None = None

    def client(self, route="/mcp", **options):
        """The SDK's client, for `async with`. mode="legacy" makes the handshake of the versions before 2026."""
        return Client(sse_client(self.url + route) if route == "/sse" else self.url + route, **options)

    def connection(self):
        return http.client.HTTPConnection(self.url.removeprefix("http://"), timeout=60)

    def http(self, method, route, body=None, headers=None):
        """A request with no headers but Host, Content-Length and those given."""
        connection = self.connection()
        try:
            connection.request(method, route, json.dumps(body) if isinstance(body, dict) else body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def rpc(self, method, params=None, route="/rpc"):
        return self.http("POST", route, {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).json


@contextmanager
def served(root, *, all_tools=False, port=0, **options):
    """Serve a project from a thread of this process. `options` are those of `Options`; edits are allowed by default."""
    with open_project(root, Options(**{"allow_edits": True, **options})) as editor, start_blocking_portal() as portal:
        listener = listen(port)
        editor.preferences.override(all_tools=all_tools or None)
        running = portal.wrap_async_context_manager(serving(editor, listener, TOKEN))
        running.__enter__()
        try:
            yield Served(address(listener), editor)
        finally:
            running.__exit__(None, None, None)  # Told of a test's failure, it would wrap that in an exception group.


@contextmanager
def server_process(root, *flags, **options):
    """Serve a project from a process of its own, with edits allowed. `options` are those of `Popen`."""
    command = [*COMMAND, "serve", root, "--port", "0", "--allow-edits", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", **options) as process:
        try:
            yield Served(next(found[1] for line in process.stdout if (found := re.search(r"(http://\S+)/mcp", line))))
        finally:
            process.terminate()


@asynccontextmanager
async def stdio_client(root, *flags, **options):
    """The SDK's client, talking to a `scenewright stdio` process."""
    arguments = [*COMMAND[1:], "stdio", str(root), *flags]
    async with Client(StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ)), **options) as c:
        yield c


def run_command(*arguments, **options):
    """Run `scenewright` to its end."""
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)


def text_of(result):
    return result.content[0].text


async def appears(path):
    """Wait for a file that a tool makes as a signal."""
    with anyio.fail_after(30):
        while not path.exists():
            await anyio.sleep(0.01)


def through_javascript(value):
    return json.loads(json.dumps(value, allow_nan=False), parse_int=lambda text: int(float(text)))
