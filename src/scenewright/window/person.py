"""Asking on behalf of the person at the page, and answering in words that are meant for them."""

from collections.abc import Callable
from typing import TypeVar

from anyio import to_thread

from scenewright.editor.call import Call, Person, current_call
from scenewright.editor.editor import Editor
from scenewright.regexes import regex
from scenewright.values.masking import masked_text

T = TypeVar("T")

PERSON = Person("you")
"""The client that the page calls as."""

_SENTENCE_END = regex(r"(?<=[.?])\s+(?=[A-Za-z])")
_POINTER = regex(r" \(see \w+_\w+\)")
_ARGUMENT = regex(r"\b[Pp]ass\b|\bforce\b")
_TOOL_NAME = regex(r"\b[a-z]+(?:_[a-z]+)+\b|^(?:undo|redo)\b")


async def read(editor: Editor, function: Callable[[], T]) -> T:
    """Run a function on the main thread, in its turn. What it warns of stays out of the agents' console."""

    def quietly() -> T:
        current_call.set(Call("window", PERSON))
        return function()

    return await to_thread.run_sync(editor.main_thread, quietly, abandon_on_cancel=True)


def for_a_person(editor: Editor, message: str) -> str:
    """A refusal without the sentences that tell an agent which tool to call next, or what to pass."""

    def is_advice(sentence: str) -> bool:
        return bool(_ARGUMENT.search(sentence)) or any(map(editor.tools.built_in, _TOOL_NAME.findall(sentence)))

    first, *rest = _SENTENCE_END.split(_POINTER.sub("", masked_text(message)))
    return " ".join([first, *(each for each in rest if not is_advice(each))])
