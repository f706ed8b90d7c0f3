"""What the compiler is given for each C# project."""

import re
from base64 import b64encode
from pathlib import Path

from scenewright.engines.common.compiling.unit import Unit
from scenewright.engines.sbox.abilities.compiling.csproj import CsProject, read_csproj
from scenewright.engines.sbox.abilities.compiling.sdk import Sdk
from scenewright.engines.sbox.scripts.code_files import SYMBOLS
from scenewright.errors import BadFile, listing
from scenewright.formats.csharp.response_file import Argument
from scenewright.regexes import regex

_GENERATOR = "Sandbox.Generator.dll"
"""The engine runs this one too. Any other analyzer of a C# project is only for an IDE."""
_NAME = regex(r"[\w.]+")


class Units:
    """For one call."""

    def __init__(self, own: list[CsProject], sdk: Sdk, root: Path, *, runs_code: bool) -> None:
        self._own, self._sdk, self._root, self._runs_code = own, sdk, root, runs_code
        self._projects = {each.path: each for each in own}

    def named(self, name: str) -> Unit:
        project = next(each for each in self._projects.values() if each.name == name)
        unit = Unit(name, project.sources(".cs"), is_own=project in self._own)
        unit.symbols = {*SYMBOLS, *project.values("DefineConstants")}
        reached = self._reached(project, unit)
        unit.uses = list(dict.fromkeys(each.name for each in reached if each.name != name))
        references = project.files("Reference")
        found = [*self._sdk.framework, *filter(None, references.values())]
        unit.references = list({each.name: each for each in found}.values())
        if absent := [re.split(r"[\\/]", given)[-1] for given, path in references.items() if not path]:
            unit.doubts.append(f"s&box is not where {project.path.name} says, so it lacks {listing(absent)}")
            unit.is_incomplete = True
        if project.path.is_relative_to(self._root) and len(project.path.relative_to(self._root).parts) == 2:
            self._note_new_libraries(project, reached, unit)
        if links := project.links:
            unit.doubts.append(f"links are not followed ({listing(each.name for each in links)})")
        unit.follow(_options(project))
        unit.generated.append(("", "Usings.cs", _usings(project)))
        if self._runs_code:
            unit.analyzers += [each for each in project.files("Analyzer").values() if each and each.name == _GENERATOR]
        if components := project.sources(".razor"):
            self._add_razor(project, components, unit)
        return unit

    def _reached(self, project: CsProject, unit: Unit) -> list[CsProject]:
        """The project, and all that it refers to, however indirectly."""
        for each in (reached := [project]):
            for given, path in each.files("ProjectReference").items():
                try:
                    if path is None:
                        raise BadFile(given)
                    if path not in self._projects:
                        self._projects[path] = read_csproj(path)
                    reached += [] if self._projects[path] in reached else [self._projects[path]]
                except BadFile:
                    unit.doubts.append(f"the C# project {given} cannot be read")
                    unit.is_incomplete = True
        return reached

    def _note_new_libraries(self, project: CsProject, reached: list[CsProject], unit: Unit) -> None:
        known = {each.path.parent for each in reached}
        kinds = {"code", project.path.parent.name.lower()}
        tops = (each for each in self._root.iterdir() if each.name.lower() == "libraries")
        folders = (each for top in tops for each in top.glob("*/*") if each.name.lower() in kinds)
        if new := sorted({each.parent.name for each in folders if each not in known and any(each.rglob("*.cs"))}):
            unit.doubts.append(f"{project.path.name} was generated before these libraries came: {listing(new)}")

    def _add_razor(self, project: CsProject, components: list[Path], unit: Unit) -> None:
        """The generator is the SDK's own, and runs none of the project's code."""
        if not self._sdk.razor:
            unit.doubts.append("the SDK has no compiler for .razor files")
        namespace = project.value("RootNamespace")
        lines = ["is_global = true", "build_property.RazorLangVersion = 9.0"]
        lines.append(f"build_property.RootNamespace = {namespace if _NAME.fullmatch(namespace) else 'Sandbox'}")
        for path in components:
            target = b64encode(str(path.relative_to(project.path.parent)).encode(errors="replace")).decode()
            section = re.sub(r"[\\*?{}\[\],#;!]", r"\\\g<0>", path.as_posix())
            lines += [f"[{section}]", f"build_metadata.AdditionalFiles.TargetPath = {target}"]
        unit.analyzers += self._sdk.razor
        unit.inputs += [("additionalfile", path) for path in components]
        unit.generated.append(("analyzerconfig", "razor.globalconfig", "\n".join(lines)))


def _options(project: CsProject) -> list[Argument]:
    # The engine allows unsafe code in more kinds of project than the generated file says.
    options = [Argument("unsafe", ())]
    for option, name in (("langversion", "LangVersion"), ("nullable", "Nullable"), ("nowarn", "NoWarn")):
        options += [Argument(option, values)] if (values := project.values(name)) else []
    return options + [Argument("warnaserror", ())] * (project.value("TreatWarningsAsErrors").lower() == "true")


def _usings(project: CsProject) -> str:
    usings = ((each.get("Static", "").lower() == "true", each.attrib["Include"]) for each in project.items("Using"))
    return "".join(f"global using {'static ' * static}{name};\n" for static, name in usings if _NAME.fullmatch(name))
