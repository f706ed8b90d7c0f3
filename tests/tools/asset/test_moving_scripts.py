"""move_asset on scripts and their folders: what follows them, and what it may never do to code."""

import json

import pytest

from scenewright import Forbidden, InvalidArgument, ToolError
from tests.engines.unity.abilities.test_symbols import BELL, DOOR, SCRIPTS, bell, panel, script, write
from tests.projects import contents, opened, sbox_project, unity_project

EFFECTS = (
    "  references:\n    version: 2\n    RefIds:\n    - rid: 0\n"
    "      type: {class: Burn/Spark, ns: Game, asm: Assembly-CSharp}\n"
)


def put(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())


@pytest.fixture
def unity(tmp_path):
    root = unity_project(tmp_path)
    for name, (guid, source) in SCRIPTS.items():
        folder = "Assets" if name == "Bell" else "Assets/Scripts"
        write(root, f"{folder}/{name}.cs", f"\ufeffusing UnityEngine;\r\nnamespace Game {{ public {source} }}", guid)
    put(root, {"Assets/Props/Props.asmdef": '{"name": "Props"}'})
    door = script(DOOR, identifier="Assembly-CSharp::Game.Door")
    effects = script(BELL, EFFECTS, "Assembly-CSharp::Game.Bell")
    panel(root, door, bell((102, "Game.Door, Assembly-CSharp", "Open")), effects)
    return root


@pytest.fixture
def sbox(tmp_path):
    root = sbox_project(tmp_path)
    link = {"_type": "component", "component_id": "1", "go": "g", "component_type": "Hud"}
    components = [{"__type": "Sandbox.UI.Hud", "__guid": "1"}, {"__type": "Menu", "__guid": "2", "Hud": link}]
    files = {
        "Code/UI/Hud.razor": "@inherits PanelComponent\n<root/>",
        "Code/UI/Hud.razor.scss": '@import "../Theme.scss";',
        "Code/UI/notes.md": "Notes",
        "Code/Theme.scss": "$ink: red;",
        "Code/Secret.Server.cs": "class Secret {}",
        "Editor/Tool.cs": "class Tool {}",
        "Assets/Unused.cs": "class Unused {}",
        "Assets/hud.scene": json.dumps({"GameObjects": [{"__guid": "g", "Name": "It", "Components": components}]}),
    }
    put(root, files)
    return root


def moved(root, *moves):
    """The result of the last move, and the files after it. Undo and redo must give the very same files and folders."""

    def state():
        folders = (path for top in ("Assets", "Code") for path in (root / top).rglob("*") if path.is_dir())
        return contents(root), set(folders)

    before = state()
    with opened(root) as call:
        results = [call("move_asset", path=path, newPath=new_path) for path, new_path in moves]
        after = state()
        for tool, wanted in (("undo", before), ("redo", after), ("undo", before)):
            call(tool, steps=len(moves))
            assert state() == wanted
    return results[-1], after[0]


def refused(root, path, new_path):
    before = contents(root)
    with opened(root) as call, pytest.raises((Forbidden, InvalidArgument)) as error:
        call("move_asset", path=path, newPath=new_path)
    assert contents(root) == before
    return str(error.value)


def test_a_script_is_moved_and_renamed_with_its_meta(unity):
    before = contents(unity)
    result, after = moved(
        unity, ("Assets/Scripts/Door.cs", "Assets/Doors/"), ("Assets/Doors/Door.cs", "Assets/Doors/Hatch.cs")
    )
    for end in ("", ".meta"):
        assert after[f"Assets/Doors/Hatch.cs{end}"] == before[f"Assets/Scripts/Door.cs{end}"]
        assert f"Assets/Scripts/Door.cs{end}" not in after
    assert after["Assets/Panel.prefab"] == before["Assets/Panel.prefab"]
    assert "still declares the class Door" in result["warnings"][0]


@pytest.mark.parametrize(
    ("path", "new_path", "assembly"),
    [
        ("Assets/Scripts", "Assets/Props/Scripts", "Props"),
        ("Assets/Scripts", "Assets/Plugins/Scripts", "Assembly-CSharp-firstpass"),
        ("Assets/Scripts", "Assets/Editor", "Assembly-CSharp-Editor"),
        ("Assets/Props/Props.asmdef", "Assets/Scripts", "Props"),
    ],
)
def test_saved_type_names_follow_a_change_of_assembly(unity, path, new_path, assembly):
    wanted = contents(unity)["Assets/Panel.prefab"].decode().replace("Assembly-CSharp", assembly)
    result, after = moved(unity, (path, new_path))
    assert after["Assets/Panel.prefab"].decode() == wanted.replace(
        f"{assembly}::Game.Bell", "Assembly-CSharp::Game.Bell"
    )
    assert result["rewritten"] == ["Assets/Panel.prefab"]
    assert any("for the editor alone" in each for each in result["warnings"]) == assembly.endswith("Editor")


def test_a_move_names_the_scripts_that_no_longer_see_a_class(unity):
    put(unity, {"Assets/Props/Lid.cs": "class Lid {}", "Assets/Props/Jar.cs": "class Jar { Lid lid; }"})
    put(
        unity,
        {
            "Assets/Props/Cup.cs": 'class Cup { string a = "Lid"; } // Lid',
            "Assets/Scripts/Tap.cs": "class Tap { Lid l; }",
        },
    )
    warnings = moved(unity, ("Assets/Props/Lid.cs", "Assets/Scripts"))[0]["warnings"]
    assert any("no longer sees: Assets/Props/Jar.cs (Lid). " in each for each in warnings)


def test_a_partial_class_follows_once_its_last_part_has_moved(unity):
    put(unity, {f"Assets/Scripts/{name}.cs": "namespace Game { partial class Burn {} }" for name in ("Burn", "More")})
    first, second = (("Assets/Scripts/" + name, "Assets/Props") for name in ("Burn.cs", "More.cs"))
    assert b"asm: Assembly-CSharp}" in moved(unity, first)[1]["Assets/Panel.prefab"]
    assert b"asm: Props}" in moved(unity, first, second)[1]["Assets/Panel.prefab"]


def test_later_calls_of_a_batch_see_the_moved_scripts_and_two_can_swap_places(unity):
    before = contents(unity)
    door, gate, spare = (f"Assets/Scripts/{name}.cs" for name in ("Door", "Gate", "Spare"))
    moves = [(door, spare), (gate, door), (spare, gate), ("Assets/Scripts/Burn.cs", "Assets/Props")]
    calls = [{"name": "move_asset", "arguments": {"path": old, "newPath": new}} for old, new in moves]
    calls.append({"name": "rename_class", "arguments": {"oldName": "Burn", "newName": "Fire"}})
    with opened(unity) as call:
        call("call_tools", calls=calls)
        assert (contents(unity)[door], contents(unity)[gate]) == (before[gate], before[door])
        assert b"{class: Fire/Spark, ns: Game, asm: Props}" in contents(unity)["Assets/Panel.prefab"]
        call("undo")
    assert contents(unity) == before


def test_a_script_that_a_batch_has_moved_is_still_not_deleted_without_force(unity):
    put(unity, {"Assets/Loose.cs": "class Loose {}"})
    before = contents(unity)
    calls = [
        {"name": "move_asset", "arguments": {"path": "Assets/Loose.cs", "newPath": "Assets/Scripts"}},
        {"name": "delete_asset", "arguments": {"path": "Assets/Scripts/Loose.cs"}},
    ]
    with opened(unity) as call, pytest.raises(ToolError, match="force"):
        call("call_tools", calls=calls)
    assert contents(unity) == before


@pytest.mark.parametrize(
    ("files", "path", "new_path", "words"),
    [
        ({"Assets/A.txt": ""}, "Assets/A.txt", "Assets/A.cs", "extension"),
        ({"Assets/A/run": ""}, "Assets/A", "Assets/A.bundle", "would be code"),
        ({"Assets/A/A.dll": "", "Assets/A/A.cs": ""}, "Assets/A", "Assets/B", "plugin"),
        ({"Assets/a.rsp": ""}, "Assets/a.rsp", "Assets/csc.rsp", "other than a C# script"),
        ({"Assets/tool.py": ""}, "Assets/tool.py", "Assets/../McpTools/tool.py", "other than a C# script"),
        ({}, "Assets/Bell.cs", "Assets/StreamingAssets/", "changes what runs"),
        ({"Assets/StreamingAssets/A.cs": ""}, "Assets/StreamingAssets", "Assets/Mods", "changes what runs"),
        ({"Assets/Samples~/A.cs": ""}, "Assets/Samples~/A.cs", "Assets/A.cs", "changes what runs"),
        ({"Assets/Props/B.asmdef": "{}"}, "Assets/Props/B.asmdef", "Assets/Props/C.asmdef", "takes only one"),
        *(
            ({"Assets/A/A.asmdef": f'{{"name": "A", {rule}}}', "Assets/A/A.cs": ""}, "Assets/A/A.cs", "Assets", "begin")
            for rule in ('"includePlatforms": ["iOS"]', '"defineConstraints": ["CHEATS || !UNITY_EDITOR"]')
        ),
        (
            {
                "Assets/A/A.asmdef": '{"name": "A", "versionDefines": [{"name": "Unity", "define": "NEW"}]}',
                "Assets/B.cs": "#if NEW\nclass B {}\n#endif",
            },
            "Assets/B.cs",
            "Assets/A",
            "#if NEW",
        ),
    ],
)
def test_a_move_that_would_make_code_or_change_what_runs_is_refused(unity, files, path, new_path, words):
    put(unity, files)
    assert words in refused(unity, path, new_path)


def test_a_linked_script_is_not_made_into_a_copy(unity):
    (unity / "Assets/Link.cs").symlink_to("Bell.cs")
    assert "link" in refused(unity, "Assets/Link.cs", "Assets/Scripts")


def test_a_script_is_never_copied(unity):
    with opened(unity) as call, pytest.raises(Forbidden, match="never writes code"):
        call("copy_asset", path="Assets/Scripts", newPath="Assets/More")


def test_a_hidden_folder_of_scripts_goes_along_and_stays_hidden(unity):
    put(unity, {"Assets/Scripts/Samples~/A.cs": "class A {}"})
    assert moved(unity, ("Assets/Scripts", "Assets/Code"))[1]["Assets/Code/Samples~/A.cs"] == b"class A {}"


def test_a_folder_of_code_moves_with_its_style_sheets_and_razor_classes(sbox):
    before = contents(sbox)
    result, after = moved(sbox, ("Code/Patrol.cs", "code/Actors/"), ("Code/UI", "Code/Game/Screens"))
    assert after["Code/Actors/Patrol.cs"] == before["Code/Patrol.cs"]
    assert after["Code/Game/Screens/notes.md"] == b"Notes"
    assert after["Code/Game/Screens/Hud.razor.scss"] == b'@import "/theme.scss";'
    assert after["Assets/hud.scene"] == before["Assets/hud.scene"].replace(b"Sandbox.UI", b"Sandbox.Game.Screens")
    assert result["rewritten"] == ["Assets/hud.scene", "Code/Game/Screens/Hud.razor.scss"]


@pytest.mark.parametrize("is_class_first", [False, True])
def test_renaming_a_razor_file_renames_its_class_in_the_data(sbox, is_class_first):
    wanted = contents(sbox)["Assets/hud.scene"].replace(b'Hud"}', b'Bar"}').replace(b"UI.Hud", b"UI.Bar")
    before = contents(sbox)
    with opened(sbox) as call:
        if is_class_first:
            assert "Bar.razor with move_asset" in call("rename_class", oldName="Hud", newName="Bar")["note"]
            assert contents(sbox)["Assets/hud.scene"] == wanted
        call("move_asset", path="Code/UI/Hud.razor", newPath="Code/UI/Bar.razor")
        assert contents(sbox)["Assets/hud.scene"] == wanted
        assert "Code/UI/Bar.razor.scss" in contents(sbox)
        call("undo", steps=2)
    assert contents(sbox) == before


@pytest.mark.parametrize(
    ("path", "new_path"),
    [
        ("Code/Patrol.cs", "Editor/Patrol.cs"),
        ("Editor/Tool.cs", "Code/"),
        ("Code/Patrol.cs", "Assets/Patrol.cs"),
        ("Code/Patrol.cs", "McpTools/Patrol.cs"),
        ("Code/Patrol.cs", "Code/obj/"),
        ("Assets/Unused.cs", "Libraries/a/Code/Unused.cs"),
        ("Code/Secret.Server.cs", "Code/Secret.cs"),
        ("Code/UI/notes.md", "Code/UI/notes.cs"),
        ("Code", "Source"),
    ],
)
def test_sbox_code_stays_in_its_own_folder_and_of_its_own_kind(sbox, path, new_path):
    refused(sbox, path, new_path)
