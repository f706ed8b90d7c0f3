"""The few kinds of error that a call can end in, each with its JSON-RPC code."""

from collections.abc import Iterable


class ToolError(Exception):
    """A failure whose message is all that the caller needs: the cause and the next step."""

    code = -32000


class InvalidArgument(ToolError):
    """An argument is missing, ambiguous, of the wrong type, or asks for what the engine forbids."""

    code = -32602


class NotFound(ToolError):
    """No such object, component, property or file."""

    code = -32002


class UnknownTool(ToolError):
    """No tool has this name."""

    code = -32601


class Forbidden(ToolError):
    """A person has not allowed this, or the path is one that tools may not touch."""

    code = -32001


class BadFile(ToolError):
    """A project file cannot be understood, or is past a limit."""


class Conflict(ToolError):
    """Someone else holds or has changed what the call needs."""


class CodeProblem(str):
    """A warning about the project's C#, which the console also keeps as an error."""


def closest(wrong: str, choices: Iterable[str], count: int = 3) -> list[str]:
    """The choices that are most like a misspelt name, best first."""
    from rapidfuzz import fuzz, process, utils  # Only a failing call pays for the import.

    every = list(dict.fromkeys(choices))
    # One letter is a perfect part of most words, and would come before the word that was meant.
    names = [each for each in every if len(each) > 1 or len(wrong) < 3] or every
    found = process.extract(wrong[:200], names, scorer=fuzz.WRatio, processor=utils.default_process, limit=count)
    return [choice for choice, _score, _index in found]


def suggest(wrong: str, choices: Iterable[str]) -> str:
    """A sentence such as " Closest: a, b." to append to a message, or nothing if there are no choices."""
    near = closest(wrong, choices)
    return f" Closest: {', '.join(near)}." if near else ""


def suggest_path(wrong: str, files: Iterable[str]) -> str:
    """The same among files of its extension. A path with none means a folder, or a file of exactly that name."""
    every, name = list(files), wrong.rstrip("/").rpartition("/")[2].lower()
    if "." in name:
        return suggest(wrong, [path for path in every if path.lower().endswith(name[name.rindex(".") :])] or every)
    named = [path for path in every if path.lower().rpartition("/")[2].rpartition(".")[0] == name]
    folders = {path[:at] for path in every for at, each in enumerate(path) if each == "/" and "/" in path[:at]}
    return suggest(
        wrong, [*sorted(each for each in folders if each.lower().endswith(f"/{name}")), *named] or sorted(folders)
    )


def listing(items: Iterable[str], most: int = 10, separator: str = ", ") -> str:
    """The first few items, and how many more there are."""
    every = list(items)
    more = f"{separator}and {len(every) - most} more" if len(every) > most else ""
    return separator.join(every[:most]) + more
