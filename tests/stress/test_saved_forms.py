"""Projects whose files went through Windows, git or a text editor give the same results as clean ones."""

import itertools
import json
import re

import pytest

from tests.projects import SBOX, UNITY, contents, opened, sbox_project, unity_project
from tests.store.projects import put
from tests.stress.tour import IN_PLAY, furnish, project_calls, scene_calls

BOM = b"\xef\xbb\xbf"
FOLDER = "Assets/Мои вещи/日本 é [1]"
TRIGGER = {"propertyName": "isTrigger", "value": True}
NEW_ID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|-?[0-9]{6,}")
SIZE_OR_DATE = re.compile(r'"(?:size|totalSize)": [0-9]+|"(?:sizeFormatted|lastModified)": "[^"]*"')


def mixed(content):
    endings = itertools.cycle((b"\r\n", b"\n", b"\n", b"\r\n", b"\r\n"))
    return re.sub(rb"\n", lambda _: next(endings), content)


FORMS = {
    "bom": lambda content: BOM + content,
    "crlf": lambda content: content.replace(b"\n", b"\r\n"),
    "mixed endings": mixed,
    "no final newline": lambda content: content.removesuffix(b"\n"),
    "blank lines at the end": lambda content: content + b"\n\n",
    "no trailing spaces": lambda content: re.sub(rb" +\n", b"\n", content),
    "all at once": lambda content: BOM + mixed(content.removesuffix(b"\n")),
}


def comparable(result):
    return NEW_ID.sub("id", SIZE_OR_DATE.sub("", json.dumps(result, ensure_ascii=False)))


def session(paths):
    """Reads and edits that reach every kind of file: scenes, prefabs, .meta files, materials, settings and code."""
    patrol = {"target": "Player", "componentType": "Patrol"}
    reads = [
        ("scene_tree", {}),
        ("list_scenes", {}),
        ("get_component", patrol),
        ("get_scene_settings", {}),
        ("get_prefab_overrides", {"target": "Lamp"}),
        ("get_project_settings", {}),
        ("get_component_type", {"type": "Patrol"}),
        ("find_references", {"target": "Door"}),
    ]
    edits = [
        ("find_references", {"path": paths.prefab}),
        ("asset_read", {"path": paths.material}),
        ("set_component_property", {**patrol, "propertyName": "label", "value": "two\nlines: " + "long " * 30}),
        ("set_component_property", {**patrol, "propertyName": "paint", "value": paths.material}),
        ("edit_list", {**patrol, "property": "words", "operation": "append", "values": ["стой"]}),
        ("set_component_property", {"target": "Bulb", "componentType": "BoxCollider", **TRIGGER}),
        ("apply_prefab_overrides", {"target": "Lamp"}),
        ("move_game_object", {"target": "Coin", "newParentPath": "/"}),
        ("delete_game_object", {"target": "Door"}),
        ("create_game_object", {"name": "Новый", "components": [{"type": "BoxCollider"}]}),
        ("move_asset", {"path": paths.prefab, "newPath": f"{FOLDER}/Лампа 1.prefab"}),
        ("move_asset", {"path": paths.material, "newPath": f"{FOLDER}/赤.{paths.material.rpartition('.')[2]}"}),
        ("move_asset", {"path": paths.scene, "newPath": f"{FOLDER}/"}),
        ("copy_asset", {"path": f"{FOLDER}/Лампа 1.prefab", "newPath": "Assets/Copy.prefab"}),
        ("set_build_scenes", {"paths": [paths.other_scene]}),
    ]
    unity = [("add_tag", {"name": "врата"}), ("set_layer", {"name": "Last", "index": 31})]
    return [*reads, *edits, *(unity if paths is UNITY else []), *reads[:-1]]


def outcome(root, paths):
    """Every result, and then every file's lines, with the ids that are made at random blanked."""
    saved = contents(root)
    with opened(root) as call:
        results = [comparable(call(tool, **arguments)) for tool, arguments in session(paths)]
        edited = contents(root)
        call("undo", steps=100)
    assert contents(root) == saved
    lines = {name: NEW_ID.sub("id", content.decode("utf-8-sig")).splitlines() for name, content in edited.items()}
    return results, {name: sorted(line.rstrip() for line in each if line) for name, each in lines.items()}, edited


@pytest.fixture(scope="module", params=[(unity_project, UNITY), (sbox_project, SBOX)], ids=["unity", "sbox"])
def clean(request, tmp_path_factory):
    make, paths = request.param
    root = make(tmp_path_factory.mktemp("clean") / "game")
    return contents(root), paths, outcome(root, paths)


@pytest.mark.parametrize("form", FORMS)
def test_files_saved_another_way_give_the_same_results_and_keep_their_way(clean, tmp_path, form):
    files, paths, (results, lines, _) = clean
    root = tmp_path / "Мои игры ゲーム" / "game"
    put(root, {name: FORMS[form](content) for name, content in files.items()})
    their_results, their_lines, edited = outcome(root, paths)
    for theirs, wanted in zip(their_results, results, strict=True):
        assert theirs == wanted
    assert their_lines == lines
    scene = edited[f"{FOLDER}/{paths.scene.rpartition('/')[2]}"]
    for content in (scene, *(edited[name] for name in files.keys() & edited.keys())):
        assert content.startswith(BOM) == (form in ("bom", "all at once"))
        assert form != "crlf" or content.count(b"\n") == content.count(b"\r\n")
        assert form != "no final newline" or not content.endswith(b"\n")


def test_every_tool_answers_alike_on_assets_of_every_kind_saved_another_way(project):
    furnish(project)
    calls = {tool: each for tool, each in scene_calls(project) + project_calls(project) if tool not in IN_PLAY}
    del calls["read_script"]  # It gives the text as it is saved.
    del calls["get_conflicts"], calls["resolve_conflicts"]  # They need a merge, whose own tests vary the forms.

    def answers():
        for tool, arguments in calls.items():
            result = project.call.editor.call(tool, arguments, dry_run=True).data
            # A diff shows the line endings.
            yield tool, comparable(result.get("result", result) if isinstance(result, dict) else result)

    wanted = dict(answers())
    texts = {name: content for name, content in contents(project.root).items() if not name.endswith((".png", "_d"))}
    put(project.root, {name: FORMS["all at once"](content) for name, content in texts.items()})
    for tool, answer in answers():
        assert answer == wanted[tool], tool
