"""Running the C# compiler, and keeping what it made in the user's cache folder."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from scenewright.engines.common.compiling.unit import Unit
from scenewright.regexes import regex
from scenewright.store.user_folders import cache_folder

_LONGEST_SECONDS = 600
_RUNS_KEPT = 3
_OUTPUT = "output.json"
_FIXED = ("-target:library", "-nostdlib", "-nologo", "-deterministic", "-fullpaths", "-utf8output")
_ENVIRONMENT = {
    "DOTNET_MULTILEVEL_LOOKUP": "0",
    "DOTNET_EnableDiagnostics": "0",
    # Messages are then in English, and the system needs no ICU.
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
}
_MESSAGE = regex(r"(?:(.+?)\(([0-9]+),([0-9]+)\): |[^:]*: )?(error|warning) (\w+): (.*)")
_UNQUOTABLE = regex(r'["\x00-\x1f\x85\u2028\u2029]|\\$')


class CompilerFailure(Exception):
    """The compiler gave no verdict. The text is a clause that says why."""


class Message(NamedTuple):
    file: str
    """Absolute, or empty."""
    line: int
    column: int
    severity: str
    code: str
    text: str


class Run(NamedTuple):
    messages: list[Message]
    assembly: Path | None
    """The reference assembly, if there was no error."""
    is_new: bool


class Roslyn:
    def __init__(self, host: Path, compiler: Path, root: Path, on_wait: Callable[[], None]) -> None:
        """`host` is a dotnet program, and `compiler` a csc.dll. Neither may be one that the project names."""
        self._host, self._compiler, self._root, self._on_wait = host, compiler, root, on_wait

    def run(self, unit: Unit, used: Sequence[Path]) -> Run:
        """`used` are the reference assemblies of other runs. They change only when what they declare does."""
        try:
            runs = cache_folder().absolute() / "compiled" / _hash(str(self._root), unit.name)
            kept = runs / (key := self._key(unit, used))
            with suppress(OSError, ValueError, TypeError):
                return _kept_run(kept, unit, is_new=False)
            runs.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=runs, prefix=".", ignore_cleanup_errors=True) as scratch:
                result = self._compile(unit, used, Path(scratch))
                if self._key(unit, used) != key:
                    raise CompilerFailure("its files changed meanwhile. Ask again")
                shutil.rmtree(kept, ignore_errors=True)
                with suppress(OSError):  # Another process was first.
                    result.rename(kept)
            with suppress(OSError):
                for old in sorted(runs.glob("[!.]*"), key=os.path.getmtime)[:-_RUNS_KEPT]:
                    shutil.rmtree(old)
            return _kept_run(kept, unit, is_new=True)
        except OSError as error:
            raise CompilerFailure(f"{error.filename} cannot be used: {error.strerror}") from None

    def _key(self, unit: Unit, used: Sequence[Path]) -> str:
        read = [*unit.sources, *(path for _, path in unit.inputs)]
        contents = [(str(path), sha256(path.read_bytes()).hexdigest()) for path in read]
        contents += [(path.name, sha256(path.read_bytes()).hexdigest()) for path in used]
        stats = {str(path): path.stat() for path in (self._compiler, *unit.references, *unit.analyzers)}
        stamps = [(path, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for path, each in stats.items()]
        return _hash(contents, stamps, list(_arguments(unit, ())), unit.generated, _FIXED)

    def _compile(self, unit: Unit, used: Sequence[Path], scratch: Path) -> Path:
        """The folder that holds the result."""
        (result := scratch / "result").mkdir()
        file_name = _file_name(unit)
        lines = [*_FIXED, _quoted("out", scratch / file_name), _quoted("refout", result / file_name)]
        lines += _arguments(unit, used)
        for option, name, text in unit.generated:
            (scratch / name).write_text(text, encoding="utf-8")
            lines.append(_quoted(option, scratch / name))
        (scratch / "arguments.rsp").write_text("\n".join(lines), encoding="utf-8-sig", errors="replace")
        code, output = self._execute(scratch / "arguments.rsp", self._root if unit.runs_in_project else scratch)
        messages = [
            Message(found[1] or "", int(found[2] or 1), int(found[3] or 1), found[4], found[5], found[6])
            for found in filter(None, map(_MESSAGE.fullmatch, output.splitlines()))
        ]
        if code and not any(each.severity == "error" for each in messages):
            raise CompilerFailure(f"the compiler ended with {code}: {' '.join(output.split())[:300]}")
        (result / _OUTPUT).write_text(json.dumps(messages), encoding="ascii")
        return result

    def _execute(self, arguments: Path, folder: Path) -> tuple[int, str]:
        command = [str(self._host), "exec", str(self._compiler), "-noconfig", f"@{arguments}"]
        deadline = time.monotonic() + _LONGEST_SECONDS
        with subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as process:
            try:
                while time.monotonic() < deadline:
                    self._on_wait()
                    with suppress(subprocess.TimeoutExpired):
                        output = process.communicate(timeout=0.25)[0]
                        return process.returncode, output.decode(errors="replace")
                raise CompilerFailure(f"the compiler was stopped after {_LONGEST_SECONDS} seconds")
            finally:
                process.kill()


def _kept_run(folder: Path, unit: Unit, *, is_new: bool) -> Run:
    messages = [Message(*each) for each in json.loads((folder / _OUTPUT).read_bytes())]
    os.utime(folder)
    is_failed = any(each.severity == "error" for each in messages)
    return Run(messages, None if is_failed else (folder / _file_name(unit)).resolve(strict=True), is_new)


def _arguments(unit: Unit, used: Sequence[Path]) -> Iterator[str]:
    yield from unit.options
    yield from (f"-define:{each}" for each in sorted(unit.symbols) if each.isidentifier())
    yield from (_quoted("reference", each) for each in (*unit.references, *used))
    yield from (_quoted("analyzer", each) for each in unit.analyzers)
    yield from (_quoted(option, path) for option, path in unit.inputs)
    yield from (_quoted("", each) for each in unit.sources)


def _quoted(option: str, path: Path) -> str:
    if _UNQUOTABLE.search(str(path)):
        raise CompilerFailure(f"the compiler cannot be given the path {str(path)!r}")
    return f'-{option}:"{path}"' if option else f'"{path}"'


def _file_name(unit: Unit) -> str:
    """The file's name is the assembly's, which InternalsVisibleTo goes by."""
    return re.sub(r"[^\w .+&()-]", "_", unit.name) + ".dll"


def _hash(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:24]
