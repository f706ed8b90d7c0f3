"""The way of one call: find, permission, main thread, begin, bind, tool, shape, commit."""

import inspect
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from scenewright.editor import permissions
from scenewright.editor.attachment import Attachment, attachment
from scenewright.editor.batch import BatchRun, summary
from scenewright.editor.call import Call, current_call
from scenewright.editor.capture import capturing
from scenewright.editor.editor import Editor
from scenewright.editor.failures import explained, reporting
from scenewright.editor.project import Project
from scenewright.editor.requests import Batch, BatchCall, Request
from scenewright.errors import InvalidArgument
from scenewright.scene.conservation import dropped_keys, listing_dropped
from scenewright.store.operations import operation
from scenewright.store.transaction import Transaction
from scenewright.toolkit.declare import Access
from scenewright.toolkit.result import Block, Origin, Result, Value, encodable
from scenewright.toolkit.shape import annotated, shape
from scenewright.toolkit.tool import Tool
from scenewright.values import Json

if TYPE_CHECKING:
    from scenewright.editor.hand_over import HandOver

T = TypeVar("T")


class Dispatcher:
    def __init__(self, project: Project) -> None:
        self.project = project

    def call(self, call: Call, request: Request) -> Result:
        with self._recording(call, request) as keep, reporting(self.project.console, call):
            job, is_off_main_thread = self._plan(call, request)
            if is_off_main_thread:
                return keep(job())
            return keep(self.project.main.run(call, job, self.project.given.queue_timeout))

    async def call_async(self, call: Call, request: Request) -> Result:
        import asyncio  # Slow to import.

        with self._recording(call, request) as keep, reporting(self.project.console, call):
            job, is_off_main_thread = self._plan(call, request)
            if is_off_main_thread:
                return keep(await asyncio.to_thread(job))
            return keep(await self.project.main.run_async(call, job, self.project.given.queue_timeout))

    def _recording(self, call: Call, request: Request) -> AbstractContextManager[Callable[[Result], Result]]:
        """A context for a whole call. Pass its result through the function that this gives."""
        call.arguments, recorder = request.arguments, self.project.recorder
        return recorder.recording(call) if recorder and not call.by_person else nullcontext(lambda result: result)

    @operation
    def nested(self, call: Call, request: Request, access: Access, scene: str | None) -> Result:
        """A call that a tool makes, as part of its own."""
        tool, request = self._resolve_inner(call, request)
        permissions.check_nested(access, tool)
        if call.dry_run or call.progress_of:
            permissions.check_undoable(tool)
        result = self._run_tool(call, tool, request.arguments, scene, in_outer_transaction=access == "edits")
        self.project.play.show()
        return result

    def visit(self, call: Call | None, function: Callable[[], T]) -> T:
        """Run a function for another thread: inside a call whose async tool is waiting, else as a read."""
        visit = Call("main_thread")

        def inside() -> None:
            if visit.start():
                try:
                    visit.finish(function())
                except BaseException as error:
                    visit.finish(error)

        def alone() -> T:
            with self.project.store.reading():
                self.project.play.show()
                return function()

        def submit() -> None:
            if not (call and call.soon(inside)):
                self.project.main.submit(visit, alone)

        return self.project.main.wait(visit, submit, self.project.given.queue_timeout)  # type: ignore[no-any-return]

    def _plan(self, call: Call, request: Request) -> tuple[Callable[[], Result], bool]:
        """The job, and whether it runs beside the main thread. Looks at no file, so a server's loop may do it."""
        work = self._unwrapped(request)
        call.dry_run = work.dry_run
        if isinstance(work, Batch):
            call.name = "call_tools"
            return lambda: self._run_batch(call, work), False
        call.via, call.arguments = "" if work is request else request.name, work.arguments
        work = replace(work, by_person=True) if call.by_person else work
        tool = self.project.tools.built_in(work.name)
        call.name = tool.name if tool else work.name[:80]
        if tool and tool.declared.place == "anywhere":
            return lambda: self._conclude(call, self._run_tool(call, tool, work.arguments, None), {}, ""), True
        if tool:
            self._admit(tool, work)  # A refusal need not wait in the queue.
        return lambda: self._run_request(call, work), False

    def _unwrapped(self, request: Request) -> Request | Batch:
        """What a request is for, behind any entry points that only forward it."""
        while (tool := self.project.tools.built_in(request.name)) and tool.declared.place == "forwards":
            inner, _origin = tool.run(request.arguments, lambda _scene: None)
            if isinstance(inner, Batch):
                permissions.check_read_only(request, tool)
                return replace(inner, dry_run=inner.dry_run or request.dry_run)
            dry_run, read_only = inner.dry_run or request.dry_run, inner.read_only or request.read_only
            request = Request(inner.name, inner.arguments, dry_run, read_only)
        return request

    def _find(self, call: Call, name: str, *, refresh: bool = True) -> Tool:
        tool = self.project.tools.find(name, refresh=refresh)
        if problem := self.project.tools.outdated_by(tool):
            call.caution(f"This is an earlier version of {tool.name}, because the saved one did not load. {problem}")
        return tool

    def _admit(self, tool: Tool, request: Request) -> None:
        permissions.check_offered(self.project, tool)
        permissions.check_read_only(request, tool)
        if not request.by_person:
            permissions.check_allowed(self.project, tool)
        if request.dry_run:
            permissions.check_undoable(tool)

    def _resolve_inner(self, call: Call, request: Request, *, refresh: bool = True) -> tuple[Tool, Request]:
        work = self._unwrapped(request)
        if isinstance(work, Batch) or work.dry_run:
            raise InvalidArgument("A call inside another cannot be a batch or a dry run of its own.")
        tool = self._find(call, work.name, refresh=refresh)
        self._admit(tool, work)
        return tool, work

    def _run_request(self, call: Call, request: Request) -> Result:
        current_call.set(call)
        tool = self._find(call, request.name)
        call.name = tool.name
        self._admit(tool, request)
        if tool.read_only and tool.is_async:
            self._prepare([tool])
            return self.project.main.detach(call, self._read_async(call, tool, request))  # type: ignore[no-any-return]
        return self._transact(call, [tool], lambda: self._run_tool(call, tool, request.arguments, None))

    def _run_batch(self, call: Call, batch: Batch) -> Result:
        def resolve(inner: BatchCall) -> tuple[Tool, Request]:
            tool, request = self._resolve_inner(call, Request(inner.name, inner.arguments), refresh=False)
            permissions.check_undoable(tool)
            return tool, request

        def run_tool(tool: Tool, arguments: Json) -> Result:
            return self._run_tool(call, tool, arguments, batch.scene, in_outer_transaction=edits)

        current_call.set(call)
        built_ins = (self.project.tools.built_in(inner.name) for inner in batch.calls)
        if not all(tool and tool.declared.place == "main" for tool in built_ins):
            self.project.tools.refresh()
        run = BatchRun(batch, resolve)
        edits = any(tool.access == "edits" for tool in run.tools)
        editor = call.progress_of = Editor(self, call, "edits" if edits else "state", batch.scene)
        return self._transact(call, run.tools, lambda: run.run(editor, run_tool))

    def _prepare(self, tools: Sequence[Tool]) -> None:
        # A project's tool may never return, and editor_status must have its facts by then.
        if not self.project.is_described and not all(self.project.tools.built_in(tool.name) for tool in tools):
            self.project.describe_now()

    def _transact(self, call: Call, tools: Sequence[Tool], work: Callable[[], Result]) -> Result:
        with attachment(self.project, call) as beside:
            result, notes, diff = self._run_in_store(call, tools, work, beside)
        return self._conclude(call, result, notes | (beside.notes if beside else {}), diff)

    def _run_in_store(
        self, call: Call, tools: Sequence[Tool], work: Callable[[], Result], beside: Attachment | None
    ) -> tuple[Result, dict[str, Json], str | list[Json]]:
        """The result, the notes to add to it, and what a dry run shows."""

        def before_commit(paths: Sequence[str]) -> None:
            if beside:
                beside.release(paths)
            else:
                permissions.check_not_held(self.project, paths)
            permissions.check_still_allowed(self.project, call)
            call.check_wanted()

        self._prepare(tools)
        store, play = self.project.store, self.project.play
        if all(tool.access != "edits" for tool in tools):
            with play.during(call), store.reading(), self._hand_over(call, None) as handed:
                if warning := store.pending_warning():
                    call.warn(warning)
                result = work()
                call.check_wanted()
            return result, handed.finish() if handed else {}, ""
        with (
            play.during(call),
            store.transaction(
                tool=call.name, client=call.client, dry_run=call.dry_run, before_commit=before_commit
            ) as transaction,
            self._hand_over(call, transaction) as handed,
            listing_dropped() as dropped,
        ):
            result = work()
            call.check_wanted()
            # What was changed in a linked editor or in play mode is kept as this block ends, with no commit.
            permissions.check_still_allowed(self.project, call)
            self.project.follow_moves(call)
        for warning in transaction.warnings:
            call.warn(warning)
        if transaction.files and not call.dry_run:
            with store.reading():
                self.project.leave_removed_scene(call, transaction.files)
        notes: dict[str, Any] = {"files": transaction.files} | ({} if call.dry_run else {"step": transaction.step})
        if not (transaction.files or transaction.step) and all(tool.runs_in_editor for tool in tools):
            notes = {}  # Only the editor knows which files its tool changed.
        notes |= dropped_keys(dropped)
        if transaction.trashed:
            notes["trashed"] = [encodable(path) for path in transaction.trashed]
        if play.session and not transaction.files:
            notes["saved"] = False
        result = replace(result, origin=replace(result.origin, is_edit=True))
        if transaction.changes:
            from scenewright.features.analysis import diff

            with store.reading():
                notes["summary"] = encodable(diff.summary(self.project.engine, transaction.changes))
        if handed:
            notes |= handed.finish()
            if not transaction.files:
                return result, notes, handed.changes
        return result, notes, transaction.diff

    def _hand_over(self, call: Call, transaction: Transaction | None) -> AbstractContextManager["HandOver | None"]:
        if (live := self.project.live) is None:
            return nullcontext()
        from scenewright.editor.hand_over import HandOver

        return HandOver(self.project, call, live, transaction).around()

    def _conclude(self, call: Call, result: Result, notes: dict[str, Json], diff: str | list[Json]) -> Result:
        """`diff` is a list of changes where those were made in the linked editor."""
        if call.dry_run:
            blocks: list[Block] = []
            shown = {"result": summary(result, blocks)}
            shown |= {"diff": encodable(diff)} if isinstance(diff, str) else {"changes": diff}
            origin = Origin(is_edit=result.origin.is_edit, is_dry_run=True, batch_edits=result.origin.batch_edits)
            result = Result((Value(shown), *blocks), origin)
        elif call.opened:
            self.project.open(call.opened)
        if call.selected is not None and not call.dry_run:
            self.project.selection = call.selected
        if "files" in notes:
            notes["files"] = [encodable(path) for path in notes["files"]]
        return annotated(result, notes | ({"warnings": call.warnings} if call.warnings else {}))

    def _run_tool(
        self, call: Call, tool: Tool, arguments: Json, scene: str | None, *, in_outer_transaction: bool = False
    ) -> Result:
        """Run a tool. In a transaction that is not its own, a tool that only reads is kept from writing."""
        is_barred = in_outer_transaction and tool.access != "edits"
        with self._running(call, tool), self.project.store.reading() if is_barred else nullcontext():
            returned, origin = self._invoke(call, tool, arguments, scene)
            if inspect.isawaitable(returned):
                returned = self.project.main.complete(call, _awaited(call, tool, returned, self.project.tools.folder))
            result = Result(shape(tool, returned, self.project.tools.types).parts, origin)
            return annotated(result, self.project.play.notes_for(tool))

    async def _read_async(self, call: Call, tool: Tool, request: Request) -> Result:
        with self._running(call, tool):
            returned, origin = self._invoke(call, tool, request.arguments, None)
            returned = await _awaited(call, tool, returned, self.project.tools.folder)
            result = Result(shape(tool, returned, self.project.tools.types).parts, origin)
        return self._conclude(call, result, {}, "")

    def _invoke(self, call: Call, tool: Tool, arguments: Json, scene: str | None) -> tuple[Any, Origin]:
        self.project.play.prepare_for(tool)
        return tool.run(arguments, lambda named: Editor(self, call, tool.access, named or scene))

    @contextmanager
    def _running(self, call: Call, tool: Tool) -> Iterator[None]:
        call.check_wanted()
        with capturing(self.project.console.log, tool.name), explained(tool.name, self.project.tools.folder):
            yield


async def _awaited(call: Call, tool: Tool, awaitable: Awaitable[T], folder: Path) -> T:
    # Inside the task, because asyncio lets a SystemExit out of its loop.
    with explained(tool.name, folder):
        if call.cancelled and call.task:  # Before there was a task to tell.
            call.task.cancel()
        return await awaitable
