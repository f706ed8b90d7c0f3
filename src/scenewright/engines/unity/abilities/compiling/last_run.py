"""The arguments with which Unity last compiled each assembly. They are read as data, and never run."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scenewright.engines.unity.scripts.assemblies import Assembly
from scenewright.formats.csharp.response_file import Argument, read_arguments, values_of
from scenewright.regexes import regex

_FOR_EDITOR = regex(r"[0-9a-f]+E(Dev)?(Dbg)?\.dag")


class Record(NamedTuple):
    """One assembly's response file."""

    arguments: list[Argument]
    written: float

    def values(self, option: str) -> list[str]:
        return values_of(option, self.arguments)

    def is_older_than(self, path: Path) -> bool:
        try:
            return path.stat().st_mtime >= self.written
        except OSError:
            return False


class Model(NamedTuple):
    """The record from which an assembly takes what only Unity knows."""

    record: Record
    owner: Assembly
    is_exact: bool
    """Whether it is the assembly's own, and newer than its definition."""


class LastRun:
    def __init__(self, root: Path, version: str) -> None:
        self._loaded = {each.stem: each for each in root.glob("Library/ScriptAssemblies/*.dll")}
        self._files: dict[str, Path] = {}
        self.is_of_other_version = False
        with suppress(OSError):
            folders = (each for each in root.glob("Library/Bee/artifacts/*.dag") if _FOR_EDITOR.fullmatch(each.name))
            if newest := max(folders, key=_last_written, default=None):
                self._files = {each.stem: each for each in newest.glob("*.rsp") if not each.stem.endswith(".mvfrm")}
        symbol = "UNITY_" + "_".join(re.findall(r"[0-9]+", version)[:3])
        if self._files and not any(symbol in each.values("define") for each in filter(None, map(self.of, self._files))):
            self._files, self.is_of_other_version = {}, True

    def of(self, name: str) -> Record | None:
        with suppress(OSError, KeyError):
            file = self._files[name]
            record = Record(read_arguments(file.read_text("utf-8-sig", "replace")), file.stat().st_mtime)
            return record if record.values("define") else None
        return None

    def is_loaded(self, name: str) -> bool:
        """Whether the editor had the assembly. Its artifacts also hold those of earlier days."""
        return not self.is_of_other_version and name in self._loaded

    def built(self, name: str) -> Path | None:
        """What Unity made of an assembly."""
        places = [self._files[name].with_name(f"{name}.ref.dll")] if name in self._files else []
        places += [self._loaded[name]] if self.is_loaded(name) else []
        return next((each for each in places if each.is_file()), None)


def _last_written(folder: Path) -> float:
    return max((each.stat().st_mtime for each in folder.iterdir()), default=0)
