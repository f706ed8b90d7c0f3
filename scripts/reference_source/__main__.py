"""Compile the Unity package against Unity's own declarations, with the C# version that Unity has.

    python -m scripts.reference_source CHECKOUT [PACKAGE ...]

CHECKOUT is a checkout of UnityCsReference at some version. Each PACKAGE is the folder of one of Unity's packages; the
Test Framework and the Input System bring in the parts that need them. It needs the .NET SDK, as DOTNET_ROOT or on the
path, and exits with 1 on any error or warning.
"""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

_PACKAGE = Path(__file__).parents[2] / "unity-package"
_PROBE = Path(__file__).parents[2] / "src/scenewright/cli/link/probe"
_ENGINE = ["UnityEngine", "UnityEditor"]

Unit = dict[str, Any]


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    checkout, *packages = map(Path, sys.argv[1:])
    units = [_engine_unit(checkout, name) for name in _ENGINE]
    symbols = [*(each for each in units[-1]["symbols"] if each.startswith("UNITY_")), *_version_symbols(checkout)]
    symbols += ["ENABLE_INPUT_SYSTEM", "ENABLE_LEGACY_INPUT_MANAGER"]
    ours = _definitions(_PACKAGE) | _definitions(_PROBE)
    definitions = ours | {name: path for folder in packages for name, path in _definitions(folder).items()}

    def add(name: str) -> bool:
        """Add an assembly after those that it refers to. False if its source was not given."""
        if any(unit["name"] == name for unit in units):
            return True
        if name not in definitions:
            return False
        definition = json.loads(definitions[name].read_bytes())
        if name in ours and "precompiledReferences" in definition:
            print(f"{name}: left out, since it needs a library that has no source here.")
            return False
        wanted = definition.get("references", [])
        references = [each for each in wanted if add(each)]
        if name in ours and references != wanted:
            print(f"{name}: left out, since no PACKAGE has {', '.join(sorted({*wanted} - {*references}))}.")
            return False
        files = _sources(definitions[name].parent)
        references += _ENGINE
        units.append({"name": name, "files": files, "references": references, "isChecked": name in ours})
        units[-1]["symbols"] = symbols + [
            each["define"] for each in definition.get("versionDefines", ()) if name in ours
        ]
        return True

    for name in ours:
        add(name)
    sys.exit(_compile(units))


def _engine_unit(checkout: Path, name: str) -> Unit:
    project = checkout / "Projects/CSharp" / f"{name}.csproj"
    tree = ElementTree.parse(project)
    listed = (each.attrib["Include"].replace("\\", "/") for each in tree.iterfind(".//{*}Compile"))
    symbols = ";".join(each.text or "" for each in tree.iterfind(".//{*}DefineConstants")).split(";")
    return {
        "name": name,
        "files": [str(path) for each in listed if (path := project.parent / each).is_file()],
        "symbols": [each for each in symbols if each.isidentifier()],
        "references": _ENGINE[: _ENGINE.index(name)],
    }


def _version_symbols(checkout: Path) -> list[str]:
    title = re.search(r"Unity (\d+)\.(\d+)\S*", (checkout / "README.md").read_text("utf-8"))
    if title is None:
        sys.exit(f"{checkout}/README.md does not name a version of Unity.")
    print(title[0])
    releases = itertools.product((*range(2017, 2024), 6000, 7000), range(10))
    return [
        f"UNITY_{year}_{minor}_OR_NEWER" for year, minor in releases if (year, minor) <= (int(title[1]), int(title[2]))
    ]


def _definitions(package: Path) -> dict[str, Path]:
    return {json.loads(path.read_bytes())["name"]: path for path in sorted(package.rglob("*.asmdef"))}


def _sources(folder: Path) -> list[str]:
    below = (each for each in folder.iterdir() if each.is_dir() and not any(each.glob("*.asmdef")))
    return [*map(str, folder.glob("*.cs")), *(path for each in below for path in _sources(each))]


def _compile(units: list[Unit]) -> int:
    root = Path(os.environ.get("DOTNET_ROOT") or Path(shutil.which("dotnet") or "dotnet").resolve().parent)
    roslyn = max(root.glob("sdk/*/Roslyn/bincore"), default=None)
    if roslyn is None:
        sys.exit("The .NET SDK was not found. Install it, or set DOTNET_ROOT.")
    libraries = [roslyn / "Microsoft.CodeAnalysis.dll", roslyn / "Microsoft.CodeAnalysis.CSharp.dll"]
    runtime = max(root.glob("packs/Microsoft.NETCore.App.Ref/*")).glob("ref/*/*.dll")
    # .NET Standard 2.0 is less than any Unity has, so nothing newer can slip in.
    plan = {"framework": [str(roslyn.parents[1] / "ref/netstandard.dll")], "units": units}
    environment = os.environ | {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "Compile.dll")
        references = (f"-r:{each}" for each in (*libraries, *runtime))
        build = [roslyn / "csc.dll", "-nologo", f"-out:{program}", Path(__file__).with_name("Compile.cs"), *references]
        subprocess.run([root / "dotnet", *build], check=True, env=environment)
        for each in libraries:
            shutil.copy(each, folder)
        shutil.copy(roslyn / "csc.runtimeconfig.json", program.with_suffix(".runtimeconfig.json"))
        return subprocess.run([root / "dotnet", program], input=json.dumps(plan), text=True, env=environment).returncode


if __name__ == "__main__":
    main()
