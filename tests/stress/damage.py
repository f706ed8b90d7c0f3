"""Ways to damage a file, from one wrong byte to a value of another shape. Each takes the bytes and a `Random`."""

import json
import os
import re

SCALE = int(os.environ.get("SCENEWRIGHT_STRESS", 1))

_SIGNS = [*(bytes([each]) for each in b"{}[]:,-'\"\\#&*!|> \t\r\n\0\xff"), b": ", b"- ", b"\xef\xbb\xbf", b"\xc2\x85"]
_NUMBERS = [b"0", b"-1", b"-0", b"1e999", b"NaN", b"Infinity", b"2147483648", b"9" * 19, b"9" * 5000, "²٣".encode()]
_YAML_VALUES = [
    *_NUMBERS,
    *b"|x|[]|{}|[[]]|[1, {a: b}]|{x: 1}|{x: {}, y: [], z: a}|{fileID: 0}|{fileID: []}|{fileID: 1, guid: []}".split(
        b"|"
    ),
    b'"\\uD800"',
    b"\n    - 1",
    b"\n      a: b",
]
_JSON_VALUES = [None, True, 0, -1, 1.5, 10**400, float("nan"), "", "x", "\ud800", "1,2", "nan,inf,1e999", [], {}]
_JSON_VALUES += [[None], [[]], [{}], {"_type": "gameobject"}, {"_type": "component", "go": []}, {"_type": {}}]
_ODD_NUMBERS = [0, -1, 0.5, 33, 2**31, -(2**63), 10**30, 1e-320, 1e30, 1e308, -1e308]
_ODD_TEXTS = [
    "",
    " ",
    "/",
    ".",
    "*",
    "(",
    "[",
    "a[-1]",
    "a.",
    "#",
    "\0",
    "\n",
    "²",
    "x" * 300,
    "nan",
    "1e999",
    "0,0,0",
    "Door",
]
_ODD_ARGUMENTS = {
    "integer": _ODD_NUMBERS,
    "number": _ODD_NUMBERS,
    "boolean": [True, False],
    "string": [*_ODD_TEXTS, "\ud800", "Assets", "Assets/", "1e30,1e30,1e30", "1e308,-1e308,0", "0,0,0,0"],
    "array": [[], [[]], [{}], [None], *([each] * count for each in (0, -1, 1e30, 2**31, "") for count in (1, 2, 3, 4))],
    "object": [{}, *({each: each} for each in _ODD_TEXTS)],
}


def seeds(count):
    """A few, always the same. A greater scale gives that many times more, and others."""
    return range((SCALE - 1) * 1_000_000, (SCALE - 1) * 1_000_000 + SCALE * count)


def bytewise(data, chance):
    at = chance.randrange(len(data) + 1)
    new = chance.choice((bytes([chance.randrange(256)]), chance.choice(_SIGNS), data[at // 2 : at // 2 + 9], b""))
    return data[:at] + new + data[at + chance.choice((0, 1, 1, 4, 40)) :]


def linewise(data, chance):
    """As a bad merge does: lines are lost, repeated, moved or indented anew."""
    lines = data.splitlines(keepends=True) or [b""]
    at, count = chance.randrange(len(lines)), chance.choice((1, 1, 1, 2, 5, 20))
    taken = lines[at : at + count]
    indented = [chance.choice((b"  " + line, line[2:])) for line in taken]
    lines[at : at + count] = chance.choice(([], taken * 2, indented, [chance.choice(lines)], taken[::-1]))
    return b"".join(lines)


def numberwise(data, chance):
    """One number becomes an extreme, or another of the file's, which crosses its links."""
    found = list(re.finditer(rb"-?[0-9]+", data))
    if not found:
        return data
    old = chance.choice(found)
    return data[: old.start()] + chance.choice((chance.choice(found)[0], chance.choice(_NUMBERS))) + data[old.end() :]


def yaml_value(data, chance):
    """Still YAML, but one entry has a value of another shape."""
    entries = list(re.finditer(rb"(?m)^( *)(?:- )?\w+:(?=(.*(?:\n\1(?: +|- ).*)*))", data))
    if not entries:
        return data
    entry = chance.choice(entries)
    own = chance.choice(entries)[2].strip().partition(b"\n")[0]
    return data[: entry.start(2)] + b" " + chance.choice([*_YAML_VALUES, own, own, own]) + data[entry.end(2) :]


def _places_in(top):
    """Every holder and key in a list of plain data, at any depth."""
    places = [(top, at) for at in range(len(top))]
    for holder, key in places:
        value = holder[key]
        places += [(value, each) for each in value] if isinstance(value, dict) else []
        places += [(value, at) for at in range(len(value))] if isinstance(value, list) else []
    return places


def json_value(data, chance):
    """Still JSON, but one member is missing or has a value of another shape."""
    try:
        top = [json.loads(data)]
    except ValueError:
        return data
    places = _places_in(top)
    (holder, key), (other, other_key) = chance.choice(places), chance.choice(places)
    if holder is not top and chance.random() < 0.15:
        del holder[key]
    else:
        holder[key] = chance.choice(_JSON_VALUES) if chance.random() < 0.7 else json.loads(json.dumps(other[other_key]))
    return json.dumps(top[0], indent=2).encode()


def odd_arguments(sound, schema, chance):
    """A call's arguments, with one part of them changed to an extreme, or one more that the tool takes."""
    arguments = json.loads(json.dumps(sound))
    places, declared = _places_in([arguments])[1:], schema.get("properties", {})
    if places and chance.random() < 0.5:
        holder, key = chance.choice(places)
        kind = {str: "string", list: "array", dict: "object"}.get(type(holder[key]), "number")
        holder[key] = chance.choice(_JSON_VALUES if chance.random() < 0.2 else _ODD_ARGUMENTS[kind])
    elif declared:
        key = chance.choice([*declared])
        arguments[key] = chance.choice(declared[key].get("enum") or _ODD_ARGUMENTS[declared[key]["type"]])
    return arguments


def damaged(data, chance, ways):
    for _ in range(chance.choice((1, 1, 2, 3))):
        data = chance.choice(ways)(data, chance)
    return data


YAML = (bytewise, linewise, numberwise, yaml_value, yaml_value, yaml_value)
JSON = (bytewise, linewise, numberwise, *[json_value] * 9)


def ways_for(name):
    if name.endswith((".scene", ".sbproj", "lamp.prefab")):
        return JSON
    return (bytewise, linewise, numberwise) if name.endswith((".cs", ".png", ".fbx", ".vmat")) else YAML
