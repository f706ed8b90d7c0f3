"""Random edits on real scenes and prefabs of both engines. SCENEWRIGHT_SEEDS=50 runs more of them."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache
from random import Random

import pytest

from tests.contract.edits import EDITS, Passed, Run, read_nodes
from tests.contract.links import faults
from tests.contract.prefab_edits import PREFAB_EDITS
from tests.corpus import SBOX_PROJECTS, SBOX_SAMPLES, UNITY_SAMPLES, copy_of, corpus
from tests.projects import SBOX, UNITY, contents, opened, sbox_project, unity_project
from tests.sbox_newest import saved_today

SEEDS = range(int(os.environ.get("SCENEWRIGHT_SEEDS", "1")))
TINY = {"tiny-unity": unity_project, "tiny-sbox": sbox_project}
FILES = [
    ("tiny-unity", UNITY.scene),
    ("tiny-sbox", SBOX.scene),
    ("harbour-2019", "Assets/Scenes/Harbour.unity"),
    ("harbour-6", "Assets/Prefabs/Bell Buoy.prefab"),
    ("mill-2024", "assets/Scenes/Mill.scene"),
    ("mill", "Assets/Scenes/Mill.scene"),
    ("mirror", "Assets/Mirror/Examples/AdditiveScenes/Scenes/MirrorAdditiveScenesMain.unity"),  # m_RootOrder
    ("mirror", "Assets/Mirror/Examples/MultipleMatches/Prefabs/MatchController.prefab"),  # UI, nested prefabs
    ("goap-demo", "Assets/Docs/GettingStarted/GettingStarted.unity"),  # m_RootOrder: -1
    # A variant, with CRLF.
    ("anyrpg", "Assets/AnyRPG/Core/Content/Models/Construction/MedievalBuildings/Prefab/WoodGate.prefab"),
    ("2d-techdemos", "Assets/Tilemap/Normal Mapping (URP)/Scene/normalmapping.unity"),  # SceneRoots
    ("sbox-space-game", "assets/Scenes/test_rope.scene"),  # Old-style instances
    ("sbox-sandbox", "Assets/entities/thruster/roof_vent_metal_wide.prefab"),  # Patches in a prefab
    ("sbox-sandbox", "Assets/scenes/tools.scene"),
    ("mill-newest", "Assets/Scenes/Mill.scene"),
]


def guids_in(file):
    return re.findall(rb"guid: ([0-9a-f]{32})", file.read_bytes())


@cache
def metas_by_guid(root):
    return {guid: meta for meta in root.rglob("*.meta") for guid in guids_in(meta)[:1]}


def copy_for(name, path, folder):
    """A project to edit `path` in. Of a Unity one only what that file uses, since it is opened afresh at each edit."""
    if name.endswith("-newest"):
        return saved_today(copy_of(name.removesuffix("-newest"), folder))
    if name in TINY:
        return TINY[name](folder)
    if name in (*SBOX_PROJECTS, *SBOX_SAMPLES, *UNITY_SAMPLES):
        return copy_of(name, folder)
    source = corpus(name)
    metas, used = metas_by_guid(source), [source / f"{path}.meta"]
    for meta in used:
        if meta.with_suffix("").suffix in (".unity", ".prefab") and meta.with_suffix("").is_file():
            used += sorted({metas[guid] for guid in guids_in(meta.with_suffix("")) if guid in metas} - set(used))
    for file in (*used, *(meta.with_suffix("") for meta in used), *source.glob("ProjectSettings/*")):
        if file.is_file():
            (folder / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / file.relative_to(source))
    return folder


def details(call, ids):
    objects = [call("get_game_object", id=id) for id in ids]
    return objects, [call("get_component", id=each["id"]) for found in objects for each in found["components"]]


def assert_a_fresh_open_sees_the_same(root, path, run, ids):
    ids = [id for id in dict.fromkeys(ids) if id in run.nodes]
    with opened(root, scene=path) as fresh:
        assert read_nodes(fresh) == run.nodes
        assert details(fresh, ids) == details(run.call, ids)


def edit_at_random(root, path, call, seed, edits):
    file = root / path
    run = Run(call, Random(f"{path} {seed}"), is_prefab=path.endswith(".prefab"))
    known_faults = faults(file.read_bytes())
    try:
        for kind in run.random.sample(edits, len(edits)):
            before, steps = file.read_bytes(), run.steps
            with suppress(Passed):
                kind(run)
            assert read_nodes(call) == run.nodes
            assert (file.read_bytes() != before) == (run.steps > steps)
            if run.steps > steps:
                assert faults(file.read_bytes()) <= known_faults
                assert_a_fresh_open_sees_the_same(root, path, run, run.touched[-2:])
        assert_a_fresh_open_sees_the_same(root, path, run, run.touched)
    except BaseException as error:
        error.add_note("\n".join(["After these calls:", *run.log]))
        raise
    return run


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("project", "path"), FILES)
def test_random_edits_keep_a_file_whole_and_undo_restores_every_byte(tmp_path, project, path, seed):
    root = copy_for(project, path, tmp_path)
    original = contents(root)
    with opened(root, scene=path) as call:
        nodes = read_nodes(call)
        run = edit_at_random(root, path, call, seed, EDITS * 2 + PREFAB_EDITS)
        assert run.steps >= 5, "Too few edits landed for this run to show anything."
        call("undo", steps=run.steps)
        assert read_nodes(call) == nodes
    assert contents(root) == original


@pytest.mark.parametrize(("project", "path"), [FILES[2], FILES[5]])
def test_a_fresh_process_sees_what_random_edits_left(tmp_path, project, path):
    root = copy_for(project, path, tmp_path)
    with opened(root, scene=path) as call:
        run = edit_at_random(root, path, call, "process", EDITS)
        command = [sys.executable, "-m", "scenewright", "call", "get_scene_hierarchy", "maxDepth=64"]
        printed = subprocess.run([*command, "--project", root, "--scene", path], capture_output=True, check=True).stdout
        assert json.loads(printed)["scenes"] == call("get_scene_hierarchy", maxDepth=64)["scenes"]
        assert run.steps


@pytest.mark.parametrize(
    ("make", "path", "old", "new"),
    [
        (unity_project, UNITY.scene, b"m_Father: {fileID: 601}", b"m_Father: {fileID: 101}"),
        (unity_project, UNITY.scene, b"target: {fileID: 300}", b"target: {fileID: 77}"),
        (unity_project, UNITY.scene, b"  - {fileID: 900}\n", b""),
        (unity_project, UNITY.scene, b"  - component: {fileID: 302}\n", b""),
        (sbox_project, SBOX.scene, b'"go": "', b'"go": "0'),
        (sbox_project, SBOX.scene, b'"IdValue": "', b'"IdValue": "0'),
    ],
)
def test_the_link_checker_finds_a_planted_fault(tmp_path, make, path, old, new):
    content = (make(tmp_path) / path).read_bytes()
    assert not faults(content)
    assert faults(content.replace(old, new))
