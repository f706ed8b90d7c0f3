"""A binding as callers give it, and as the rows that an action map saves. A composite is a row, then one per part."""

import re
import uuid
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from scenewright.engines.unity.project.actions_file import Row
from scenewright.errors import InvalidArgument, listing, suggest
from scenewright.regexes import regex
from scenewright.scene.properties import match_member
from scenewright.values import Json
from scenewright.values.scalars import quoted, to_text, unwrap

_OPTIONS = ("interactions", "processors")
_PATH = regex(r"<(\w+)>(?:\{\w+\})*/([^/]+)(/.+)?")
_ANY_DEVICE = regex(r"(\*|\{\w+\}|/\w+)/.+")
_VECTORS = regex(r"/(\w*stick|thumbstick|dpad|position|delta|scroll|primary2DAxis)$", re.I)
_POINTERS = ("mouse", "pen", "touchscreen")


class _Composite(NamedTuple):
    gives: str
    parts: Sequence[str]


def rows_of(binding: Json, action: str, schemes: Sequence[Row]) -> list[Row]:
    binding = unwrap(binding)
    given = dict(binding) if isinstance(binding, Mapping) else {"path": binding}
    if "composite" not in given:
        return [_row(given, action, schemes)]
    path = to_text(given.pop("composite")).strip()
    kind, bracket, parameters = path.partition("(")
    if (known := match_member(kind, _composites())) is None:
        raise InvalidArgument(f"There is no composite '{kind}'. Choose from: {listing(_composites())}.")
    own = {key: given.pop(key) for key in ("name", *_OPTIONS) if key in given}
    groups = {"groups": given.pop("groups")} if "groups" in given else {}
    rows = [_saved(to_text(own.get("name", known)), known + bracket + parameters, own, "", action, isComposite=True)]
    parts = _composites()[known].parts
    if not given or any(match_member(part, parts) is None for part in given):
        raise InvalidArgument(f"A {known} has the parts {listing(parts)}; got {listing(given) or 'none'}.")
    for part, paths in given.items():
        for each in paths if isinstance(paths, list) else [paths]:
            row = _row(groups | (dict(each) if isinstance(each, Mapping) else {"path": each}), action, schemes)
            rows.append(row | {"name": match_member(part, parts), "isPartOfComposite": True})
    return rows


def grouped(rows: Sequence[Row]) -> list[list[Row]]:
    """Rows by the binding that they belong to."""
    bindings: list[list[Row]] = []
    for row in rows:
        if row.get("isPartOfComposite") and bindings:
            bindings[-1].append(row)
        else:
            bindings.append([row])
    return bindings


def shown(rows: Sequence[Row]) -> Json:
    """One binding, in the form that `rows_of` takes."""
    first, *parts = rows
    if not first.get("isComposite"):
        return _shown_row(first)
    by_part: dict[str, list[Json]] = {}
    for part in parts:
        by_part.setdefault(str(part.get("name")).lower(), []).append(_shown_row(part))
    own = {"composite": first.get("path"), **{key: first[key] for key in ("name", *_OPTIONS) if first.get(key)}}
    return own | {name: each if len(each) > 1 else each[0] for name, each in by_part.items()}


def identity(rows: Sequence[Row]) -> Json:
    """What makes two bindings the same one, whatever their options."""
    controls = sorted((str(row.get("name")).lower(), str(row.get("path")).lower()) for row in rows[1:])
    return str(rows[0].get("path")).lower(), controls


def value_type(rows: Sequence[Row]) -> str:
    """The control type of what a binding gives. Empty for a button, or where that is not known."""
    path = str(rows[0].get("path"))
    if rows[0].get("isComposite"):
        return _composites()[path.partition("(")[0]].gives
    return "Vector2" if _VECTORS.search(path) else "Axis" if re.search(r"/\w+/[xy]$", path) else ""


def _shown_row(row: Row) -> Json:
    groups = [each for each in str(row.get("groups") or "").split(";") if each]
    return {"path": row.get("path"), "groups": groups, **{key: row[key] for key in _OPTIONS if row.get(key)}}


def _row(given: Mapping[str, Json], action: str, schemes: Sequence[Row]) -> Row:
    if "path" not in given or given.keys() - {"path", "groups", *_OPTIONS}:
        raise InvalidArgument(
            f"A binding is a path, {{path, groups, interactions, processors}} or {{composite, ...}}: {quoted(given)}."
        )
    path = checked_path(to_text(given["path"]).strip())
    groups = list(_groups_for(path, schemes)) if given.get("groups") is None else _groups(given["groups"], schemes)
    return _saved("", path, given, ";".join(groups), action)


def _saved(name: str, path: str, options: Mapping[str, Json], groups: str, action: str, **flags: bool) -> Row:
    return {
        "name": name,
        "id": str(uuid.uuid4()),
        "path": path,
        **{key: to_text(options.get(key) or "") for key in _OPTIONS},
        "groups": groups,
        "action": action,
        "isComposite": False,
        "isPartOfComposite": False,
    } | flags


def checked_path(path: str) -> str:
    """Unity takes any text for a path, and a wrong one never fires."""
    found = _PATH.fullmatch(path)
    if not found and not _ANY_DEVICE.fullmatch(path):
        raise InvalidArgument(
            f"'{path}' is not a control's path. Write it like <Keyboard>/space or <Gamepad>/leftStick."
        )
    layout = found and match_member(found[1], _layouts())
    if found and layout and found[2].isalnum() and found[2].lower() not in map(str.lower, _layouts()[layout]):
        raise InvalidArgument(
            f"A {layout} has no control '{found[2]}'.{suggest(found[2], _layouts()[layout])} For one that only some "
            "devices have, name their layout, as in <DualShockGamepad>/touchpadButton."
        )
    return path


def _groups(given: Json, schemes: Sequence[Row]) -> list[str]:
    known = [str(scheme.get("bindingGroup") or scheme.get("name")) for scheme in schemes]
    names = [to_text(each) for each in (given if isinstance(given, list) else to_text(given).split(";")) if each]
    if unknown := [name for name in names if match_member(name, known) is None]:
        raise InvalidArgument(f"There is no control scheme '{unknown[0]}'. The file has: {listing(known) or 'none'}.")
    return [match_member(name, known) or name for name in names]


def _groups_for(path: str, schemes: Sequence[Row]) -> Iterator[str]:
    """The control schemes that have a binding's device."""
    device = path.partition("/")[0].lower()
    devices = [f"<{each}>" for each in (*_POINTERS, "pointer")] if device == "<pointer>" else [device]
    for scheme in schemes:
        if any(str(each.get("devicePath")).lower() in devices for each in scheme.get("devices") or ()):
            yield str(scheme.get("bindingGroup") or scheme.get("name"))


def _lines() -> Iterator[tuple[str, list[str]]]:
    for line in Path(__file__).with_name("controls.txt").read_text("utf-8").splitlines():
        if line[:1] not in ("", "#"):
            yield line.partition(":")[0], line.partition(":")[2].split()


@cache
def _layouts() -> dict[str, list[str]]:
    return {name: controls for name, controls in _lines() if "=" not in name}


@cache
def _composites() -> dict[str, _Composite]:
    heads = ((head.partition("="), parts) for head, parts in _lines() if "=" in head)
    return {name: _Composite(gives.strip(), parts) for (names, _, gives), parts in heads for name in names.split()}
