"""What a self-test prints, in a form that can be pasted into a bug report."""

import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version

import click

from scenewright.errors import ToolError


class Skipped(Exception):
    """A check cannot be made in this project or editor."""


class Report:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._count = self._failures = self._skipped = 0

    @contextmanager
    def check(self, name: str) -> Iterator[None]:
        self._count += 1
        try:
            yield
        except Skipped as reason:
            self._skipped += 1
            click.echo(f"skipped {name}: {reason}")
        except (ToolError, LookupError, TypeError) as error:  # The last two are replies in a form that we do not know.
            self._failures += 1
            click.echo(f"FAILED  {name}\n        {error if isinstance(error, ToolError) else repr(error)}")
        else:
            click.echo(f"ok      {name}")

    @contextmanager
    def cleaning_up(self, by_hand: str) -> Iterator[None]:
        try:
            yield
        except ToolError as error:
            self._failures += 1
            click.echo(f"FAILED  clean up: {by_hand}. {error}")

    def finish(self) -> bool:
        click.echo(f"Scenewright {version('scenewright')}, Python {platform.python_version()}, {platform.platform()}.")
        skipped = f", {self._skipped} skipped" if self._skipped else ""
        click.echo(
            f"{self._count} checks, {self._failures} failed{skipped}, in {time.monotonic() - self._started:.0f} s."
        )
        return not self._failures


def expect(found: object, expected: object, what: str) -> None:
    if found != expected:
        raise ToolError(f"{what} is {found!r}, and should be {expected!r}.")
