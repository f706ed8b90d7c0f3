"""`scenewright link`."""

import sys
from pathlib import Path

import click

from scenewright.cli.project import open_editor, project_argument


@click.command()
@project_argument
@click.option("--self-test", is_flag=True, help="Try the link in the open editor, in a scratch scene, and report.")
@click.option("--long", "with_long", is_flag=True, help="With --self-test in Unity, also bake and build a player.")
@click.option("--from-unity", type=click.Choice(["start", "page"]), hidden=True, help="How Unity starts the server.")
def link(project: Path, self_test: bool, with_long: bool, from_unity: str | None) -> None:
    """Have the tools work on the open editor.

    PROJECT is any folder in a project; the default is the current one. In Unity this puts an editor-only package in
    Packages/. From then on, what Unity has open is read and edited through Unity, with its own undo, play mode and
    console. Run it again after upgrading or moving Scenewright. s&box needs nothing installed.
    """
    from scenewright.scene.abilities.live import Linking

    flags = {"allow_edits": True, "allow_commands": True, "project_tools": False} if self_test else {}
    with open_editor(project, **flags) as editor:
        linking = editor.engine.ability(Linking)
        if linking is None:
            from scenewright.cli.link.sbox_self_test import run_self_test as try_sbox

            if self_test:
                sys.exit(0 if try_sbox(editor) else 1)
            click.echo("Nothing needs installing: the link to an open s&box editor is made by itself. Try --self-test.")
            return
        if self_test:
            from scenewright.cli.link.self_test import run_self_test

            sys.exit(0 if run_self_test(editor, linking, with_long=with_long) else 1)
        if from_unity:
            from scenewright.cli.link.with_unity import serve_with_unity

            serve_with_unity(editor, linking, open_page=from_unity == "page")
            return
        folder = editor.main_thread(linking.install)
        click.echo(
            f"The link is in {editor.root / folder}.\n"
            "Open the project in Unity, or click into Unity if it is open. Window > Scenewright shows the state.\n"
            "Then try it with `scenewright link --self-test`."
        )
