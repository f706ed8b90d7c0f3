"""A call while an editor is attached: its tabs make way for what is written, and it follows what is opened."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from scenewright.editor.call import Call
from scenewright.editor.project import Project
from scenewright.errors import ToolError
from scenewright.scene.abilities.attached import Attached
from scenewright.values import Json


class Attachment:
    def __init__(self, project: Project, call: Call, attached: Attached) -> None:
        self.notes: dict[str, Json] = {}
        """Keys for the call's result."""
        self._project = project
        self._call = call
        self._attached = attached
        self._moved: dict[str, str] = {}

    def release(self, paths: Sequence[str]) -> None:
        """Just before these files are written."""
        self._moved = {path: new for path in paths if (new := self._project.store.moved_to(path))}
        self._attached.release(paths, forced=self._project.given.edit_while_open)

    def fail(self) -> None:
        self._attached.restore({})
        if caveat := self._attached.caveat():
            self._call.caution(caveat)

    def finish(self) -> None:
        call, attached = self._call, self._attached
        if reopened := attached.restore(self._moved):
            self.notes["reopened"] = list(reopened)
        if caveat := attached.caveat():
            call.warn(caveat)
        if call.dry_run or not (call.opened or call.selected is not None):
            return
        try:
            if call.opened:
                attached.show(call.opened)
                attached.tabs()
                self._project.follow_editor()  # Or its tab would later be taken for a person's choice.
            if call.selected is not None and attached.seen_tabs():
                attached.select(call.selected)
        except ToolError as error:
            call.warn(f"The editor has not followed with its active tab or selection. {error}")


@contextmanager
def attachment(project: Project, call: Call) -> Iterator[Attachment | None]:
    """A context around a call's transaction."""
    with project.store.reading():
        attached = project.attaching.attach(dry_run=call.dry_run) if project.attaching else None
    if attached is None:
        yield None
        return
    if project.play.session:
        project.play.stop()
        call.warn("The editor is linked now, so the simulation that ran without it has stopped.")
    beside, project.attached = Attachment(project, call, attached), attached
    try:
        project.follow_editor()
        yield beside
    except BaseException:
        with project.store.reading():
            beside.fail()
        raise
    else:
        with project.store.reading():
            beside.finish()
    finally:
        project.attached = None
