"""Keeps a result within what a client will show to its model."""

from dataclasses import replace

from scenewright.errors import ToolError
from scenewright.toolkit.result import Block, Origin, Result, Value, to_json_text
from scenewright.values import Json

MAX_CHARACTERS = 40_000
_NOTE_ROOM = 700
_COUNT_KEYS = ("count", "showing", "returned")
_OWN_KEYS = ("warnings", "files", "loadErrors")


def capped(result: Result) -> Result:
    """A result whose text is at most `MAX_CHARACTERS` in all.

    A list ends early and says how to go on. A read that is no list is an error that says how to narrow it. An edit
    has happened by now, so its result is only ever abridged.
    """
    sizes = [_size(part) for part in result.parts]
    if sum(sizes) <= MAX_CHARACTERS:
        return result
    room = MAX_CHARACTERS - _NOTE_ROOM
    parts = dict(enumerate(result.parts))
    if sizes.count(0) < len(sizes) - 20:  # Too many blocks for each to have a useful share.
        return _first_parts(result, sizes, room)
    # From the smallest up, so that the notes after a long text always survive.
    for done, index in enumerate(sorted(parts, key=sizes.__getitem__)):
        share = room // (len(sizes) - done)
        if sizes[index] > share:
            parts[index] = _cut(parts[index], share, sizes[index], result.origin)
        room -= _size(parts[index])
    cut = [part for index, part in parts.items() if part is not result.parts[index]]
    # A bare list has no place for a note of its own.
    if any(isinstance(part, Value) and not isinstance(part.json, dict) for part in cut):
        parts[len(parts)] = _text(_list_note(len(cut[0].json) if isinstance(cut[0], Value) else 0, result.origin))
    return replace(result, parts=tuple(parts.values()))


def _size(part: Value | Block) -> int:
    if isinstance(part, Value):
        return len(part.text)
    return len(part.get("text") or part.get("resource", {}).get("text") or "")


def _text(text: str) -> Block:
    return {"type": "text", "text": text}


def _first_parts(result: Result, sizes: list[int], room: int) -> Result:
    kept = _how_many(sizes, room)
    note = f"Only the first {kept} of {len(sizes)} blocks fit the size limit. {_advice(result.origin)}"
    return replace(result, parts=(*result.parts[:kept], _text(note)))


def _cut(part: Value | Block, room: int, size: int, origin: Origin) -> Value | Block:
    if not isinstance(part, Value):
        text = part.get("text") or part["resource"]["text"]
        note = f"\n[Cut short: the whole text has {size:,} characters. {_advice(origin)}]"
        head = text[: max(room - len(note), 0)]
        return _text((head[: head.rfind("\n")] if "\n" in head[len(head) // 2 :] else head) + note)
    value = part.json
    if not origin.is_edit:
        if (page := _page(value, room, origin) or _treetop(value, room, origin)) is None:
            raise ToolError(f"The result has {size:,} characters, and at most {room:,} can be sent. {_advice(origin)}")
        return Value(page)
    abridged = _abridged(value, room - _NOTE_ROOM)
    note = f"The call succeeded. Its result had {size:,} characters, so long lists and texts in it end early."
    return Value(abridged | {"sizeLimit": note} if isinstance(abridged, dict) else abridged)


def _page(value: Json, room: int, origin: Origin) -> Json:
    """A list, or an object around one, with as many whole items as fit. None if that is no way to make it fit.

    Lists deeper down are left whole: one may be a property's value, which an agent would write back.
    """
    if isinstance(value, list):
        return value[: _how_many([len(to_json_text(item)) + 1 for item in value], room - 2)] or None
    if not isinstance(value, dict):
        return None
    lists = {key: item for key, item in value.items() if isinstance(item, list) and key not in (*_OWN_KEYS, "value")}
    if not lists:
        return None
    key = max(lists, key=lambda key: len(to_json_text(lists[key])))
    items = _page(lists[key], room - _NOTE_ROOM - len(to_json_text(value | {key: []})), origin)
    if items is None:
        return None
    counts = {name: len(items) for name in _COUNT_KEYS if value.get(name) == len(lists[key])}
    page = value | counts | {key: items, "hasMore": True, "sizeLimit": f"{key}: {_list_note(len(items), origin)}"}
    if origin.offset is not None:
        page["nextOffset"] = origin.offset + len(items)
        page |= {"limit": len(items)} if "limit" in value else {}
    return page


def _treetop(value: Json, room: int, origin: Origin) -> Json:
    """An object around a tree, with as many of its levels as fit, or else of its roots. None if it holds no tree."""

    def fits(levels: int, roots: int) -> bool:
        return len(to_json_text(_pruned(value, levels, roots))) <= room - _NOTE_ROOM

    if not isinstance(value, dict) or not fits(0, 1):
        return None
    levels, roots = 0, room
    while fits(levels + 1, roots) and _pruned(value, levels + 1, roots) != _pruned(value, levels, roots):
        levels += 1
    while not fits(levels, roots):
        roots = roots * 3 // 4
    note = f"To fit the size limit, the tree ends {levels} levels below its roots."
    if roots < room:
        note += f" {_list_note(roots, origin)}"
    return _pruned(value, levels, roots) | {"truncated": f"{note} {_advice(origin)}"}


def _pruned(value: Json, levels: int, roots: int) -> Json:
    """A tree's nodes are the objects with `children` and `childCount`. A property's `value` is never one."""
    if isinstance(value, list):
        return [_pruned(item, levels, roots) for item in (value[:roots] if value and _is_node(value[0]) else value)]
    if _is_node(value) and value["children"]:
        if not levels:
            return value | {"children": [], "depthLimitReached": True}
        return value | {"children": [_pruned(child, levels - 1, roots) for child in value["children"]]}
    if isinstance(value, dict):
        return {key: item if key == "value" else _pruned(item, levels, roots) for key, item in value.items()}
    return value


def _is_node(value: Json) -> bool:
    return isinstance(value, dict) and "childCount" in value and isinstance(value.get("children"), list)


def _how_many(sizes: list[int], room: int) -> int:
    for count, size in enumerate(sizes):
        room -= size
        if room < 0:
            return count
    return len(sizes)


def _list_note(count: int, origin: Origin) -> str:
    ending = f"The list ends early, after {count} items, to fit the size limit."
    if origin.is_batch and not origin.is_edit:
        return f"{ending} Send the calls from calls[{count}] on again for the rest."
    if origin.offset is None or origin.is_edit:
        return f"{ending} {_advice(origin)}"
    return f"{ending} Call again with offset {origin.offset + count} for the next."


def _advice(origin: Origin) -> str:
    if origin.is_edit:
        return "The call itself succeeded: do not repeat it."
    if origin.is_batch:
        return "Narrow its calls, or repeat them less: where takes limit and offset."
    if origin.arguments:
        return f"Narrow the call with its arguments: {', '.join(origin.arguments)[:300]}."
    return "Narrow the call: ask for less at a time."


def _abridged(value: Json, room: int) -> Json:
    """The same shape with every list, text and large object cut, as little as will do."""
    most = room
    while most and len(to_json_text(shorter := _clipped(value, most))) > room:
        most = most * 2 // 3
    if most:
        return shorter
    own = {key: value[key] for key in ("step", *_OWN_KEYS) if key in value} if isinstance(value, dict) else {}
    return _clipped(own, 1) if isinstance(value, dict) else []


def _clipped(value: Json, most: int, *, is_top: bool = True) -> Json:
    """`most` is in characters for a text, and in hundredths of an item for a list."""
    if isinstance(value, str):
        return value if len(value) <= max(most, 200) else f"{value[: max(most, 200)]}..."
    if isinstance(value, list):
        return [_clipped(item, most, is_top=False) for item in value[: most // 100 + 4]]
    if isinstance(value, dict):
        keys = list(value)[: most // 100 + 50] + [key for key in ("step", *_OWN_KEYS) if is_top and key in value]
        return {key: _clipped(value[key], most, is_top=False) for key in keys}
    return value
