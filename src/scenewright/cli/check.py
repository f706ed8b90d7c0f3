"""`scenewright check`."""

import gc
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from scenewright.cli.progress import progress_bar
from scenewright.cli.project import open_editor, project_argument


@click.command()
@project_argument
@click.option(
    "--baseline",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="An earlier report from --format json. Only problems that are not in it count.",
)
@click.option("--format", "form", type=click.Choice(["text", "json", "sarif"]), default="text", help="Default: text.")
@click.option("--compile", "compiles", is_flag=True, help="Also compile the C#, with the installed engine's compiler.")
@click.option(
    "--allow-commands", is_flag=True, help="With --compile, run the project's analyzers and source generators."
)
@click.option(
    "--with-unity", is_flag=True, help="Also have Unity load the scenes and prefabs, and compare what it reads."
)
def check(
    project: Path, baseline: Path | None, form: str, compiles: bool, allow_commands: bool, with_unity: bool
) -> None:
    """Find missing scripts, broken references and merge damage.

    Exits with 1 if there are errors; warnings do not count. Without --allow-commands or --with-unity, it runs
    none of the project's code.

    \b
      scenewright check
      scenewright check --compile
      scenewright check --with-unity
      scenewright check --format json > baseline.json
      scenewright check --baseline baseline.json
      scenewright check --format sarif > check.sarif
    """
    from scenewright.features.analysis.baseline import inventory_keys, read_baseline, without_known
    from scenewright.features.analysis.sarif import sarif
    from scenewright.scene.abilities.validation import Validation
    from scenewright.toolkit.result import Value

    known = read_baseline(baseline) if baseline else None
    flags = {"project_tools": False, "allow_commands": allow_commands}
    with open_editor(project, **flags) as editor, progress_bar("Checking") as on_progress:
        validation, root = editor.main_thread(lambda: (editor.ability(Validation), editor.store.root))
        if known:
            validation.baseline = known.inventory
        arguments = {"limit": 2**31 - 1, "compile": compiles}
        result = editor.call("validate_project", arguments, client="check", on_progress=on_progress)
        report = next(part.json for part in result.parts if isinstance(part, Value))
        if with_unity:
            from scenewright.cli.confirm import confirmed

            report = confirmed(editor, report, on_progress)
        if form == "json":
            report |= inventory_keys(editor.main_thread(validation.inventory))
    if known:
        report = without_known(report, known.fingerprints)
    if form == "text":
        print("\n".join(_lines(report)))
    else:  # ASCII survives a redirect in any shell and code page.
        print(json.dumps(report if form == "json" else sarif(report, root), indent=2))
    gc.freeze()
    sys.exit(1 if report["errorCount"] else 0)


def _lines(report: dict[str, Any]) -> Iterator[str]:
    """A report's lines. Errors come last, where the end of a log shows them."""
    fix = None
    for problem in sorted(
        report["problems"], key=lambda each: (each["severity"] == "error", each["path"], each["line"])
    ):
        on = f"{problem['object']}: " if problem["object"] else ""
        line = f"{problem['path']}:{problem['line']}: {problem['severity']} {problem['kind']}: {on}{problem['message']}"
        # A name that holds a line break must not start a line of its own, which CI may take for a command.
        yield " ".join(line.splitlines())
        if fix != (fix := problem["fix"]):
            yield f"    {fix}"
    yield from (f"Note: {warning}" for warning in report.get("warnings", ()))
    yield from (f"Not checked: {' '.join(each.split())}" for each in report.get("compile", {}).get("notChecked", ()))
    if (apart := report["unverified"])["references"]:
        yield f"Not checked: {_count(apart['references'], 'reference')}. {apart['reason']}"
    if unity := report.get("unity"):
        yield f"Unity loaded {_count(unity['files'], 'file')}, and {_count(unity['values'], 'value')} were compared."
    new = ""
    if baseline := report.get("baseline"):
        new = "new "
        yield f"The baseline hides {_count(baseline['known'], 'problem')}; {baseline['gone']:,} of its own are gone."
    yield f"{_count(report['errorCount'], f'{new}error')}, {_count(report['warningCount'], f'{new}warning')}."


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
