"""Showing values and text with their passwords, keys and tokens masked.

A secret is known by its name or its place in a URL, never by comparing text with it, so no answer confirms a guess.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from scenewright.regexes import regex
from scenewright.values.secret_names import is_secret, may_name_secret

MASK = "<masked>"

_LABELS = ("property", "Property", "propertyName", "propertyPath", "name", "Name", "m_Name", "key", "Key", "m_Key")
_LABELLED = ("value", "Value", "m_Value", "oldValue", "newValue", "prefabValue", "old", "new")
_NESTED = (dict, list)
_AXES = frozenset("xyzwrgba")
_OPAQUE = {"type", "fileID", "index", "property", "offset"}
"""With one of these keys it is a reference, an enum or a part of a result, whatever its field is called."""

_URL = regex(rf"""(?<=[A-Za-z0-9]):(?://|\\/\\/)(?:{MASK}|[^\s"<>`])+""")
_USER = regex(r"(?P<lead>:(?://|\\/\\/))(?P<secret>[^/?#:]*:(?![0-9]+[/?#])[^@]*(?:@[^/?#@]*)*|[^/?#]+)(?=@)")
_PARAMETER = regex(r"(?P<lead>[?&#;](?P<name>[\w.-]+)=)(?P<secret>[^&#;'\\)]+)")
_SIGNATURE = regex(r"key|pass|auth|jwt|sig|.*signature", re.IGNORECASE)
_WEBHOOK = regex(r"(/webhooks/[0-9]+/|/services/T[A-Z0-9]+/B[A-Z0-9]+/|/bot(?=[0-9]+:))[\w:-]+")
_PLACEHOLDER = regex(r"\{[\w.]*\}")

_JSON_MEMBER = regex(r'(?P<lead>"(?P<name>[^"\n]{1,200})"\s*:\s*)(?P<value>"(?:[^"\\\n]|\\.)*"|[0-9]+\b)')
_FLOW_MEMBER = regex(r"(?P<lead>[{,] ?(?P<name>\w+): )(?P<value>'[^']*'|\"[^\"]*\"|[^,{}\[\]\s][^,{}\r]*)")
_ENTRY = regex(r"""(?P<lead>(?:- )?(?:line: ['"]?\| *|\| +)?"?(?P<name>[\w<>. -]{1,200})"?:(?: +|$))""")
_NO_TEXT = ("", "null", "true", "false", '""', "''", "[", "[]", "{", "{}", "}", "]")
_HINT = regex(r":\\?/|key|pass|pwd|secret|token|credential|authoriz|connection|commssig")
"""Lower-case text without one of these holds no secret's name and no URL, and needs no closer look."""


def masked(value: Any, name: str = "", in_settings: bool = False) -> Any:
    """A saved value, which `name` holds. In settings, more names count as secrets' than in game data."""
    if isinstance(value, list):
        return [masked(item, name if not isinstance(item, dict) else "", in_settings) for item in value]
    if isinstance(value, dict):
        # Such as a password for each platform.
        is_whole = may_name_secret(name, in_settings) and _OPAQUE.isdisjoint(value)
        label = label_of(value, in_settings)
        if not (is_whole or label):  # Long lists of vectors are common, and their axes need no look.
            return {
                key: member if key in _AXES and type(member) is float else masked(member, str(key), in_settings)
                for key, member in value.items()
            }
        return {
            key: masked(member, label if label and key in _LABELLED else name if is_whole else str(key), in_settings)
            for key, member in value.items()
        }
    if is_secret(name, value, in_settings):
        return MASK
    return _masked_string(value, in_settings) if isinstance(value, str) else value


def label_of(pair: dict[str, Any], in_settings: bool) -> str:
    """The name in a pair such as `{key: apiKey, value: ...}`, if it is a secret's."""
    if pair.keys().isdisjoint(_LABELLED):
        return ""
    for key in _LABELS:
        if key in pair and isinstance(label := pair[key], str) and may_name_secret(label, in_settings):
            return label
    return ""


def masked_result(result: Any) -> Any:
    """Any tool's JSON, in which a key need not be a property's name: its URLs, and the values beside such a name."""
    if isinstance(result, str):
        return masked_urls(result)
    if isinstance(result, list):
        return [masked_result(item) for item in result]
    if not isinstance(result, dict):
        return result
    label = label_of(result, False)
    labelled = _LABELLED if label or "property" in result else ()
    safe = {}
    for key, member in result.items():
        # Most members are numbers, switches and words, which are passed without a call.
        if key in labelled:
            member = masked(member, label)
        elif isinstance(member, _NESTED) or (isinstance(member, str) and ":" in member):
            member = masked_result(member)
        safe[masked_urls(key) if ":" in key else key] = member
    return safe


def masked_urls(text: str) -> str:
    return _URL.sub(_masked_url, text) if "://" in text or ":\\/" in text else text


def masked_text(text: str, in_settings: bool = False) -> str:
    """A message, or any part of a YAML or JSON file. It keeps its number of lines."""
    if ":" not in text or not _HINT.search(text.lower()):
        return text
    return "\n".join(_masked_lines(text.split("\n"), in_settings))


def _masked_string(value: str, in_settings: bool) -> str:
    """A string with its secrets masked. It may be JSON, whose pairs and nested strings a look at its lines misses."""
    text = masked_text(value, in_settings)
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            if (safe := masked(spelt := json.loads(text), "", in_settings)) != spelt:
                return json.dumps(safe, ensure_ascii=False)
    return text


def _masked_url(found: re.Match[str]) -> str:
    def parameter(found: re.Match[str]) -> str:
        name = found["name"]
        is_credential = _SIGNATURE.fullmatch(name) or may_name_secret(name, True)
        return _hidden(found) if is_credential or is_secret(name, found["secret"], True) else found[0]

    url = found[0]
    # A token often stands in place of the user's name, so that goes too. Everyone is `git` to a git server.
    if (user := _USER.match(url)) and user["secret"] != "git":
        url = _hidden(user) + url[user.end() :]
    return _WEBHOOK.sub(rf"\1{MASK}", _PARAMETER.sub(parameter, url))


def _hidden(found: re.Match[str]) -> str:
    """What code or a shell fills in, such as `{token}`, is no secret yet."""
    is_template = _PLACEHOLDER.fullmatch(found["secret"].rpartition(":")[2].removeprefix("$"))
    return found[0] if is_template else found["lead"] + MASK


def _masked_lines(lines: Iterable[str], in_settings: bool) -> Iterator[str]:
    def member(found: re.Match[str]) -> str:
        is_hidden = is_secret(found["name"], found["value"].strip("'\""), in_settings)
        quote = '"' * found["lead"].startswith('"')
        return f"{found['lead']}{quote}{MASK}{quote}" if is_hidden else found[0]

    owner, owner_depth, is_text = "", 0, False  # The secret whose value may go on in the next lines.
    label = ""  # The secret that the last line named, as `propertyPath: apiKey` does for the `value` below it.
    for line in lines:
        if not (owner or label or _HINT.search(line.lower())):
            yield line
            continue
        body = line.strip().removeprefix("\ufeff")
        depth = line.find(body)
        entry = _ENTRY.match(body)
        lead = entry["lead"] if entry else "- " if body.startswith("- ") else ""
        name, value = entry["name"] if entry else "", body[len(lead) :]
        if owner and (not body or depth > owner_depth or (depth == owner_depth and lead == "- ")):
            name, lead, value = (owner, "", body) if is_text else (owner, lead, value)
        else:
            name = label if label and name in _LABELLED else name
            owner = name if may_name_secret(name, in_settings) else ""
            owner_depth, is_text = depth + 2 * lead.startswith("- "), value not in _NO_TEXT and value[0] not in "[{"
        bare = value.removesuffix(",").strip("'\"")
        label = bare if entry and name in _LABELS and may_name_secret(bare, in_settings) else ""
        is_reference = value.startswith("{fileID")
        if bare not in _NO_TEXT and not is_reference and is_secret(name, bare, in_settings):
            is_json = lead.startswith('"') or (not lead and value.startswith('"'))
            mask = f'"{MASK}"{"," * value.endswith(",")}' if is_json else MASK
            yield line[:depth] + lead + mask + line[depth + len(body) :]
        else:
            safe = _FLOW_MEMBER.sub(member, line) if value.startswith("{") else line
            yield masked_urls(_JSON_MEMBER.sub(member, safe) if '"' in safe else safe)
