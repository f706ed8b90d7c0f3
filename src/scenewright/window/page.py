"""Serving the page's files and its API, and the rule of the token."""

import json
import secrets
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from starlette.requests import Request
from starlette.responses import Response

from scenewright.editor.activity.recorder import Recorder
from scenewright.editor.editor import Editor
from scenewright.errors import Forbidden, InvalidArgument, NotFound, ToolError
from scenewright.window.api import NEED_THE_TOKEN, OPEN_TO_ALL, Api
from scenewright.window.host import Host
from scenewright.window.person import for_a_person

_STATIC = Path(__file__).with_name("static")
# Not from `mimetypes`, which on Windows believes a registry that often calls JavaScript plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_NO_TOKEN = "Open the page at the address that the server printed: it holds the token, which is new at every start."


class Page:
    def __init__(self, editor: Editor, host: Host, recorder: Recorder) -> None:
        self._editor = editor
        self._host = host
        self._api = Api(editor, host, recorder)
        self._files = {f"/static/{file.name}": file for file in _STATIC.iterdir() if file.suffix in _TYPES}
        self._files["/"] = _STATIC / "index.html"

    async def file(self, request: Request) -> Response:
        if (file := self._files.get(request.scope["path"])) is None:
            return _json({"error": "The page has no such file.", "code": 404}, 404)
        return Response(file.read_bytes(), headers=_HEADERS, media_type=_TYPES[file.suffix])

    async def api(self, request: Request) -> Response:
        try:
            return _json(await self._answer(request), 200)
        except ToolError as error:
            status = {Forbidden: 403, NotFound: 404, InvalidArgument: 400}.get(type(error), 409)
            return _json({"error": for_a_person(self._editor, str(error)), "code": status}, status)

    async def _answer(self, request: Request) -> Any:
        name = request.scope["path"].removeprefix("/api/")
        if name not in (*OPEN_TO_ALL, *NEED_THE_TOKEN):
            raise NotFound("The page's API has no such route. Scripts use /rpc.")
        given = request.headers.get("authorization", "").removeprefix("Bearer ")
        has_token = secrets.compare_digest(given.encode(), self._host.token.encode())
        if not has_token and name in NEED_THE_TOKEN:
            raise Forbidden(f"Only a person may change settings, undo and redo here. {_NO_TOKEN}")
        if not has_token and not self._editor.preferences.current.endpoints:
            raise Forbidden(f"The MCP endpoints are off, so the project is shown only with the token. {_NO_TOKEN}")
        try:
            arguments = json.loads(await request.body() or "{}")
        except (ValueError, RecursionError):
            arguments = None
        if not isinstance(arguments, dict) or "self" in arguments:
            raise InvalidArgument("The body must be a JSON object of arguments.")
        try:
            answer = await getattr(self._api, name)(**arguments)
        except ValidationError as error:
            first = error.errors()[0]
            raise InvalidArgument(f"{'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
        return answer | {"hasToken": has_token} if name == "state" else answer


def _json(value: Any, status: int) -> Response:
    return Response(json.dumps(value, separators=(",", ":")), status, _HEADERS, "application/json")
