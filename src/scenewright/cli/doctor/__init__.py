"""`scenewright doctor`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from scenewright.cli.project import open_editor, project_argument
from scenewright.errors import ToolError
from scenewright.scene.abilities.health import Health, Observation

if TYPE_CHECKING:
    from scenewright.editor.editor import Editor


@click.command()
@project_argument
def doctor(project: Path) -> None:
    """Check the set-up, and say what to do about each fault.

    It looks at the project, the permissions, each client's entry, the engine's installation and the link. It starts
    each entry as its client would, and changes nothing. Exits with 1 if there is a fault.
    """
    from scenewright.cli.doctor.entries import client_entries

    faults = 0
    with open_editor(project) as editor:
        health, settings = editor.ability(Health), editor.preferences.current
        parts: dict[str, Callable[[], Iterable[Observation]]] = {
            "Project": lambda: editor.main_thread(lambda: [*_project(editor), *health.project()]),
            "Permissions": lambda: _permissions(editor),
            "Clients": lambda: client_entries(editor.root),
            "Engine": lambda: editor.main_thread(lambda: list(health.installation(settings.engine_path))),
            "Link": lambda: _link(editor, health),
        }
        for title, observe in parts.items():
            click.echo(title)
            for state, text in observe():
                faults += state == "fault"
                click.echo(f"  {'FAULT' if state == 'fault' else state:5}  {text}")
    click.echo(f"{faults or 'No'} fault{'s' * (faults != 1)}.")
    sys.exit(bool(faults))


def _project(editor: "Editor") -> Iterator[Observation]:
    engine, about = editor.engine, editor.engine.describe()
    kind = " ".join(filter(None, ("Unity" if engine.name == "unity" else "s&box", about.get("engineVersion"))))
    count = len(engine.scenes())
    yield Observation("ok", f"{editor.root} is a project of {kind}, with {count} scene{'s' * (count != 1)}.")
    if warning := editor.store.pending_warning():
        yield Observation("note", warning)
    if path := engine.start_scene():
        try:
            engine.scene(path)
            yield Observation("ok", f"Its first scene, {path}, can be read. `scenewright check` looks at every file.")
        except ToolError as error:
            yield Observation("fault", str(error))


def _permissions(editor: "Editor") -> Iterator[Observation]:
    settings = editor.preferences.current
    if problem := editor.preferences.problem:
        yield Observation("fault", problem)
    for key, is_on, what in (
        ("allow-edits", settings.allow_edits, "edit the project"),
        ("allow-commands", settings.allow_commands, "run editor commands, tests and builds"),
    ):
        if is_on:
            yield Observation("ok", f"Agents may {what}.")
        else:
            yield Observation("note", f"Agents may not {what}. To allow it, run `scenewright config {key} on`.")
    if withheld := editor.tools.withheld:
        yield Observation("note", withheld)
    elif editor.tools.folder.is_dir():
        editor.main_thread(editor.tools.refresh)
        yield from (Observation("fault", f"A tool does not load. {each}") for each in editor.tools.problems)


def _link(editor: "Editor", health: Health) -> Iterator[Observation]:
    link = editor.status().get("link", {"state": "gone"})
    if link["state"] == "ready":
        yield Observation("ok", "The editor is open and linked. `scenewright link --self-test` tries it out.")
    elif link["state"] == "gone":
        yield from editor.main_thread(lambda: list(health.link()))
    else:
        advice = link.get("problem") or "Close any dialog that it shows, or let it finish, and run this again."
        yield Observation("fault", f"The editor's link is {link['state']}. {advice}")
