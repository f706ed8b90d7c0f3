"""`"$door.id"`: how a call of a batch uses the result of an earlier one."""

import json
import re
from collections.abc import Iterable

from scenewright.errors import InvalidArgument, listing
from scenewright.regexes import regex
from scenewright.toolkit.names import fold
from scenewright.values import Json
from scenewright.values.scalars import quoted, unwrap

LABEL = regex(r"[^\W\d][\w-]*")
_REFERENCE = regex(rf"(\$+)({LABEL.pattern})((?:\.\w+|\[\d+\])*)")


class Labels:
    """A batch's labels. Only a whole string that names one of them is a reference; all other text stays text."""

    def __init__(self, declared: Iterable[str]) -> None:
        self._declared = set(declared)
        self._results: dict[str, tuple[Json, int]] = {}
        """Each with how many changes of ids came before it."""
        self._new_ids: list[dict[str, Json]] = []

    def record(self, label: str, result: Json) -> None:
        self._results[label] = result, len(self._new_ids)

    def notice(self, result: Json) -> None:
        """If a result has `newIds`, from old to new, the labels so far give the new ones from now on."""
        if isinstance(result, dict) and isinstance(new_ids := result.get("newIds"), dict) and new_ids:
            self._new_ids.append(new_ids)

    def filled(self, value: Json) -> Json:
        """A value with its references replaced, at any depth. Keys are left alone."""
        if not self._declared:
            return value
        if isinstance(value, dict):
            return {key: self.filled(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.filled(item) for item in value]
        if not isinstance(value, str) or "$" not in value:
            return value
        if (found := _REFERENCE.fullmatch(value)) and found[2] in self._declared:
            return value[1:] if len(found[1]) > 1 else self._follow(value, found[2], found[3])
        # Some clients send every object as JSON text.
        if (inner := unwrap(value)) is not value and (filled := self.filled(inner)) != inner:
            return json.dumps(filled, ensure_ascii=False)
        return value

    def _follow(self, reference: str, label: str, path: str) -> Json:
        as_text = f'For the text itself, write "${reference}".'
        if label not in self._results:
            raise InvalidArgument(f'"{reference}" is used before the call labelled {label} has run. {as_text}')
        value, known = self._results[label]
        for step in re.findall(r"\w+", path):
            if isinstance(value, list) and step.isdecimal() and len(step) < 10 and int(step) < len(value):
                value = value[int(step)]
            elif isinstance(value, dict) and (keys := [key for key in value if fold(key) == fold(step)]):
                value = value[step if step in value else keys[0]]
            else:
                raise InvalidArgument(
                    f'"{reference}" leads nowhere: there is no {step} in {_outline(value)}. {as_text}'
                )
        for new_ids in self._new_ids[known:]:
            value = _renewed(value, new_ids)
        return value


def _renewed(value: Json, new_ids: dict[str, Json]) -> Json:
    if isinstance(value, dict):
        return {key: _renewed(item, new_ids) for key, item in value.items()}
    if isinstance(value, list):
        return [_renewed(item, new_ids) for item in value]
    if (new := new_ids.get(str(value))) is None:
        return value
    is_instance_id = isinstance(value, int) and str(new).isdecimal()
    return int(new) if is_instance_id else new


def _outline(value: Json) -> str:
    if isinstance(value, dict):
        return f"a result with the keys {listing(value, 20)}"
    return f"a list of {len(value)}" if isinstance(value, list) else quoted(value)
