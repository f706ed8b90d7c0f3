"""What one script's text shows: a class that is not named as its file, and names that the project must have."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from scenewright.engines.unity.project import Project
from scenewright.errors import BadFile
from scenewright.formats.csharp.outline import declared_names, main_class
from scenewright.formats.csharp.string_arguments import VALUE, Code, Passed
from scenewright.formats.text import decoded
from scenewright.regexes import regex
from scenewright.scene.abilities.validation import Problem, Suspect

PARAMETER = "animator parameter"
_TAKES_ANY_NAME = (2022, 1, 0)
_FIRST = rf"\s*\(\s*({VALUE})\s*[,)]"
_UNITYS = r"(?<![\w.])(?:UnityEngine\.(?:SceneManagement\.)?)?"
_CALLS = {
    "tag": rf"\b(?:CompareTag|FindWithTag|FindGameObjects?WithTag){_FIRST}",
    "layer": rf"{_UNITYS}LayerMask\.(?:NameToLayer|GetMask)\s*\(((?:\s*{VALUE}\s*,)*\s*{VALUE})\s*\)",
    "scene": rf"{_UNITYS}(?:SceneManager\.LoadScene|Application\.LoadLevel(?:Additive)?)(?:Async)?{_FIRST}",
    "input axis": rf"{_UNITYS}Input\.Get(?:Axis(?:Raw)?|Button(?:Down|Up)?){_FIRST}",
    "resource": rf"{_UNITYS}Resources\.Load(?:Async)?(?:\s*<[\w.]+>)?{_FIRST}",
    "resource folder": rf"{_UNITYS}Resources\.LoadAll(?:\s*<[\w.]+>)?{_FIRST}",
}
_WORDS = {
    "tag": ("Tag(", "Tag (", ".tag"),
    "layer": ("LayerMask.",),
    "scene": (".LoadScene", ".LoadLevel"),
    "input axis": ("Input.GetAxis", "Input.GetButton"),
    "resource": ("Resources.Load",),
    "resource folder": ("Resources.LoadAll",),
    PARAMETER: (".SetTrigger", ".ResetTrigger", "etBool", "etFloat", "etInteger"),
}
"""A script with none of a kind's words is not searched for it."""
_TAG = regex(rf"(\w+)\s*\??\.tag\s*(?:[=!]?=\s*({VALUE})\s*[;)&|?]|\.Equals\s*\(\s*({VALUE})\s*\))")
_HAVE_TAGS = {"GameObject", "Transform", "Collider", "Collider2D", "Component", "Rigidbody", "Rigidbody2D"}
_HAVE_NONE = {"Collision", "Collision2D"}
_PARAMETER = regex(
    r"(?:(?P<dot>\.\s*)?\b(?P<on>\w+)|<Animator>\s*\(\s*\))\s*\??\.(?:[GS]et(?:Bool|Float|Integer)|(?:Res|S)etTrigger)"
    rf"\s*\(\s*(?P<name>{VALUE})\s*[,)]"
)
_HASH = regex(rf"(\w+)\s*=\s*Animator\.StringToHash\s*\(\s*({VALUE})\s*\)\s*[;,]")
_MAKE = {
    "tag": "add it with add_tag",
    "layer": "name a layer so with set_layer",
    "input axis": "add it to the Input Manager",
    PARAMETER: "add it to the controller",
}


def script_faults(project: Project, path: str) -> Iterator[Suspect]:
    content = project.files.read(path)
    text = decoded(content).text
    if project.settings.version < _TAKES_ANY_NAME:
        yield from _misnamed(project, path, content, text)
    kinds = [kind for kind, words in _WORDS.items() if any(word in text for word in words)]
    # A package is written for many projects, and editor code often makes what it does not find.
    if kinds and path.startswith("Assets/") and not project.scripts.assemblies.of(path).is_editor:
        code = Code(text, project.scripts.assemblies.symbols(path))
        for kind in kinds:
            found = _parameters(code) if kind == PARAMETER else ((kind, each) for each in _named(code, kind))
            for sought, (name, line) in found:
                message = f"It names the {kind} {name!r}, which the project does not have."
                fix = f"Correct the name, or {_MAKE.get(kind, 'restore the file')}."
                problem = Problem("missing-name", "warning", path, message, fix, line, subject=f"{kind} {name}")
                yield Suspect(sought, name, problem)


def _misnamed(project: Project, path: str, content: bytes, text: str) -> Iterator[Suspect]:
    stem = PurePosixPath(path).stem
    try:
        _, name, base = main_class(path, content)
    except BadFile:
        return
    if name == stem:
        return
    declared = re.search(rf"^[^\n/]*\bclass\s+@?{re.escape(name)}\b<?", text, re.M)
    line = text.count("\n", 0, declared.start()) + 1 if declared else 1
    start = f"It declares {name} and no class {stem}, which Unity {project.settings.editor_version} needs"
    fix = "Give the class and the file one name. move_asset renames the file with its .meta."
    message = f"{start} to load the components and assets that use this script."
    yield Suspect("unused script", path, Problem("script-name-mismatch", "error", path, message, fix, line))
    is_plain = declared and not re.search(r"\b(?:abstract|partial)\b|<$", declared[0])
    is_alone = sum(map(bool, declared_names(text).values())) == 1
    if is_plain and is_alone and base.rpartition(".")[2] in ("MonoBehaviour", "ScriptableObject"):
        message = f"{start} before the class can be saved in a scene or an asset."
        yield Suspect("used script", path, Problem("script-name-mismatch", "warning", path, message, fix, line))


def _named(code: Code, kind: str) -> Iterator[Passed]:
    yield from code.passed(_CALLS[kind])
    for found in _TAG.finditer(code.text) if kind == "tag" and ".tag" in code.text else ():
        types = code.types_of(found[1]) - _HAVE_NONE
        if (types and types <= _HAVE_TAGS) or found[1] in ("gameObject", "transform", "collider"):
            yield from code.string(found[2] or found[3], found.end())


def _parameters(code: Code) -> Iterator[tuple[str, Passed]]:
    """Materials have methods of the same names. A receiver that is declared elsewhere follows the suspect's kind."""
    hashes = {each[1]: each for each in _HASH.finditer(code.text) if code.is_assigned_once(each[1])}
    for found in _PARAMETER.finditer(code.text):
        kind = PARAMETER
        if on := found["on"]:
            types = set() if found["dot"] else code.types_of(on)
            if types == {"var"} and re.search(rf"\bvar\s+{on}\s*=[^;]*<Animator>\s*\(\s*\)\s*;", code.text):
                types = {"Animator"}
            if not types and "anim" in on.lower():
                kind = f"{PARAMETER}:{on}"
            elif types != {"Animator"}:
                continue
        hashed = hashes.get(found["name"])
        passed = code.string(hashed[2], hashed.start()) if hashed else code.string(found["name"], found.end())
        yield from ((kind, each) for each in passed)
