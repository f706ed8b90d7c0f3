"""Which of the paths and classes that lead nowhere were the project's own."""

from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from scenewright.engines.sbox.abilities.assets.asset_names import font_names
from scenewright.engines.sbox.abilities.assets.mounted import MountedFiles, mounted_path
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.values.asset_paths import is_engine_content, is_generated, reference_below
from scenewright.engines.sbox.values.kinds import FONTS
from scenewright.scene.abilities.validation import Former, Inventory
from scenewright.store.git_past import GitPast

_MAY_BE_ENGINES = "engine:"


def class_target(name: str, *, may_be_engines: bool = False) -> str:
    return f"{_MAY_BE_ENGINES * may_be_engines}class:{name.lower()}"


def inventory(paths: Iterable[str]) -> Inventory:
    return Inventory({target: path for path in paths for target in _targets(path)})


class FormerAssets:
    def __init__(self, project: Project, baseline: Inventory) -> None:
        self._baseline = baseline
        self._past = GitPast(project.files, project.warn)
        deleted = (old for old in reversed(self._past.files) if old.is_deleted)
        self._old = {target: old for old in deleted for target in _targets(old.path)}

    def lost(self, mounted: MountedFiles) -> dict[str, str]:
        """The old path of each file that is gone, by its reference."""
        old = {**self._baseline.assets, **{target: each.path for target, each in self._old.items()}}
        assets = ((name, path) for name, path in old.items() if ":" not in name and not is_generated(name))
        there = {reference_below("", name) for name in mounted.paths}
        return {name: path for name, path in assets if name == reference_below("", name) and name not in there}

    def font_families(self, reference: str) -> list[str]:
        """What a deleted font called itself."""
        if not reference.endswith(FONTS) or not (old := self._old.get(reference)):
            return []
        names = self._past.facts("git-fonts", [old], lambda path, content: "\n".join(font_names(path, content)))
        return names.get(old.blob, "").splitlines()

    def among(self, targets: Collection[str]) -> dict[str, Former]:
        """The engine takes over assets and classes from games, so an old loss of what it could have is in doubt."""
        found, listed = {}, self._baseline.assets
        for target in targets:
            own = target.removeprefix(_MAY_BE_ENGINES)
            if old := self._old.get(own):
                is_in_doubt = old.commit and own not in listed and (own != target or is_engine_content(own))
                doubt = "It may have moved into the engine." if is_in_doubt else ""
                found[target] = Former(old.path, self._past.fate(old), doubt)
            elif own in listed:
                found[target] = Former(listed[own], "which the baseline lists")
        return found


def _targets(path: str) -> set[str]:
    """How files name what is at a path. A class is taken to have its file's name."""
    if path.lower().endswith((".cs", ".razor")):
        return {class_target(PurePosixPath(path).name.partition(".")[0])}
    return {own, reference_below("", own)} if (own := mounted_path(path)) else set()
