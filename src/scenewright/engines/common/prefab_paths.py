"""Where a new prefab is saved."""

from itertools import count
from pathlib import PurePosixPath

from scenewright.errors import InvalidArgument
from scenewright.regexes import regex
from scenewright.store.files import Files

_NOT_IN_A_FILE_NAME = regex(r'[<>:"/\\|?*\x00-\x1f]')
_LONGEST_NAME = 60


def prefab_path(files: Files, given: str, name: str) -> str:
    """A new prefab's path. `given` is the file, or a folder to name it in after an object."""
    path = files.normalize(given)
    suffix = PurePosixPath(path).suffix
    if suffix.lower() == ".prefab":
        return path
    if (suffix or path.lower().endswith(".prefab")) and not files.is_folder(path):
        raise InvalidArgument(f"'{given}' is no folder and no prefab's name. Give one like Assets/Prefabs/Door.prefab.")
    stem = _NOT_IN_A_FILE_NAME.sub("_", name)[:_LONGEST_NAME].strip(" .") or "Prefab"
    return f"{path}/{stem}.prefab"


def unused_path(files: Files, path: str, separator: str, given: str = "") -> str:
    """The path, numbered if a file, or what is left of one, has it in any letter case."""
    folder, _, name = path.rpartition("/")
    # Where letter case is ignored, `path` has taken that of the file which is in its way.
    typed = given.replace("\\", "/").rpartition("/")[2]
    name = typed if typed.casefold() == name.casefold() else name
    stem, _, extension = name.rpartition(".")
    taken = {entry.name.casefold().removesuffix(".meta") for entry in files.entries(folder)}
    names = (f"{stem}{separator}{number}.{extension}" if number else name for number in count())
    return f"{folder}/{next(each for each in names if each.casefold() not in taken)}"
