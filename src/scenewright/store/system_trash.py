"""The system's trash, which takes the deleted files that undo cannot bring back."""

import os
import tempfile

from scenewright.store.changes import Change
from scenewright.store.long_paths import usual


def bound_for_trash(changes: list[Change]) -> list[str]:
    """The files that the history does not keep, each with its sidecar (`a.cs.meta`), without which it is not whole."""
    unkept = {change.path for change in changes if change.unkept}
    deleted = (change.path for change in changes if change.new is None)
    return [path for path in deleted if path in unkept or os.path.splitext(path)[0] in unkept]


def send_to_trash(real_paths: list[str]) -> None:
    """Send files to the trash. Raises OSError, perhaps after some have gone."""
    from send2trash import send2trash  # On Windows it loads COM, which few calls need.

    # Links go first, while more of their targets are there.
    for link in filter(os.path.islink, real_paths):
        if os.path.exists(link):
            send2trash(usual(link))
            continue
        # The library takes no link that leads nowhere, but it takes a folder that holds one.
        folder, name = os.path.split(link)
        wrapper = tempfile.mkdtemp(prefix=f"{name[:40]}-", dir=folder)
        try:
            os.replace(link, os.path.join(wrapper, name))
            send2trash(usual(wrapper))
        except OSError:
            if not os.path.lexists(link):
                os.replace(os.path.join(wrapper, name), link)
            os.rmdir(wrapper)
            raise
    if files := [path for path in real_paths if os.path.lexists(path)]:
        send2trash([usual(path) for path in files])
