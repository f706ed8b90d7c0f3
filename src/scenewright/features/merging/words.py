"""A conflict as people and agents are shown it, with its secrets masked."""

import json
from collections.abc import Iterator

from scenewright.features.merging.file_merge import ABSENT, MergeConflict
from scenewright.scene.abilities.merging import Three
from scenewright.values import Json
from scenewright.values.masking import masked
from scenewright.values.secret_names import is_settings_file

_WIDEST_VALUE = 100


def subject_of(conflict: MergeConflict) -> str:
    label = conflict.label
    member = ".".join(filter(None, (label and label.component, conflict.property)))
    return " ".join(filter(None, (label and label.object, member)))


def shown_values(conflict: MergeConflict, path: str) -> Three[Json]:
    in_settings = is_settings_file(path)

    def shown(value: Json) -> Json:
        for name in conflict.names:
            value = masked(value, name, in_settings)
        return masked(value, "", in_settings)

    return Three(*(value if value is ABSENT else shown(value) for value in conflict.values))


def lines(conflict: MergeConflict, path: str) -> Iterator[str]:
    yield ": ".join(filter(None, (subject_of(conflict), conflict.message)))
    if conflict.kind in ("property", "moved", "loop", "order"):
        values = shown_values(conflict, path)._asdict()
        texts = {name: json.dumps(value, ensure_ascii=False) for name, value in values.items() if value is not ABSENT}
        skipped = _same_start(list(texts.values()))
        for name in values:
            text = "..." * bool(skipped) + texts[name][skipped:] if name in texts else "(none)"
            yield f"  {name + ':':<8}{text[:_WIDEST_VALUE]}{'...' * (len(text) > _WIDEST_VALUE)}"


def _same_start(texts: list[str]) -> int:
    """How much to leave out of long values, so that the place where the last two differ is shown."""
    same = next((at for at, letters in enumerate(zip(*texts[-2:], strict=False)) if len(set(letters)) > 1), 0)
    return same - _WIDEST_VALUE // 3 if same > _WIDEST_VALUE * 2 // 3 else 0
