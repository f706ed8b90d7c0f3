"""One run of the compiler, and the few options that a project may add to it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from scenewright.formats.csharp.response_file import Argument
from scenewright.regexes import regex

_FOLLOWED = regex(r"nowarn|warn|langversion|codepage|(warnaserror|unsafe|checked|nullable)[+-]?")
"""These run nothing, and read and write no file."""
_WITHOUT_EFFECT = regex(
    r"(out|refout|refonly|doc|pdb|debug|errorlog|generatedfilesout|touchedfiles|t|target|deterministic|o|optimize|"
    r"nologo|utf8output|preferreduilang|runtimemetadataversion|pathmap|embed|sourcelink|res|resource|nostdlib|noconfig|"
    r"shared|fullpaths|reportanalyzer|platform|highentropyva|parallel|errorreport|errorendlocation)[+-]?"
)
"""These change only what is written, so they are left out."""
_PLAIN = regex(r"[\w.]+")


@dataclass
class Unit:
    """An assembly."""

    name: str
    sources: list[Path]
    is_own: bool = True
    """Another's assembly is compiled only for the project's own to use, and its errors are not the user's."""
    symbols: set[str] = field(default_factory=set)
    uses: list[str] = field(default_factory=list)
    """The names of other units."""
    references: list[Path] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    analyzers: list[Path] = field(default_factory=list)
    """They will run."""
    runs_in_project: bool = False
    """Whether the project is the current folder, as its own analyzers may expect."""
    inputs: list[tuple[str, Path]] = field(default_factory=list)
    """Other files that the compiler reads, each with its option."""
    generated: list[tuple[str, str, str]] = field(default_factory=list)
    """Files that are made for the run: the option, which is empty for a source, the name and the text."""
    doubts: list[str] = field(default_factory=list)
    """How the run may differ from the engine's, as clauses. With any, most errors are unconfirmed."""
    is_incomplete: bool = False
    """Whether so much is missing that unconfirmed errors are not worth showing."""
    is_symbol_unknown: Callable[[str], bool] | None = None

    def follow(self, arguments: Iterable[Argument]) -> None:
        """Take a project's options, of which only the harmless ones reach the compiler."""
        for option, values in arguments:
            if _FOLLOWED.fullmatch(option):
                plain = ",".join(each for each in values if _PLAIN.fullmatch(each))
                if plain or not values:
                    self.options.append(f"-{option}:{plain}" if plain else f"-{option}")
            elif not _WITHOUT_EFFECT.fullmatch(option):
                self.doubts.append(f"the compiler option {f'-{option}' if option else values[0]} was left out")


def local_file(folder: Path, given: str) -> Path | None:
    """The file at a path that a project gives. Never another machine's, since even a look at that logs in to it."""
    given = given.replace("\\", "/")
    with suppress(OSError, ValueError):
        if not given.startswith(("//", "/??/")) and (folder / given).is_file():
            return folder / given
    return None
