"""A short history of real tools' steps, and the project after each."""

from pathlib import PurePosixPath

from tests.projects import contents


def steps_of(paths):
    """Calls that each change several files, and give the same bytes every time."""
    renames = [(paths.scene, "Door"), (paths.other_scene, "Floor"), (paths.prefab, "Bulb")]
    batch = [
        {"name": "rename_game_object", "arguments": {"scene": scene, "target": target, "newName": "Renamed"}}
        for scene, target in renames
    ]
    deletes = [{"name": "delete_asset", "arguments": {"path": path}} for path in (paths.material, paths.other_scene)]
    return [
        ("call_tools", {"calls": batch}),
        ("move_asset", {"path": paths.prefab, "newPath": "Assets/Light.prefab"}),
        ("call_tools", {"calls": deletes}),
        ("move_asset", {"path": str(PurePosixPath(paths.scene).parent), "newPath": "Assets/Levels"}),
    ]


def states_of(project):
    """Take every step. Gives the project's files before the first and after each."""
    states = [contents(project.root)]
    for tool, arguments in steps_of(project.paths):
        assert len(project.call(tool, **arguments)["files"]) > 1
        states.append(contents(project.root))
    return states


def history_of(project):
    return project.root / project.pick("Library/Scenewright", ".sbox/scenewright") / "history.sqlite"
