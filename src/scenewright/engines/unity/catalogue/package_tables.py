"""The generated tables of packages' types, which data/packages/README.md describes."""

import json
import re
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from scenewright.engines.unity.catalogue.tables import DATA, Version, table

FOLDER = DATA / "packages"
ENGINE = "com.unity.modules"
"""The table of the engine's own C#. Its releases are the editor's."""
RELEASE = "(release)"
"""The name of the record that says what a release itself needs."""

Record = dict[str, Any]


class Entry(NamedTuple):
    """A type, over the releases in which it is the same."""

    full_name: str
    script: str
    """A guid, with `#fileID` after it for one of the engine's own. Empty if no file can name it."""
    releases: str
    text: str

    @property
    def record(self) -> Record:
        return _parsed(self.text)

    @property
    def name(self) -> str:
        return short_name(self.full_name)

    def is_in(self, release: Version) -> bool:
        return any(first <= release <= last for first, last in _spans(self.releases))


class PackageTable:
    def __init__(self, package: str) -> None:
        self.package = package
        lines = (FOLDER / f"{package}.txt").read_text(encoding="utf-8").splitlines()
        self.entries = [Entry(*line.split(" | ", 3)) for line in lines if line[:1] != "#"]
        self.releases = [version_of(each.releases) or (0, 0, 0) for each in self.named(RELEASE)]

    def named(self, name: str) -> list[Entry]:
        return self._by_name.get(name.casefold(), [])

    def at(self, full_name: str, release: Version) -> Entry | None:
        namesakes = self.named(short_name(full_name))
        return next((each for each in namesakes if each.full_name == full_name and each.is_in(release)), None)

    def around(self, version: Version) -> list[Version]:
        """The release itself, or else those on either side of it. The one that is likelier to match comes first."""
        sides = [
            *[each for each in self.releases if each <= version][-1:],
            *[each for each in self.releases if each >= version][:1],
        ]
        return sorted(dict.fromkeys(sides), key=lambda each: (each[:2] != version[:2], each[0] != version[0]))

    @cached_property
    def _by_name(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in self.entries:
            found.setdefault(entry.name.casefold(), []).append(entry)
        return found


package_table = cache(PackageTable)


class _Summary(NamedTuple):
    needs: list[str]
    namespaces: frozenset[str]
    classes: str


def packages() -> list[str]:
    return list(_index())


def with_script(script: str) -> list[str]:
    return [package for package, each in _index().items() if script and f":{script} " in each.classes]


def with_class(name: str) -> list[str]:
    """The packages of which some release has a MonoBehaviour or ScriptableObject of this short name, in any case."""
    return _by_class().get(name.casefold(), [])


def with_namespace(namespaces: tuple[str, ...]) -> list[str]:
    return [package for package, each in _index().items() if not each.namespaces.isdisjoint(namespaces)]


def needing(needed: str) -> list[str]:
    return [package for package, each in _index().items() if needed in each.needs]


def forget() -> None:
    """For the generator, which describes one package with the help of those that it has just written."""
    for cached in (package_table, _index, _by_class):
        cached.cache_clear()


@lru_cache(maxsize=1024)
def version_of(text: str) -> Version | None:
    """None for a package that is named by its address."""
    found = re.match(r"\s*([0-9]{1,9})\.([0-9]{1,9})(?:\.([0-9]{1,9}))?", text)
    return (int(found[1]), int(found[2]), int(found[3] or 0)) if found else None


def short_name(full_name: str) -> str:
    """A generic type that has its arguments is never looked for by its short name, so it keeps its whole one."""
    return full_name if "<" in full_name else full_name.rpartition(".")[2]


def spelled(version: Version) -> str:
    return ".".join(map(str, version))


@cache
def _index() -> dict[str, _Summary]:
    return {
        package: _Summary(needs.split(), frozenset(namespaces.split()), f"{classes} ")
        for package, needs, namespaces, classes in table("packages/index")
    }


@cache
def _by_class() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for package, summary in _index().items():
        for name in {each.partition(":")[0] for each in summary.classes.casefold().split()}:
            found.setdefault(name, []).append(package)
    return found


@cache
def _spans(releases: str) -> list[tuple[Version, Version]]:
    ends = ([version_of(end) or (0, 0, 0) for end in span.split("..")] for span in releases.split())
    return [(each[0], each[-1]) for each in ends]


@cache
def _parsed(text: str) -> Record:
    return dict(json.loads(text))
