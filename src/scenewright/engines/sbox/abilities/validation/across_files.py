"""Deleted assets that only the graph shows in use: by code, style sheets, shaders, meshes and maps."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath

from scenewright.engines.sbox.abilities.assets.asset_names import AssetNames
from scenewright.engines.sbox.abilities.assets.holders import Holders
from scenewright.engines.sbox.abilities.assets.paths_in_text import names_in
from scenewright.engines.sbox.abilities.assets.users import PathIndex
from scenewright.engines.sbox.abilities.validation.former import FormerAssets
from scenewright.engines.sbox.project import Project
from scenewright.engines.sbox.values.kinds import FONTS, kind_of
from scenewright.formats.text import decoded
from scenewright.regexes import regex
from scenewright.scene.abilities.validation import Dangling, Finding, Problem, Severity

_OF_MANY = ("type:", "guid:", "class:", "blobs:")
_WORD = regex(r"[\w -]+")
_TAKES_WORD = regex(r"sound|audio|music|\bplay\s*\(|surface|font", re.I)
_ENGINES_FONTS = regex(r"fonts/(?:.*/)?(?:poppins|roboto|material-?icons)")
"""The engine has these too, so a game loses nothing with its copy."""
_FIX = "Restore the file, or name another."


def across_files(project: Project, index: PathIndex, former: FormerAssets) -> Iterator[Finding]:
    """Only a name that a deleted file had is judged, since any other may be the engine's."""
    holders, names = Holders(project, index), AssetNames(project)
    lost = {name: path for name, path in former.lost(holders.mounted).items() if not _ENGINES_FONTS.match(name)}
    holders.gather(with_meshes=any(name.endswith(".vmat") for name in lost))
    for each in sorted(holders.doubts(lost)):
        if not each.line:
            message = f"It is {each.reason}. What it refers to was not checked."
            yield Problem("unreadable-file", "warning", each.path, message, "Make it readable, and check again.")
    lines_of = cache(lambda path: decoded(project.files.read(path)).text.split("\n"))
    namesakes: dict[str, list[str]] = {}
    for name, path in holders.mounted.paths.items() if lost else ():
        namesakes.setdefault(_stem(name), []).append(path)
    for reference, old_path in lost.items():
        own = {*names.of(old_path), *former.font_families(reference)}
        held = {name for name in own if not name.startswith(_OF_MANY) and holders.of([name])}
        for other in namesakes.get(_stem(reference), ()) if held else ():
            if not other.endswith("_c") or f"{reference}_c" not in holders.mounted.paths:
                held.difference_update(names.of(other))
        for name in sorted(held):
            for path, line in sorted(holders.of([name])):
                if line and _WORD.fullmatch(name) and not _TAKES_WORD.search("".join(lines_of(path)[line - 1 : line])):
                    continue
                # The check of each file has judged the paths in its data.
                is_judged = not line and name in names_in(project.assets, holders.data.get(path, b""))
                if not is_judged and not path.endswith("_c"):
                    is_compiled = f"{reference}_c" in holders.mounted.paths
                    yield Dangling(reference, _problem(path, line, name, reference, is_compiled), None)


def _stem(name: str) -> str:
    """What files that may go by one name have in common. A font's name is inside it."""
    return "" if name.endswith(FONTS) else PurePosixPath(name).stem


def _problem(path: str, line: int, name: str, reference: str, is_compiled: bool) -> Problem:
    form = kind_of(path).form
    is_mesh = form == "keyvalues" and not line
    # Code may expect a load to fail, text falls back on another font, and a mesh's bare name may mean another material.
    is_needed = (form in ("shader", "styles") and not reference.endswith(FONTS)) or (is_mesh and ":" not in name)
    severity: Severity = "error" if is_needed and not is_compiled else "warning"
    state = "of which only the compiled file is left" if is_compiled else "which is not in the project"
    message = f"{'Its mesh' if is_mesh else 'It'} names {reference}, {state}."
    fix = "Restore the material, or remap it in the model." if is_mesh else _FIX
    return Problem("missing-reference", severity, path, message, fix, line or 1, subject=reference)
