"""After any mix of edits to scenes, prefabs and assets, a server that has seen it all agrees with a new one."""

import random
from contextlib import suppress

from scenewright.editor.failures import Crashed
from scenewright.errors import ToolError
from tests.projects import contents, opened
from tests.store.projects import put
from tests.stress.damage import seeds


def hierarchies(root):
    return sorted(name for name in contents(root) if name.endswith((".unity", ".scene", ".prefab")))


def view(call, scene):
    objects = call("find_game_objects", scene=scene, limit=500)["gameObjects"]
    return call("scene_tree", scene=scene, depth=99), [
        call("get_game_object", scene=scene, id=o["id"]) for o in objects
    ]


def random_call(project, chance, number):
    files = hierarchies(project.root)
    scene, prefab = chance.choice(files), chance.choice([name for name in files if name.endswith(".prefab")])
    objects = project.call("find_game_objects", scene=scene, limit=500)["gameObjects"] or [{"id": "none"}]
    target, other, new = chance.choice(objects)["id"], chance.choice(objects)["id"], f"Assets/New{number}.prefab"
    on = {"scene": scene, "target": target}
    return chance.choice(
        [
            *[("instantiate_prefab", {"scene": scene, "prefabPath": prefab, "parentId": other})] * 3,
            *[("rename_game_object", {**on, "newName": f"Name{number}"})] * 2,
            ("set_transform", {**on, "position": [number, 0, 0]}),
            ("add_component", {**on, "componentType": "BoxCollider"}),
            ("create_game_object", {"scene": scene, "name": f"Name{number}", "parentId": target}),
            ("move_game_object", {**on, "newParentId": other}),
            ("create_prefab", {**on, "savePath": new}),
            ("replace_with_prefab", {"scene": scene, "targets": [target], "prefabPath": prefab, "force": True}),
            ("delete_game_object", {**on, "force": True}),
            *((tool, on) for tool in ("duplicate_game_object", "unpack_prefab")),
            *((tool, on) for tool in ("apply_prefab_overrides", "revert_prefab_overrides")),
            *((tool, {"path": prefab, "newPath": new}) for tool in ("copy_asset", "move_asset")),
            ("create_prefab_variant", {"prefabPath": prefab, "savePath": new}),
        ]
    )


def test_a_warm_server_sees_what_a_fresh_one_does(project):
    start, edits = contents(project.root), 0
    for seed in seeds(2):
        chance = random.Random(seed)
        for number in range(15):
            calls = [random_call(project, chance, f"{number}{at}") for at in range(chance.choice((1, 1, 2)))]
            batch = [{"name": tool, "arguments": arguments} for tool, arguments in calls]
            try:
                edits += bool(project.call("call_tools", calls=batch, dryRun=chance.random() < 0.1).get("step"))
            except ToolError as error:
                assert not isinstance(error, Crashed) and "would break" not in str(error), (seed, calls)
            if chance.random() < 0.1:
                with suppress(ToolError):
                    project.call("undo")
            with opened(project.root) as fresh:
                for scene in hierarchies(project.root):
                    assert view(project.call, scene) == view(fresh, scene), (seed, number, calls, scene)
        for name in contents(project.root).keys() - start.keys():
            (project.root / name).unlink()
        put(project.root, start)
    assert edits > 10
