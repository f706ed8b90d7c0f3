"""The file in which an open editor says where its link listens."""

import json
import time
from pathlib import Path

from scenewright.engines.unity.open_editor import EDITOR_INSTANCE, LINK_DESCRIPTOR, has_editor_files, running_process
from scenewright.errors import Conflict
from scenewright.frozen import frozen

PROTOCOL = 2
_READS = 10


@frozen
class Descriptor:
    protocol: int
    pid: int
    project: str
    port: int
    token: str
    state: str
    """`ready` or `reloading`."""


class StaleDescriptor(Conflict):
    """The descriptor is not that of an editor which has this project open."""


def read_descriptor(root: Path) -> Descriptor:
    for _attempt in range(_READS):  # The editor writes it in place.
        try:
            saved = json.loads((root / LINK_DESCRIPTOR).read_bytes())
            found = Descriptor(
                *(int(saved["protocol"]), int(saved["pid"]), str(saved["project"])),
                *(int(saved.get("port", 0)) % 2**16, str(saved.get("token")), str(saved.get("state"))),
            )
        except FileNotFoundError:
            raise StaleDescriptor("Unity has closed") from None
        except (OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError):
            time.sleep(0.02)
        else:
            return _checked(root, found)
    if running_process(root / EDITOR_INSTANCE) is None:
        raise StaleDescriptor(f"{LINK_DESCRIPTOR} cannot be read, and Unity is not open")
    raise Conflict(f"Unity is open, but {LINK_DESCRIPTOR} is damaged or another user's. Restart Unity to renew it.")


def _checked(root: Path, found: Descriptor) -> Descriptor:
    is_running = running_process(root / LINK_DESCRIPTOR, found.pid) is not None
    if not is_running and has_editor_files(root):
        raise StaleDescriptor(
            f"Unity (process {found.pid}) has crashed, or runs outside this WSL, container or sandbox"
        )
    if Path(found.project).resolve() != root:
        raise StaleDescriptor(f"{LINK_DESCRIPTOR} was copied here from another project ({found.project})")
    if not is_running:
        raise StaleDescriptor(f"Unity (process {found.pid}) has gone without closing its link")
    return found


def check_protocol(protocol: object) -> None:
    if protocol != PROTOCOL:
        raise Conflict(
            f"Wrong version: the Scenewright package in Unity speaks protocol {protocol}, and this Scenewright speaks "
            f"{PROTOCOL}. Run `scenewright link` in the project to install the matching package, then click into Unity."
        )
