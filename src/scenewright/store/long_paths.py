"""Windows refuses a path of 260 characters, unless it has a prefix or a setting is on that most machines have off."""

import sys

_PREFIX = "\\\\?\\"
_SHARE = f"{_PREFIX}UNC\\"


def extended(path: str) -> str:
    """An absolute path with no `..` or `/`, in the form that has no limit. On other systems it stays as it is."""
    if sys.platform != "win32" or path.startswith((_PREFIX, "\\\\.\\")):
        return path
    return _SHARE + path[2:] if path.startswith("\\\\") else _PREFIX + path


def usual(path: str) -> str:
    """The form that people and other programs know."""
    return "\\\\" + path.removeprefix(_SHARE) if path.startswith(_SHARE) else path.removeprefix(_PREFIX)
