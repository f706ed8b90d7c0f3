"""Many calls as one: `call_tools`, with `as`, `each` and `where`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from scenewright.editor.editor import Editor
from scenewright.editor.labels import LABEL, Labels
from scenewright.editor.requests import MAX_CALLS, Batch, BatchCall, Request
from scenewright.errors import InvalidArgument, NotFound, ToolError
from scenewright.scene.handles import GameObject
from scenewright.toolkit.codec import reworded
from scenewright.toolkit.names import fold
from scenewright.toolkit.result import Block, Origin, Result, Value
from scenewright.toolkit.tool import SCENE, Tool
from scenewright.values import Json
from scenewright.values.scalars import quoted, to_text

_FINDER = "find_game_objects"
_OBJECT_KEYS = ("target", "id", "targetId", "targets")
_RESULTS_SHOWN = 3
_IDS_SHOWN = 50
_TOO_MANY = f"A batch holds at most {MAX_CALLS:,} calls, repeats included. Split it."


def summary(result: Result, blocks: list[Block]) -> Json:
    """A result as one JSON value. What is not text goes to `blocks`, to be sent after it."""
    values = []
    for part in result.parts:
        if isinstance(part, Value):
            values.append(part.json)
        elif part["type"] == "text":
            values.append(part["text"])
        else:
            blocks.append(part)
            values.append(f"[{part['type']}: content block {len(blocks) + 1}]")
    return values[0] if len(values) == 1 else values


class BatchRun:
    def __init__(self, batch: Batch, resolve: Callable[[BatchCall], tuple[Tool, Request]]) -> None:
        """Finds and checks every call before any has run."""
        self._calls = batch.calls
        self._budget = MAX_CALLS - sum(len(call.each or (call,)) for call in batch.calls if call.where is None)
        if self._budget < 0:
            raise InvalidArgument(_TOO_MANY)
        self._labels = Labels(call.as_.removeprefix("$") for call in batch.calls if call.as_)
        self._blocks: list[Block] = []
        self._steps: list[tuple[Tool, Request]] = []
        for index, call in enumerate(batch.calls):
            with self._blaming(index):
                _check(call)
                self._steps.append(resolve(call))

    @property
    def tools(self) -> list[Tool]:
        return [tool for tool, _request in self._steps]

    def run(self, editor: Editor, run_tool: Callable[[Tool, Json], Result]) -> Result:
        def answer(tool: Tool, arguments: Json) -> Json:
            result = run_tool(tool, arguments)
            self._labels.notice(result.data)
            return summary(result, self._blocks)

        results = []
        for index, (call, (tool, request)) in enumerate(zip(self._calls, self._steps, strict=True)):
            with self._blaming(index):
                arguments = tool.match(self._labels.filled(request.arguments))
                if call.each is None and call.where is None:
                    whole = shown = answer(tool, arguments)
                else:
                    whole = []
                    for name, more in self._repeats(editor, call, tool, arguments):
                        with _prefixing(f"{name}: "):
                            whole.append(answer(tool, arguments | tool.match(more)))
                    shown = _shortened(whole, tool)
            results.append(shown)
            if call.as_:
                self._labels.record(call.as_.removeprefix("$"), whole)
            if len(self._calls) > 1:
                editor.progress(index + 1, len(self._calls))
        edits = tuple(tool.name if tool.access == "edits" else "" for tool in self.tools)
        return Result((Value({"results": results}), *self._blocks), Origin(is_batch=True, batch_edits=edits))

    def _repeats(
        self, editor: Editor, call: BatchCall, tool: Tool, arguments: dict[str, Json]
    ) -> Iterator[tuple[str, dict[str, Json]]]:
        for index, more in enumerate(call.each or ()):
            yield f"each[{index}]", self._labels.filled(more)
        if call.where is None:
            return
        key = _object_key(tool)
        if key in arguments:
            raise InvalidArgument(f"where supplies '{key}' for each match, so leave that out of the arguments.")
        where = self._labels.filled(call.where)
        path = where.get(SCENE) or arguments.get(SCENE)
        in_scene = {SCENE: path} if path else {}
        scene = editor.scene_at(to_text(path)) if path else editor.scene
        for id in self._matches(editor, where | in_scene):
            if id in scene:  # Deleting one match may have taken another with it.
                yield f"on object {id}", {key: [id] if key == "targets" else id} | in_scene
            else:
                editor.warn("Some matches of where were skipped, because earlier repeats had removed them.")

    def _matches(self, editor: Editor, where: dict[str, Json]) -> list[str]:
        paging = {key.lower() for key in where} & {"limit", "offset"}
        ids: list[str] = []
        while True:
            found = editor.call(_FINDER, where if paging else where | {"limit": MAX_CALLS, "offset": len(ids)}).data
            ids += [match["id"] for match in found["gameObjects"]]
            if len(ids) > self._budget:
                raise InvalidArgument(f"where matches too many objects. {_TOO_MANY}")
            if paging or not found["hasMore"]:
                break
        if not ids:
            raise NotFound(f"where {quoted(where)} matches no object. Try the filter with {_FINDER}.")
        if paging and found["hasMore"]:
            editor.warn(f"where has a limit or offset, so it took only {len(ids)} of its matches.")
        self._budget -= len(ids)
        return ids

    @contextmanager
    def _blaming(self, index: int) -> Iterator[None]:
        name = self._calls[index].name[:80]
        with _prefixing(f"Call {index + 1} of {len(self._calls)} (calls[{index}], {name}) failed; nothing changed. "):
            yield


@contextmanager
def _prefixing(prefix: str) -> Iterator[None]:
    try:
        yield
    except ToolError as error:
        raise reworded(error, f"{prefix}{error}") from error.__cause__


def _check(call: BatchCall) -> None:
    if call.as_ and not LABEL.fullmatch(call.as_.removeprefix("$")):
        raise InvalidArgument(f"The label {quoted(call.as_)} must be one word that does not start with a digit.")
    if call.each is not None and call.where is not None:
        raise InvalidArgument("A call repeats with each or with where, not both.")
    if call.each == []:
        raise InvalidArgument("each is empty. Give it one object of arguments for every repeat.")


def _object_key(tool: Tool) -> str:
    keys = {fold(key): key for key in tool.input_schema["properties"]}
    named = (keys.get(fold(name)) for name in _OBJECT_KEYS)
    if key := next(filter(None, (*named, *tool.keys_taking(GameObject))), None):
        return key
    raise InvalidArgument(f"where needs a tool that takes an object as target, id or targetId. {tool.name} does not.")


def _shortened(results: list[Json], tool: Tool) -> Json:
    """Reads are the point of repeating them. Of edits, a few results and the ids say enough."""
    if tool.read_only or len(results) <= _RESULTS_SHOWN:
        return {"count": len(results), "results": results}
    shown: dict[str, Json] = {"count": len(results), "firstResults": results[:_RESULTS_SHOWN]}
    if all(isinstance(result, dict) and "id" in result for result in results):
        shown["ids" if len(results) <= _IDS_SHOWN else "firstIds"] = [result["id"] for result in results[:_IDS_SHOWN]]
    return shown
