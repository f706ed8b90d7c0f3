"""A check's report as SARIF 2.1.0, from which GitHub and others show findings on a pull request."""

import posixpath
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from scenewright.errors import ToolError
from scenewright.scene.abilities.validation import Kind
from scenewright.store.revision import git
from scenewright.values import Json

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
RULES: dict[Kind, str] = {
    "missing-script": "A component's script or class is gone.",
    "missing-reference": "A reference leads to no asset, or to nothing inside one.",
    "missing-prefab": "An instance's prefab is gone.",
    "duplicate-guid": "Two .meta files have one guid.",
    "duplicate-id": "One file saves an id twice.",
    "missing-meta": "An asset has no .meta.",
    "orphan-meta": "A .meta has no asset.",
    "broken-hierarchy": "Parents, children and components disagree, or form a loop.",
    "merge-conflict": "A file holds conflict markers.",
    "lfs-pointer": "A file is a Git LFS pointer.",
    "dead-override": "An override names an object or a field that is gone.",
    "missing-build-scene": "The build names a scene that does not exist.",
    "dead-animation-path": "A clip animates a path that is not below its Animator.",
    "script-name-mismatch": "A script's class is not named as its file.",
    "missing-method": "A listener or an animation event calls a method that is gone, or takes other arguments.",
    "missing-class": "A [SerializeReference] value's class is gone.",
    "missing-name": "Code names a tag, layer, scene, input, animator parameter or resource that the project lacks.",
    "unreadable-file": "A file is damaged or cannot be read.",
    "syntax-error": "A script is not valid C#.",
    "compile-error": "The compiler refuses a script.",
    "unity-log": "Unity logs an error or a warning as it loads a file.",
    "unity-differs": "Unity reads a file otherwise than Scenewright does.",
}


def sarif(report: dict[str, Json], root: Path) -> dict[str, Json]:
    """Paths start at the top of the git repository, where a pull request's do; outside one, at the project's root."""
    prefix = ""
    with suppress(ToolError):
        prefix = git(root, "rev-parse", "--show-prefix").removesuffix("\n")
    rules = [{"id": kind, "shortDescription": {"text": text}} for kind, text in RULES.items()]
    notes = [{"level": "warning", "message": _message(note)} for note in report.get("warnings", ())]
    notes += [{"level": "note", "message": _message(each)} for each in report.get("compile", {}).get("notChecked", ())]
    if (apart := report["unverified"])["references"]:
        notes.append(
            {"level": "note", "message": _message(f"References not checked: {apart['references']}. {apart['reason']}")}
        )
    run = {
        "tool": {"driver": {"name": "Scenewright", "version": version("scenewright"), "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [_result(problem, prefix) for problem in report["problems"]],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(problem: dict[str, Json], prefix: str) -> dict[str, Json]:
    uri = quote(posixpath.normpath(prefix + problem["path"]), errors="surrogateescape")
    place = {"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}, "region": {"startLine": problem["line"]}}
    on = f"{problem['object']}: " if problem["object"] else ""
    return {
        "ruleId": problem["kind"],
        "level": problem["severity"],
        "message": _message(f"{on}{problem['message']} {problem['fix']}"),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"scenewright/v1": problem["fingerprint"]},
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF, brackets make a link and braces a placeholder, and an object's name may hold either."""
    return {
        "text": text.translate({ord("["): "\\[", ord("]"): "\\]", ord("\\"): "\\\\", ord("{"): "{{", ord("}"): "}}"})
    }
