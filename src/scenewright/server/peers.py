"""Whose program is at the other end of a loopback connection."""

import errno
import os
import platform
import socket
import struct
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

from scenewright.frozen import frozen

Address = tuple[str, int]

_ROOT = 0
_WINDOWS_KERNEL = 4
_RESET_SECONDS = 0.05
"""Long enough for a client's reset to have reached our end."""

# From linux/netlink.h, linux/sock_diag.h and linux/inet_diag.h.
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, _NLMSG_ERROR = 4, 20, 1, 2
_TCP_ESTABLISHED, _TCP_LISTEN = 1, 10
_LOOPBACK_INTERFACE = 1
_ANY = 0xFFFFFFFF
_HEADER = struct.Struct("=IHHII")
_STATE_UID_INODE = struct.Struct("=xB62xII")


def is_from_this_user(server: Address, client: Address) -> bool:
    """Whether a connection is from the user who runs the server, or from one who could act as that user anyway.

    A client whose owner cannot be found is not let in, except where WSL hides it.
    """
    if sys.platform == "win32":
        return by_connection_table(server, client)
    return by_socket_owner(server, client) if sys.platform == "linux" else by_own_processes(server, client)


@frozen
class _LinuxSocket:
    state: int
    uid: int
    inode: int


def by_socket_owner(server: Address, client: Address) -> bool:
    """Linux knows who made each socket. Root is let in: WSL relays connections from Windows as root."""
    if sys.platform != "linux":
        raise OSError("Only Linux has sock_diag.")
    in_wsl = "microsoft" in platform.release().lower()
    try:
        if theirs := _linux_socket(client, server):
            # A socket that its program has closed has no inode, and may be reported as root's.
            return theirs.inode != 0 and theirs.uid in (_ROOT, os.geteuid())
        if in_wsl:  # With mirrored networking, a client on Windows has no socket here.
            time.sleep(_RESET_SECONDS)
            if ours := _linux_socket(server, client):
                return ours.state == _TCP_ESTABLISHED
    except OSError:  # WSL 1 and some sandboxes do not answer such questions.
        if platform.release().endswith("-Microsoft"):  # WSL 1, which lists no process's connections either.
            return True
    # A kernel without tcp_diag says of every socket that there is none.
    return by_own_processes(server, client)


def _linux_socket(local: Address, remote: Address) -> _LinuxSocket | None:
    """The kernel is asked for one socket. psutil would read every socket and process, and name no other user's."""
    if sys.platform != "linux":
        raise OSError("Only Linux has sock_diag.")
    ends = struct.pack("!HH16s16s", local[1], remote[1], socket.inet_aton(local[0]), socket.inet_aton(remote[0]))
    query = struct.pack("=BBxxI", socket.AF_INET, socket.IPPROTO_TCP, _ANY)
    query += ends + struct.pack("=III", _LOOPBACK_INTERFACE, _ANY, _ANY)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.settimeout(1)
        kernel.send(_HEADER.pack(_HEADER.size + len(query), _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, 0, 0) + query)
        answer = kernel.recv(8192)
    if _HEADER.unpack_from(answer)[1] == _NLMSG_ERROR:
        code = -struct.unpack_from("=i", answer, _HEADER.size)[0]
        if code == errno.ENOENT:
            return None
        raise OSError(code, os.strerror(code))
    found = _LinuxSocket(*_STATE_UID_INODE.unpack_from(answer, _HEADER.size))
    return None if found.state == _TCP_LISTEN else found  # Failing a connection, the kernel gives a listener.


def by_connection_table(server: Address, client: Address) -> bool:
    """Windows lists every connection with its process. SYSTEM is let in: virus scanners relay as SYSTEM."""
    import psutil  # Slow to import.

    for wait in (0, _RESET_SECONDS):
        time.sleep(wait)
        table = {(_plain(each.laddr), _plain(each.raddr)): each for each in psutil.net_connections("tcp")}
        if theirs := table.get((client, server)):
            # A connection that its program has closed is listed under process 0.
            return bool(theirs.pid and (_is_own_process(theirs.pid) or _is_system(theirs.pid)))
    # With mirrored networking, a client in WSL has no socket here.
    ours = table.get((server, client))
    return ours is not None and ours.status == psutil.CONN_ESTABLISHED


def _is_own_process(pid: int) -> bool:
    import psutil

    with suppress(psutil.Error, OSError):
        return psutil.Process(pid).username() == psutil.Process().username()
    return False


def _is_system(pid: int) -> bool:
    """An ordinary user may not ask a service's process whose it is, but may ask the service manager."""
    import psutil

    if sys.platform == "win32":
        for service in psutil.win_service_iter():
            with suppress(psutil.Error, OSError):
                if service.pid() == pid and service.username().lower().removeprefix(".\\") == "localsystem":
                    return True
    return pid == _WINDOWS_KERNEL


def by_own_processes(server: Address, client: Address) -> bool:
    """macOS shows a user only the connections of their own processes, so the client must be among those."""
    import psutil

    if sys.platform == "win32":
        raise OSError("Windows has no user ids.")
    for pid in reversed(psutil.pids()):  # A client is most often a young process.
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            if process.uids().effective == os.geteuid() and any(
                (_plain(each.laddr), _plain(each.raddr)) == (client, server) for each in process.net_connections("tcp")
            ):
                return True
    return False


def _plain(address: Sequence[object]) -> tuple[object, ...]:
    """Java and .NET reach an IPv4 address through an IPv6 socket."""
    return (str(address[0]).removeprefix("::ffff:"), address[1]) if address else ()
