"""Messages to the editor: a read is asked until it is answered, and a write is sent once."""

import hmac
import json
import secrets
import select
import socket
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from scenewright.engines.unity.link.descriptor import Descriptor, StaleDescriptor, check_protocol, read_descriptor
from scenewright.engines.unity.open_editor import LINK_DESCRIPTOR
from scenewright.errors import Conflict, InvalidArgument, ToolError

PATIENCE = 45.0
"""Seconds to wait for an editor that is away. Many clients give up on a call after 60."""
LONGEST_REQUEST = 32 << 20
_LONGEST_REPLY = 1 << 30
_LONGEST_HELLO = 8 << 10
_POLL = 0.05
_SETTLING = 1.0
"""How long a descriptor that leads nowhere may be one that is about to be replaced."""

_BUSY = (
    "Unity is blocked or busy: it runs, but did not get to the request. Close any dialog that it shows, or let it "
    "finish importing or building, and call again."
)
_RELOADING = (
    "Unity is still reloading its scripts. Call again when it has finished. If the Scenewright package was removed "
    f"or does not compile, mend that or delete {LINK_DESCRIPTOR}."
)


class NotOffered(ToolError):
    """The package has no such operation."""


class Refused(InvalidArgument):
    """The editor understood the request, and will not do it."""


class Thrown(ToolError):
    """A C# tool threw. The text is JSON of the exception's type, message and stack."""


def job_in_the_way(job: str) -> Conflict:
    return Conflict(f"Unity is in the middle of {job}, and nothing can change until it ends. get_job waits for that.")


def wait_for(poll: Callable[[], Any], seconds: float, on_wait: Callable[[], None] = lambda: None) -> Any:
    """The first true answer, or None once the time is up. `on_wait` may end the wait by raising."""
    deadline = time.monotonic() + seconds
    while not (answer := poll()):
        if time.monotonic() > deadline:
            return None
        on_wait()
        time.sleep(_POLL)
    return answer


class _WrongPeer(Exception):
    """What answers at the descriptor's port is not the editor that wrote it."""


class Connection:
    """One thread uses it at a time."""

    def __init__(self, root: Path, on_wait: Callable[[], None] = lambda: None, patience: float | None = None) -> None:
        self.round_trips = 0
        self.descriptor: Descriptor | None = None
        """Of the editor that answered last."""
        self._root = root
        self._on_wait = on_wait
        self._patience = patience
        self._socket: socket.socket | None = None
        self._client = secrets.token_hex(8)
        self._writes = 0

    def ask(self, op: str, **fields: Any) -> Any:
        """A request that changes nothing."""
        return self._ask({"op": op, **fields}, self._on_wait)

    def tell(self, op: str, **fields: Any) -> Any:
        """A request that changes something. If its reply is lost, the editor is asked what became of it."""
        deadline = self._deadline()
        self._open(deadline, self._on_wait)
        self._writes += 1
        try:
            reply = self._exchange({"op": op, "client": self._client, "number": self._writes, **fields}, deadline)
        except TimeoutError:
            raise Conflict(
                "Unity is blocked or busy: it began the request and has not finished. If it shows a dialog, close "
                "that. Check what has changed before you try again."
            ) from None
        except OSError:
            reply = self._outcome()
        return _value(reply)

    def wait_for(self, poll: Callable[[], Any], seconds: float) -> Any:
        return wait_for(poll, seconds, self._on_wait)

    def close(self) -> None:
        if self._socket:
            self._socket.close()
            self._socket = None

    def _deadline(self) -> float:
        return time.monotonic() + (self._patience or PATIENCE)

    def _ask(self, request: dict[str, Any], on_wait: Callable[[], None]) -> Any:
        deadline = self._deadline()
        while True:
            self._open(deadline, on_wait)
            try:
                return _value(self._exchange(request, deadline, on_wait))
            except TimeoutError:
                raise Conflict(_BUSY) from None
            except OSError as error:
                if time.monotonic() > deadline:
                    raise Conflict(f"The connection to Unity keeps breaking ({error}). Restart Unity.") from None

    def _outcome(self) -> dict[str, Any]:
        try:
            reply: dict[str, Any] | None = self._ask(
                {"op": "outcome", "client": self._client, "of": self._writes}, lambda: None
            )
        except ToolError as error:
            raise Conflict(
                f"The connection was lost during a change, and it is not known whether Unity made it. {error}"
            ) from None
        if reply is None:
            raise Conflict(
                "Unity reloaded its scripts or lost the connection before it got to a change, which was not applied. "
                "Call again."
            )
        return reply

    def _exchange(
        self, request: dict[str, Any], deadline: float, on_wait: Callable[[], None] = lambda: None
    ) -> dict[str, Any]:
        # The editor starts nothing after `within`, so that a request which was given up does not run later.
        within = max(deadline - time.monotonic(), _POLL)
        message = _framed({**request, "within": within})
        assert self._socket is not None
        self.round_trips += 1
        try:
            self._socket.settimeout(within + _SETTLING)
            self._socket.sendall(message)
            limit = deadline + (self._patience or PATIENCE)
            while not select.select([self._socket], [], [], _POLL)[0]:
                on_wait()
                if time.monotonic() > limit:
                    raise TimeoutError
            return _receive(self._socket, _LONGEST_REPLY)
        except _WrongPeer:
            self.close()
            raise ConnectionError("a malformed reply") from None
        except BaseException:
            self.close()
            raise

    def _open(self, deadline: float, on_wait: Callable[[], None]) -> None:
        # The editor never speaks first, so something to read is the end of the connection.
        if self._socket and select.select([self._socket], [], [], 0)[0]:
            self.close()
        doubted: dict[Descriptor, float] = {}
        while self._socket is None:
            try:
                found = read_descriptor(self._root)
            except StaleDescriptor as stale:
                raise Conflict(f"{stale}, so what it had not saved is gone. Call again to work on the files.") from None
            check_protocol(found.protocol)
            away = _RELOADING
            try:
                if found.state == "ready":
                    self._socket, self.descriptor = _connected(found, min(deadline - time.monotonic(), 2)), found
                    return
            except TimeoutError:
                away = _BUSY
            except (OSError, _WrongPeer) as fault:
                if time.monotonic() - doubted.setdefault(found, time.monotonic()) > _SETTLING:
                    raise Conflict(
                        f"Unity (process {found.pid}) runs, but port {found.port} in {LINK_DESCRIPTOR} does not lead "
                        f"to its link: {fault}. Restart Unity, which writes that file again."
                    ) from None
            if time.monotonic() > deadline:
                raise Conflict(away)
            on_wait()
            time.sleep(_POLL)


def _connected(found: Descriptor, timeout: float) -> socket.socket:
    def proof(side: str, nonce: object) -> str:
        return hmac.new(found.token.encode(errors="replace"), f"{side}{nonce}".encode(), "sha256").hexdigest()

    opened = socket.create_connection(("127.0.0.1", found.port), max(timeout, _POLL))
    try:
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        greeting, nonce = _receive(opened, _LONGEST_HELLO), secrets.token_hex(32)
        if not str(greeting.get("nonce")).isalnum() or "protocol" not in greeting:
            raise _WrongPeer("another program answers there")
        check_protocol(greeting["protocol"])
        opened.sendall(_framed({"proof": proof("client", greeting["nonce"]), "nonce": nonce, "project": found.project}))
        answer = _receive(opened, _LONGEST_HELLO)
        if answer.get("error") == "project":
            raise _WrongPeer(f"the editor there has another project open ({answer.get('message')})")
        if answer.get("ok") != proof("editor", nonce):
            raise _WrongPeer("the token is wrong")
    except BaseException:
        opened.close()
        raise
    return opened


def _framed(message: dict[str, Any]) -> bytes:
    text = json.dumps(message, separators=(",", ":"), allow_nan=False).encode()
    if len(text) > LONGEST_REQUEST:
        raise InvalidArgument(f"A message to Unity may have at most {LONGEST_REQUEST >> 20} MiB. Change less at once.")
    return len(text).to_bytes(4) + text


def _receive(opened: socket.socket, longest: int) -> dict[str, Any]:
    length = int.from_bytes(_read(opened, 4))
    try:
        message = json.loads(_read(opened, length)) if length <= longest else None
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise _WrongPeer("another program answers there")
    return message


def _read(opened: socket.socket, count: int) -> bytearray:
    received = bytearray()
    while len(received) < count:
        if not (piece := opened.recv(min(count - len(received), 1 << 20))):
            raise ConnectionError("the connection was closed")
        received += piece
    return received


def _value(reply: dict[str, Any]) -> Any:
    message = reply.get("message")
    match reply.get("error"):
        case None:
            return reply.get("ok")
        case "busy":
            raise Conflict(_BUSY)
        case "refused":
            raise Refused(str(message))
        case "conflict":
            raise Conflict(str(message))
        case "job":
            raise job_in_the_way(str(message))
        case "thrown":
            raise Thrown(str(message))
        case "unknown":
            raise NotOffered(f"The Scenewright package in Unity cannot do '{message}'. Run `scenewright link` again.")
    raise ToolError(f"The request failed in Unity: {message}")
