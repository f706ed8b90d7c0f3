"""The server that Unity starts, and which ends when Unity does."""

import hashlib
import os
import threading
import time
import webbrowser
from contextlib import suppress

import anyio
from filelock import FileLock, Timeout

from scenewright.editor.editor import Editor
from scenewright.errors import Conflict
from scenewright.scene.abilities.live import Linking
from scenewright.server.port import address, listen, new_token, page_address
from scenewright.store.durable import write_new
from scenewright.store.user_folders import cache_folder

_WATCH_SECONDS = 0.5
_START_SECONDS = 10


def serve_with_unity(editor: Editor, linking: Linking, *, open_page: bool) -> None:
    """Start the server unless it runs. Without `open_page`, only if auto-start is on."""
    settings = editor.preferences.current
    # The page's address holds its token, so it stays out of the project.
    page = cache_folder() / "pages" / hashlib.sha256(os.fsencode(editor.root)).hexdigest()[:32]
    page.parent.mkdir(parents=True, exist_ok=True)
    running = FileLock(page.with_suffix(".lock"))
    try:
        # The server of a Unity that has just closed needs a moment to notice.
        running.acquire(timeout=0 if open_page else _START_SECONDS)
    except Timeout:
        deadline = time.monotonic() + _START_SECONDS
        while open_page and time.monotonic() < deadline:
            with suppress(FileNotFoundError):
                if url := page.read_text():
                    webbrowser.open(url)
                    return
            time.sleep(0.1)
        return
    try:
        page.unlink(missing_ok=True)
        if not (settings.auto_start or open_page):
            linking.announce("Auto-start is off, so Unity has started no server.")
            return
        if not settings.auto_start:
            editor.preferences.override(endpoints=False)
        try:
            way_out = "Choose another with `scenewright config port N`, or press the button to take a free one."
            listener = listen(editor.engine.default_port if settings.port is None else settings.port, way_out)
        except Conflict as taken:
            linking.announce(f"Unity has started no server. {taken}")
            if not open_page:
                return
            listener = listen(0)
        token = new_token()

        async def run() -> None:
            from scenewright.server.running import serving

            async with serving(editor, listener, token):
                write_new(str(page), page_address(listener, token).encode(), 0o600)
                linking.announce(f"Agents connect to {address(listener)}/mcp")
                if open_page:
                    threading.Thread(target=webbrowser.open, args=[page.read_text()], daemon=True).start()
                while linking.is_linked():
                    await anyio.sleep(_WATCH_SECONDS)

        try:
            anyio.run(run)
        finally:
            linking.announce("The server has stopped.")
            page.unlink(missing_ok=True)
    finally:
        running.release()
