"""Which of the guids and paths that lead nowhere were the project's own."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from pathlib import PurePosixPath

from scenewright.engines.unity.abilities.assets.asset_names import names_of
from scenewright.engines.unity.abilities.validation.packages import AbsentPackages
from scenewright.engines.unity.index.asset_index import META, is_ignored
from scenewright.engines.unity.index.meta import guid_in
from scenewright.engines.unity.index.packages import CACHE, MANIFEST, dependencies, local_packages, parse_manifest
from scenewright.engines.unity.project import Project
from scenewright.errors import listing
from scenewright.regexes import regex
from scenewright.scene.abilities.validation import Former, Inventory
from scenewright.store.git_past import GitPast, OldFile

_NOT_A_LETTER = regex(r"[\W_]")
_PATH = "path:"
_OWN_NAMES = {
    ".shader": ("shader", regex(rb'\bShader\s+"([^"]+)"')),
    ".asmdef": ("assembly", regex(rb'"name"\s*:\s*"([^"]+)"')),
}


def path_target(path: str) -> str:
    return _PATH + path.casefold()


def inventory(project: Project) -> Inventory:
    index, files = project.index, project.files
    own = (path for path in index.paths() if not path.startswith(CACHE))
    there = (path for path in own if files.stamp(path) is not None or files.is_folder(path))
    return Inventory({guid: path for path in there if (guid := index.guid_of(path))}, sorted(dependencies(files)))


def _own_name(path: str, content: bytes) -> str:
    kind, pattern = _OWN_NAMES[PurePosixPath(path).suffix.lower()]
    return f"{kind}:{found[1].decode(errors='replace')}" if (found := pattern.search(content)) else ""


class FormerAssets:
    def __init__(self, project: Project, packages: AbsentPackages, baseline: Inventory) -> None:
        self._project, self._packages, self._baseline = project, packages, baseline
        self._local = local_packages(project.files)
        self._past = GitPast(project.files, project.warn, self._local)

    @cached_property
    def guids(self) -> dict[str, str]:
        """Those that no asset has any more, each with its old path."""
        old = {**self._baseline.assets, **{guid: each.path.removesuffix(META) for guid, each in self._metas.items()}}
        path_of = self._project.index.path_of
        return {guid: path for guid, path in old.items() if not path_of(guid) and not self._is_packaged(path)}

    @cached_property
    def paths(self) -> dict[str, str]:
        """The files that are gone from where they were, by their paths in folded case."""
        old = (*self._baseline.assets.values(), *(each.path for each in self._deleted.values()))
        files = self._project.files
        gone = (path for path in old if self._is_asset(path) and not path.endswith(META) and not files.stamp(path))
        return {path.casefold(): path for path in gone if not files.is_folder(path) and not self._is_packaged(path)}

    def names_of(self, path: str) -> Iterator[str]:
        """Those that one of `paths` had. A shader and an assembly state theirs inside the file."""
        file, own = PurePosixPath(path), self._own_names.get(path)
        if file.suffix.lower() == ".shader":
            yield from (own, own.replace("shader:", "text:", 1)) if own else ()
        elif file.suffix.lower() == ".asmdef":
            yield own or f"assembly:{file.stem}"
        else:
            yield from names_of(self._project, path)

    def among(self, targets: Collection[str]) -> dict[str, Former]:
        """A guid whose .meta is still there counts if its file is gone and something uses it."""
        index = self._project.index
        orphans = {each: path for each in targets if not each.startswith(_PATH) and (path := index.path_of(each))}
        gone = {guid: path for guid, path in orphans.items() if path.casefold() in self.paths}
        used = {
            each for user, guids in (index.references(gone) if gone else ()) for each in guids if gone.get(each) != user
        }
        keys = {
            each: path_target(gone[each]) if each in gone else each
            for each in targets
            if each not in orphans or each in used & gone.keys()
        }
        old = {each: self._deleted.get(key) or self._metas.get(key) for each, key in keys.items()}
        commits = {commit for each in old.values() if each for commit in (each.last_commit, each.commit) if commit}
        listed = {commit: parse_manifest("", each) for commit, each in self._past.file_at(commits, MANIFEST).items()}
        listed[""] = dependencies(self._project.files)
        found = {}
        for target, key in keys.items():
            if file := old[target]:
                path = file.path.removesuffix(META)
                doubt = self._doubt(path, listed.get(file.last_commit, {}), listed.get(file.commit, {}))
                asset = self._deleted.get(path_target(path)) if file.is_deleted else None
                fate = self._past.fate(asset if asset and asset.commit == file.commit else file)
                fate = fate if file.is_deleted else f"whose guid was {fate}"
                found[target] = Former(path, fate, doubt if file.is_deleted and target not in gone else "")
            elif path := self.guids.get(key) or self.paths.get(key.removeprefix(_PATH), ""):
                doubt = "" if target in gone else self._doubt(path, dict.fromkeys(self._baseline.packages, ""), {})
                found[target] = Former(path, "which the baseline lists", doubt)
        return found

    @cached_property
    def _deleted(self) -> dict[str, OldFile]:
        """The last deletion at each path, by its target."""
        return {path_target(each.path): each for each in reversed(self._past.files) if each.is_deleted}

    @cached_property
    def _metas(self) -> dict[str, OldFile]:
        """By guid. A changed .meta counts too: Unity gives a new guid to a file that was moved without it."""
        metas = [each for each in reversed(self._past.files) if each.path.endswith(META) and self._is_asset(each.path)]
        guids = self._past.facts("git-guids", metas, lambda _path, content: guid_in(content) or "")
        last = {guid: each for each in metas if (guid := guids.get(each.blob))}
        return {guid: each for guid, each in last.items() if not self._is_packaged(each.path)}

    @cached_property
    def _own_names(self) -> dict[str, str]:
        named = [each for each in self._deleted.values() if each.path.lower().endswith(tuple(_OWN_NAMES))]
        names = self._past.facts("git-names", named, _own_name)
        return {each.path: names.get(each.blob, "") for each in named}

    def _is_packaged(self, path: str) -> bool:
        """An embedded package's files are not lost when the project takes it from a registry instead."""
        top, folder = (*path.split("/"), "")[:2]
        return top == "Packages" and self._packages.is_absent(folder.partition("@")[0])

    def _is_asset(self, path: str) -> bool:
        is_below = path.startswith(("Assets/", "Packages/", *(f"{folder}/" for folder in self._local)))
        return is_below and not any(is_ignored(step) for step in path.split("/") if step != "..")

    def _doubt(self, path: str, before: Mapping[str, str], after: Mapping[str, str]) -> str:
        """A plug-in keeps its guids when it becomes a package. `before` and `after` are the packages around its loss.

        One that was listed beside the asset cannot have it, unless it got another address as the asset went. A later
        one may, if it came then or is named like the asset.
        """
        letters = _NOT_A_LETTER.sub("", path.lower())

        def is_named_alike(package: str) -> bool:
            words = (_NOT_A_LETTER.sub("", word) for word in package.split(".")[1:] if word != "unity")
            return any(len(word) > 2 and word in letters for word in words)

        by_address = self._packages.by_address
        later = (name for name in (*self._packages.unknown, *by_address) if name not in before)
        heirs = {name for name in later if name in after or is_named_alike(name)}
        heirs.update(name for name in by_address if name in after and after[name] != before.get(name))
        return f"It may have moved into {listing(sorted(heirs), 3)}, which is not on disk." if heirs else ""
