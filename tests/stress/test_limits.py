"""Each limit is refused by name, in a process that has little memory and few seconds of processor time."""

import json
import os
import re
import sys
from contextlib import suppress
from itertools import repeat

import pytest

from tests.clients import run_command, server_process
from tests.projects import (
    contents,
    sbox_instance,
    sbox_object,
    sbox_scene,
    unity_instance,
    unity_object,
    unity_scene,
)
from tests.store.projects import put

MEMORY, SECONDS = 400 << 20, 4
HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")


def cap():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def capped(project, tool, /, **arguments):
    """All that `scenewright call` says, be it a refusal or a result that names a gap."""
    flags = ("--project", project.root, "--allow-edits", "--json", json.dumps(arguments))
    done = run_command("call", tool, *flags, preexec_fn=cap, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    said = done.stdout + done.stderr
    assert done.returncode in (0, 1) and "MemoryError" not in said and "RecursionError" not in said, said[-500:]
    return said


def nest(project, holds, ids_apart=1 << 12):
    """Prefabs 0, 1 and so on, each with instances of those that `holds` lists for it. The scene has one of 0."""
    files = {}
    for number, inner in enumerate(holds):
        if project.engine == "unity":
            first = 2000 + number**3 * ids_apart
            instances = [unity_instance(first + at, "Part", f"{each + 1:032x}") for at, each in enumerate(inner)]
            text = "".join(instances).replace("m_TransformParent: {fileID: 0}", "m_TransformParent: {fileID: 1001}")
            files[f"Assets/p{number}.prefab"] = HEADER + unity_object(1000, "Part") + text
            files[f"Assets/p{number}.prefab.meta"] = f"fileFormatVersion: 2\nguid: {number + 1:032x}\n"
        else:
            instances = [
                sbox_instance(10**6 + number * 1000 + at, "Part", f"p{each}.prefab", (each,))
                for at, each in enumerate(inner)
            ]
            files[f"Assets/p{number}.prefab"] = json.dumps({"RootObject": sbox_object(number, "Part", instances)})
    files[project.paths.scene] = project.pick(
        unity_scene([unity_instance(900, "Top", f"{1:032x}")], (900,)),
        sbox_scene([sbox_instance(900, "Top", "p0.prefab", (0,))]),
    )
    put(project.root, {name: text.encode() for name, text in files.items()})


def chain(project, depth):
    """A scene in which each object is the child of the one before."""
    if project.engine == "unity":
        ids = range(100, 100 + 2 * depth, 2)
        objects = [
            unity_object(id, "N", ids[at - 1] if at else None, ids[at + 1 : at + 2]) for at, id in enumerate(ids)
        ]
        return unity_scene(objects, (101,))
    return '{"GameObjects": [' + '{"Name": "N", "Children": [' * depth + "]}" * depth + "]}"


@pytest.mark.parametrize("which", ["scene", "prefab"])
def test_a_file_past_a_gibibyte_is_refused_unread_and_the_rest_is_searched(project, which):
    os.truncate(project.root / getattr(project.paths, which), (1 << 30) + 1)
    assert "1 GiB" in capped(project, "get_game_object", target="Lamp")
    assert '"total"' in capped(project, "find_references", path=project.paths.material)


def test_a_batch_past_five_thousand_calls_is_refused_before_any_runs(project):
    before = contents(project.root)
    calls = [{"name": "create_game_object", "each": [{}] * 2_501}] * 2
    assert "5,000" in capped(project, "call_tools", calls=calls)
    assert contents(project.root) == before


@pytest.mark.parametrize("depth", [1_001, 20_000])
def test_a_hierarchy_past_a_thousand_deep_is_refused(project, depth):
    project.file.write_text(chain(project, depth))
    assert project.pick("1,000 deep", "deep") in capped(project, "scene_tree")


def test_a_hierarchy_at_the_limit_can_be_searched_copied_and_deleted(project):
    depth = project.pick(1_000, 250)
    project.file.write_text(chain(project, depth))
    copy = project.call("copy_asset", path=project.paths.scene, newPath="Assets/")["path"]
    project.call("duplicate_game_object", scene=copy, target="/N", newName="Twin")
    project.call("delete_game_object", scene=copy, target="/N")
    assert project.call("find_game_objects", scene=copy)["totalMatches"] == depth


@pytest.mark.parametrize("project", ["unity"], indirect=True)
def test_nested_prefabs_whose_ids_cancel_out_are_refused_and_not_walked_for_ever(project):
    nest(project, [[1], [2], []], ids_apart=0)
    assert "Two objects of Assets/p0.prefab" in capped(project, "find_game_objects", nameFilter="Part")


@pytest.mark.parametrize("width", [1, 2])
def test_prefabs_nested_past_sixty_four_are_a_named_gap(project, width):
    nest(project, [[number + 1] * width for number in range(200)] + [[]])
    said = capped(project, "scene_tree")
    assert "64 deep" in said or "2,000,000" in said


@pytest.mark.parametrize("count", [1, 2, 30])
def test_prefabs_that_all_hold_each_other_are_a_named_gap(project, count):
    nest(project, [range(count)] * count)
    assert re.search("cycle|2,000,000" if count > 2 else "cycle", capped(project, "scene_tree"))


@pytest.mark.parametrize(("width", "levels"), [(2, 40), (10, 7), (130, 3)])
def test_a_few_small_prefabs_that_expand_past_two_million_objects_are_refused(project, width, levels):
    nest(project, [[number + 1] * width for number in range(levels)] + [[]])
    assert "2,000,000" in capped(project, "scene_tree")


@pytest.mark.parametrize("project", ["unity"], indirect=True)
def test_an_endless_request_is_refused_and_the_server_goes_on(project):
    with server_process(project.root, preexec_fn=cap) as server:
        with suppress(ConnectionError):  # The server may hang up before it has read all.
            assert server.http("POST", "/rpc", repeat(b" " * (1 << 20), 2 * MEMORY >> 20)).status == 413
        assert "16 MiB" in server.http("POST", "/rpc", None, {"Content-Length": str(1 << 40)}).body.decode()
        assert server.rpc("unity/get_game_object", {"target": "Door"})["result"]["name"] == "Door"


def test_a_picture_past_the_largest_size_is_refused(project):
    assert "4096" in capped(project, "viewport_screenshot", width=100_000, height=100_000).replace(",", "")
