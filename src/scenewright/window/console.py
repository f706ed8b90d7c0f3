"""The console as a person reads it: with times, and without the tool files' errors that have been mended."""

from scenewright.editor.capture import LEVELS, Level
from scenewright.editor.console import Entry
from scenewright.editor.editor import Editor
from scenewright.features.results import Keys
from scenewright.values.masking import masked_text

_MOST_SHOWN = 500


def entries(editor: Editor) -> list[Entry]:
    editor.tools.refresh(is_asked=False)
    editor.console.follow(editor.engine)
    folder, standing = f"{editor.tools.folder.name}/", {masked_text(str(each)) for each in editor.tools.problems}

    def is_mended(entry: Entry) -> bool:
        is_load_error = entry.source.startswith(folder) and entry.message.startswith(f"{entry.source}:")
        return is_load_error and entry.level == "error" and entry.message not in standing

    return [each for each in editor.console.read()[0] if not is_mended(each)]


def messages(editor: Editor, mildest: Level, text: str, after: float) -> Keys:
    levels, part = LEVELS[LEVELS.index(mildest) :], text.casefold()
    recent = (each for each in entries(editor) if each.time > after and each.level in levels)
    found = [each for each in recent if part in f"{each.message}\n{each.source}".casefold()]
    keys = ("level", "message", "source", "count", "time")
    return {
        "entries": [{key: getattr(each, key) for key in keys} for each in found[-_MOST_SHOWN:]],
        "total": len(found),
    }
