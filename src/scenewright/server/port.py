"""Taking a loopback port. This is apart from the rest so that a taken port is reported before the SDK has loaded."""

import errno
import secrets
import socket

from scenewright.errors import Conflict

LOOPBACK = "127.0.0.1"


def listen(port: int, way_out: str = "Free it, or choose another port with --port.") -> socket.socket:
    """Listen on a port, or on any free one if it is 0."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise Conflict(f"Port {port} cannot be used ({error.strerror}). {way_out}") from None
        raise Conflict(
            f"Port {port} is taken, perhaps by another scenewright or by the engine's own MCP server. {way_out}"
        ) from None
    # Connections inherit this. Without it, each answer waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    return f"http://{LOOPBACK}:{listener.getsockname()[1]}"


def new_token() -> str:
    return secrets.token_hex(16)


def page_address(listener: socket.socket, token: str) -> str:
    return f"{address(listener)}/?token={token}"
