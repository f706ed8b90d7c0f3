"""A server's memory and history over 50,000 reads, edits, dry runs, undos and failures."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks._harness import Figure, Session, session_with
from tests.projects import SBOX, UNITY, Paths, sbox_project, unity_project

CALLS = 50_000
_CALLS_IN_A_ROUND = 20
# By then the history, the console and the request log are full.
_WARM_AFTER = 0.3


def _round(session: Session, paths: Paths, number: int) -> None:
    """Every name in it is new, so that a cache which is keyed by one would grow."""
    name, patrol = f"Thing {number}", {"target": "Player", "componentType": "Patrol"}
    if number % 4 == 0:
        copy = session.call("copy_asset", path=paths.prefab, newPath=f"Assets/{name}.prefab")["path"]
        session.call("instantiate_prefab", prefabPath=copy, name=name)
        session.call("scene_tree", scene=copy)
        session.call("delete_game_object", target=name)
        session.call("delete_asset", path=copy)
    else:
        session.call("set_component_property", **patrol, propertyName="label", value=name)
        session.call("call_tool", name="create_game_object", arguments={"name": name}, dryRun=True)
        session.call("rename_game_object", target="Door", newName=name)
        session.call("undo")
        session.call("scene_tree")
    for target in ("Door", "Player", "/Lamp/Bulb", "Coin", "Level"):
        session.call("get_game_object", target=target)
    session.call("get_component", **patrol)
    session.call("find_game_objects", nameFilter=name)
    session.call("run_editor_command", code=f'Debug.Log("{name}")')
    session.call("read_console", limit=5)
    session.call("get_history", limit=5)
    session.call("editor_status")
    for tool, arguments in (
        ("get_game_object", {"target": name}),
        ("get_component_type", {"type": f"Type{number}"}),
        ("asset_info", {"path": f"Assets/{name}.png"}),
        (f"tool_{number}", {}),
    ):
        with suppress(RuntimeError, KeyError):
            session.call(tool, **arguments)


def _flatness(engine: str, root: Path, paths: Paths) -> Iterator[Figure]:
    rounds, sizes = CALLS // _CALLS_IN_A_ROUND, []
    with session_with(root, "--allow-edits", "--allow-commands") as session:
        for number in range(1, rounds + 1):
            _round(session, paths, number)
            if number in (int(rounds * _WARM_AFTER), rounds):
                (history,) = root.rglob("history.sqlite")
                sizes.append((psutil.Process(session.pid).memory_info().rss, history.stat().st_size))
    for what, warm, last in zip(("memory", "history"), *sizes, strict=True):
        label = f"{engine}: {what} after {CALLS:,} calls / after {int(CALLS * _WARM_AFTER):,}"
        yield Figure(label, last / warm, f"{last / 2**20:.1f} MiB / {warm / 2**20:.1f} MiB", at_most=1.1)


def run(folder: Path) -> Iterator[Figure]:
    yield from _flatness("Unity", unity_project(folder / "unity"), UNITY)
    yield from _flatness("s&box", sbox_project(folder / "sbox"), SBOX)
