"""Shortens the results that agents would pay much for and seldom need whole. Each says how to get the rest."""

from collections.abc import Callable
from dataclasses import replace

from scenewright.toolkit.brief_diff import brief_diff
from scenewright.toolkit.names import fold
from scenewright.toolkit.result import Origin, Result, Value
from scenewright.values import Json

_SCHEMAS_SHOWN = 2  # A third would spare a call in 4 of 100 searches, and lengthen all of them.
_LARGE_BATCH = 10
_MOST_LISTED = 50
_ECHOES = ("instanceID", "name", "path", "deleted", "gameObject", "components", "oldValue")
"""Keys of an edit's result that repeat its arguments, or that no later call needs beside the id."""

Members = dict[str, Json]


def brief(result: Result, keep: Callable[[Members], str]) -> Result:
    """`keep` stores the whole of the members that were shortened, and returns the id to ask for them by."""
    match result.parts:
        case [Value(dict() as whole), *rest]:
            origin = result.origin
            shown = _matches(whole, origin) if origin.tool == "search_tools" else _edit(whole, origin, keep)
            return result if shown is whole else replace(result, parts=(Value(shown), *rest))
    return result


def _matches(found: Members, origin: Origin) -> Members:
    """The best tools with their schemas, and the next by what they do. A search for a tool's name gives that alone."""
    tools, query = found["tools"], str(origin.given.get("query") or "")
    count = 1 if tools and fold(tools[0]["name"]) == fold(query) else _SCHEMAS_SHOWN
    if origin.given.get("limit") is not None or len(tools) <= count:
        return found
    others = {tool["name"]: tool["description"].partition("\n")[0] for tool in tools[count:]}
    hint = "For the schema of one under next, search for its name."
    return found | {"tools": tools[:count], "hasMore": True, "next": others, "hint": hint}


def _edit(whole: Members, origin: Origin, keep: Callable[[Members], str]) -> Members:
    if not origin.is_edit:
        return whole
    shorter: Members = {}
    if origin.is_dry_run:
        if "diff" in whole:
            shorter["diff"] = brief_diff(whole["diff"])
        if origin.batch_edits:
            shorter["result"] = _batch(whole["result"], origin)
    elif origin.batch_edits:
        shorter["results"] = _batch(whole, origin)["results"]
    # A tool's own `files` may be anything; the editor's notes are then under `scenewright`.
    if isinstance(whole.get("files"), list) and "scenewright" not in whole:
        shorter["files"] = whole["files"][:_MOST_LISTED]
    if not (keys := [key for key in shorter if shorter[key] != whole[key]]):
        return whole
    id = keep({key: whole[key] for key in keys})
    note = f"Shortened: {', '.join(keys)}. get_full_result with id {id} and one of these as key gives it whole."
    if {"result", "results"} & set(keys):
        note += " A tool's later results leave out names and what equals its first."
    return whole | shorter | ({"fileCount": len(whole["files"])} if "files" in keys else {}) | {"shortened": note}


def _batch(batch: Json, origin: Origin) -> Json:
    """Where one tool edits many times, its later results hold only what its first does not tell. Reads stay whole."""
    if not isinstance(batch, dict):  # It came with pictures.
        return batch
    firsts: dict[str, Members] = {}
    counts = {tool: origin.batch_edits.count(tool) for tool in set(origin.batch_edits)}
    shown, end = [], _MOST_LISTED
    for index, (tool, result) in enumerate(zip(origin.batch_edits, batch["results"], strict=True)):
        is_repeat = tool and counts[tool] > _LARGE_BATCH and isinstance(result, dict)
        if is_repeat and (first := firsts.setdefault(tool, result)) is not result:
            shown.append(_news(result, first))
            has_news = bool(shown[-1].keys() - {"id"})
        else:
            shown.append(result)
            has_news = True
        end = max(end, index + 1) if has_news else end
    return batch | {"results": shown[:end]}


def _news(result: Members, first: Members) -> Members:
    echoes = _ECHOES if "id" in result or "componentId" in result else ()
    return {
        key: value
        for key, value in result.items()
        if key == "id" or key not in first or (key not in echoes and value != first[key])
    }
