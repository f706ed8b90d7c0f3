"""A warm find_usages against grep -r, on a generated project and on each game with C# in SCENEWRIGHT_GAMES."""

import re
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks._harness import Figure, copy_of_game, games, medians, ratio, session_with
from benchmarks.asset_index import generate, guid_of, meta_of
from tests.projects import unity_object, unity_project

_SCRIPTS, _ASSETS = 1_000, 5_000
_HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
_COMPONENT = re.compile(rb'm_Script: \{fileID: 11500000, guid: (\w{32})|"__type": "(?:[\w.]*\.)?(\w+)"')


def _generated(folder: Path) -> Path:
    """Every twentieth script calls Part0.Run, and every script has a prefab whose listener calls its own Run."""
    root = unity_project(folder)
    generate(root, _ASSETS)
    body = "".join(f"    int Step{at}(int x) {{ return x * {at} + count; }}\n" for at in range(150))
    for number in range(_SCRIPTS):
        name, guid, method = f"Part{number}", guid_of(4 * _ASSETS + number), f"Run{number // 10}"
        user = "    void Use(Part0 first) { first.Run0(); }\n" * (number % 20 == 0)
        source = (
            f"public class {name} : UnityEngine.MonoBehaviour\n{{\n    public void {method}() {{ }}\n{user}{body}}}"
        )
        fields = (
            f"  m_Script: {{fileID: 11500000, guid: {guid}, type: 3}}\n  m_Name: \n  m_EditorClassIdentifier: \n"
            "  done:\n    m_PersistentCalls:\n      m_Calls:\n"
            f"      - m_Target: {{fileID: 102}}\n        m_MethodName: {method}\n"
        )
        prefab = _HEADER + unity_object(100, name, components=[(114, "MonoBehaviour", fields)])
        for extension, text, own in (("cs", source, guid), ("prefab", prefab, guid_of(5 * _ASSETS + number))):
            path = root / f"Assets/Generated/{number // 20}/{name}.{extension}"
            path.write_text(text)
            Path(f"{path}.meta").write_text(meta_of(own))
    return root


def _most_used(root: Path) -> list[str]:
    """The class with the most components, among those that have a public method; and its first such method."""
    files = [path for path in root.rglob("*") if path.suffix in (".unity", ".prefab", ".scene")]
    counts = Counter(b"".join(found) for path in files for found in _COMPONENT.findall(path.read_bytes()))
    ranked = []
    scripts = list(root.rglob("*.cs"))
    stems = Counter(path.stem for path in scripts)
    for path in (path for path in scripts if stems[path.stem] == 1):
        meta = Path(f"{path}.meta")
        guid = re.search(rb"guid: (\w+)", meta.read_bytes()) if meta.is_file() else None
        own = rf"(?s)class {re.escape(path.stem)}\b(?:(?!\b(?:class|struct) ).)*?public void (\w+)"
        method = re.search(own.encode(), path.read_bytes())
        if method:
            ranked.append((counts[guid[1] if guid else path.stem.encode()], path.stem, method[1].decode()))
    return [max(ranked)[1], ".".join(max(ranked)[1:])] if ranked else []


def _figures(root: Path, symbols: list[str]) -> Iterator[Figure]:
    searched = [str(path) for path in root.iterdir() if path.name not in ("Library", ".sbox")]
    time.sleep(2)  # A file that has only just been written is read again, in case it is still changing.
    with session_with(root) as session:
        for symbol in symbols:
            grep = ["grep", "-r", symbol.rpartition(".")[2], *searched]
            warm, grepping = medians(
                partial(session.call, "find_usages", symbol=symbol),
                partial(subprocess.run, grep, capture_output=True, check=True),
                rounds=7,
            )
            yield ratio(f"{root.name}: warm find_usages of {symbol} / grep -r", warm, grepping, at_most=3)


def run(folder: Path) -> Iterator[Figure]:
    yield from _figures(_generated(folder / "generated"), ["Part0", "Part0.Run0"])
    for game in games():
        if symbols := _most_used(game):
            root = copy_of_game(game, folder)
            yield from _figures(root, symbols)
            shutil.rmtree(root)
