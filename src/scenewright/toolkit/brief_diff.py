"""A unified diff without the text of what is moved or deleted."""

import re
from itertools import groupby

_MOST_REMOVED = 20  # Lines that a hunk may lose and still be shown whole.
_MOST_NAMED = 10  # Past this, `files` and `summary` name them more cheaply.
_CONTEXT = 3
_MOST_CHARACTERS = 8_000
_DELETED, _NEW = "deleted file mode", "new file mode"


def brief_diff(diff: str) -> str:
    files = [_split(file, "@@ ") for file in _split(diff, "diff --git ")]
    # A move shows as a deleted file and a new one, whose text may differ if it holds its own name.
    named_only = (_DELETED, _NEW) if any(_is(header, (_DELETED,)) for header, *_hunks in files) else ()
    named = [header for header, *_hunks in files if _is(header, named_only)]
    text = ""
    if len(named) > _MOST_NAMED:
        deleted = sum(_is(header, (_DELETED,)) for header in named)
        text = f"[{deleted} deleted and {len(named) - deleted} new files are not shown. A moved file is one of each.]\n"
        files = [file for file in files if not _is(file[0], named_only)]
    text += "".join(
        "".join(_split(header, "")[:2]) if _is(header, named_only) else header + "".join(map(_brief_hunk, hunks))
        for header, *hunks in files
    )
    if len(text) <= _MOST_CHARACTERS:
        return text
    end = text.rfind("\n", 0, _MOST_CHARACTERS) + 1
    return f"{text[:end]}[The diff goes on.]\n"


def _split(text: str, opening: str) -> list[str]:
    """The pieces that begin at each line with this opening. Only LF ends a line of a diff."""
    return [piece for piece in re.split(f"(?m)^(?={opening})", text) if piece]


def _is(header: str, modes: tuple[str, ...]) -> bool:
    return header.partition("\n")[2].startswith(modes)


def _brief_hunk(hunk: str) -> str:
    """A hunk that mostly removes keeps what it adds, such as a reference that is cleared."""
    heading, *lines = _split(hunk, "")
    added = [index for index, line in enumerate(lines) if line[0] == "+"]
    if sum(line[0] == "-" for line in lines) - len(added) <= _MOST_REMOVED:
        return hunk
    kept = {near for index in added for near in range(index - _CONTEXT, index + _CONTEXT + 1)}
    shown = [heading]
    for is_kept, indices in groupby(range(len(lines)), kept.__contains__):
        stretch = [lines[index] for index in indices]
        removed = sum(line[0] == "-" for line in stretch)
        shown += stretch if is_kept or not removed else [f"[{removed} removed lines are not shown.]\n"]
    return "".join(shown)
