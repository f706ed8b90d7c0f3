"""The server that Unity starts, and which ends when Unity does."""

import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from socket import socket

import anyio
from filelock import FileLock, Timeout

from scenewright.editor.editor import Editor
from scenewright.errors import Conflict
from scenewright.scene.abilities.live import Linking
from scenewright.server.port import address, listen, new_token, page_address
from scenewright.store.durable import write_new
from scenewright.store.user_folders import cache_folder, project_key

_WATCH_SECONDS = 0.5
_START_SECONDS = 10


def serve_with_unity(editor: Editor, linking: Linking, *, open_page: bool) -> None:
    """Start the server unless it runs. Without `open_page`, only if auto-start is on."""
    # The page's address holds its token, so it stays out of the project.
    page = cache_folder() / "pages" / project_key(editor.root)
    page.parent.mkdir(parents=True, exist_ok=True)
    try:
        # The server of a Unity that has just closed needs a moment to notice.
        with FileLock(page.with_suffix(".lock"), timeout=0 if open_page else _START_SECONDS):
            page.unlink(missing_ok=True)
            if listener := _listener(editor, linking, is_asked_for=open_page):
                anyio.run(_serve, editor, linking, listener, page, open_page)
    except Timeout:
        if open_page:
            _open(page)


def _listener(editor: Editor, linking: Linking, *, is_asked_for: bool) -> socket | None:
    settings = editor.preferences.current
    if not settings.auto_start:
        editor.preferences.override(endpoints=False)
        if not is_asked_for:
            linking.announce("Auto-start is off, so Unity has started no server.")
            return None
    way_out = "Choose another with `scenewright config port N`, or press the button to take a free one."
    try:
        return listen(settings.port_or(editor.engine.default_port), way_out)
    except Conflict as taken:
        linking.announce(f"Unity has started no server. {taken}")
        return listen(0) if is_asked_for else None


async def _serve(editor: Editor, linking: Linking, listener: socket, page: Path, open_page: bool) -> None:
    from scenewright.server.running import serving

    token = new_token()
    try:
        async with serving(editor, listener, token):
            write_new(str(page), page_address(listener, token).encode(), 0o600)
            linking.announce(f"Agents connect to {address(listener)}/mcp")
            if open_page:  # Some browsers do not return until they are closed.
                threading.Thread(target=_open, args=[page], daemon=True).start()
            while linking.is_linked():
                await anyio.sleep(_WATCH_SECONDS)
    finally:
        page.unlink(missing_ok=True)
        linking.announce("The server has stopped.")


def _open(page: Path) -> None:
    """The server may still be starting."""
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        with suppress(FileNotFoundError):
            if url := page.read_text():
                webbrowser.open(url)
                return
        time.sleep(0.1)
