"""A progress bar for long work."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

OnProgress = Callable[[float, float | None, str | None], None]

_QUIET_SECONDS = 0.6
"""Work that ends sooner shows nothing, and does not pay for importing Rich."""


@contextmanager
def progress_bar(title: str) -> Iterator[OnProgress | None]:
    """Show a bar on stderr while the block runs, and erase it afterwards, so print results after the block.

    It gives the `on_progress` for `editor.call`, which any thread may call, or None if stderr is no terminal.
    """
    if not sys.stderr.isatty():
        yield None
        return
    bar = _Bar(title)
    timer = threading.Timer(_QUIET_SECONDS, bar.show)
    timer.start()
    try:
        yield bar.update
    finally:
        timer.cancel()
        timer.join()
        bar.hide()


class _Bar:
    def __init__(self, title: str) -> None:
        self._title = title
        self._stream = sys.stderr
        self._latest: tuple[float, float | None, str | None] = (0, None, None)
        self._shown: Progress | None = None

    def update(self, done: float, total: float | None = None, message: str | None = None) -> None:
        self._latest = (done, total, message)
        if (shown := self._shown) is not None:
            task = shown.tasks[0]
            task.total = total  # To Rich's `update`, None would mean "as before".
            shown.update(task.id, completed=done, description=" ".join((message or self._title).split()))

    def show(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

        shown = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            console=Console(file=self._stream),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        shown.add_task(self._title, total=None)
        self._shown = shown
        self.update(*self._latest)
        shown.start()

    def hide(self) -> None:
        if self._shown is not None:
            self._shown.stop()
