"""Keep the hierarchy readable."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum

from scenewright import Editor, GameObject, tool

DEFAULT_NAMES = {"gameobject", "new gameobject", "new game object", "object", "cube", "sphere", "plane", "capsule"}
COPY_SUFFIX = re.compile(r"(\s*\(\d+\)|\(Clone\))$")


class Fault(Enum):
    BLANK = "the name is empty, or starts or ends with a space"
    DEFAULT = "the editor chose the name"
    COPY = "the name still ends as a copy's does"
    NAMESAKE = "a sibling has the same name, so its path is ambiguous"


@dataclass
class Finding:
    object: GameObject
    fault: Fault
    why: str


@dataclass
class Audit:
    total: int
    """How many findings there are in all."""
    findings: list[Finding]
    """In hierarchy order."""


@tool.read_only
def audit_names(editor: Editor, ignore: list[Fault] | None = None, limit: int = 50, offset: int = 0) -> Audit:
    """Find badly named objects: blank, default, copied or shared names. Fix them with rename_game_object.

    Args:
        ignore: Kinds of fault to leave out.
        limit: How many findings to return. Default 50, max 500.
        offset: How many to skip.
    """
    objects = list(editor.scene)
    siblings = Counter((each.parent, each.name) for each in objects)
    findings = []
    for each in objects:
        name = each.name
        faults = {
            Fault.BLANK: not name or name != name.strip(),
            Fault.DEFAULT: COPY_SUFFIX.sub("", name).casefold() in DEFAULT_NAMES,
            Fault.COPY: COPY_SUFFIX.search(name) is not None,
            Fault.NAMESAKE: siblings[each.parent, name] > 1,
        }
        findings += [Finding(each, f, f.value) for f, found in faults.items() if found and f not in (ignore or ())]
    return Audit(len(findings), findings[max(offset, 0) :][: max(min(limit, 500), 0)])
