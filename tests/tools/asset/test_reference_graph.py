"""Every way in which one Unity file uses another, as search, delete, move, undo and unused assets see it."""

import struct

import pytest

from scenewright.errors import NotFound
from tests.projects import UNITY, contents
from tests.tools.asset.samples import png, put

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'1' * 64}\nsize 9\n"
GUID, FOLDER = "0123456789abcdef" * 2, "ab" * 16
IMAGE, INCLUDE = "Assets/Art/old one.png", "Assets/Art/old.hlsl"
EMBEDDED = "ModelImporter:\n  materials:\n    materialImportMode: 2\n    materialLocation: 1\n"


def data(fields):
    return f"{HEADER}--- !u!114 &11400000\nMonoBehaviour:\n  m_Name: Data\n  {fields}\n"


def binary_asset(guid):
    """A serialized file's header, and one external: an empty path, a guid with each byte's digits swapped, a type."""
    swapped = bytes(int(guid[at + 1] + guid[at], 16) for at in range(0, 32, 2))
    return struct.pack(">IIII", 200, 400, 17, 256) + b"2019.4.1f1\0" + b"\1\0\0\0\0" + swapped + b"\3\0\0\0\0"


def fbx(material, texture):
    name = material.encode() + b"\0\1Material"
    strings = (b"S" + struct.pack("<I", len(each)) + each for each in (name, texture.encode()))
    return b"Kaydara FBX Binary  \0" + b"\0RelativeFilename".join(strings)


def script(unity, body):
    return put(unity.root, "Assets/Loader.cs", f"class Loader {{\n  void Load() {{ {body} }}\n}}\n")


def unused(unity, **more):
    return [each["path"] for each in unity.call("asset_search", unused=True, **more)["assets"]]


def used(unity, path):
    return unity.call("find_references", path=path)["used"]


REWRITTEN = [
    (IMAGE, "a.uss", 'a { b: url("project://database/Assets/%s"); }', "Art/old%20one.png", "New/new.png"),
    (IMAGE, "a.uss", f"a {{ b: url('/Assets/%s?guid={GUID}#x'); }}", "Art/old one.png", "New/new.png"),
    (IMAGE, "UI/a.uss", "a { b: url(../%s); }", "art/OLD%20one.png", "New/new.png"),
    (IMAGE, "a.uxml", '<ui:Box style="b: url(&apos;%s&apos;);" />', "Art/old one.png", "New/new.png"),
    (IMAGE, "a.uxml", f'<X icon="project:///Assets/%s?a=1&amp;guid={GUID}" />', "Art/old%20one.png", "New/new.png"),
    ("Assets/Art/old.uss", "a.tss", '@import "%s";', "Art/old.uss", "New/new.uss"),
    ("Assets/Art/old.uxml", "a.uxml", "<ui:Template name='a'\r\n src='%s'/>", "Art/old.uxml", "New/new.uxml"),
    (INCLUDE, "a.shader", '#include "Assets/%s"', "Art/old.hlsl", "New/new.hlsl"),
    (INCLUDE, "Fx/a.compute", '# include_with_pragmas "../%s"', "Art/old.hlsl", "New/new.hlsl"),
    (IMAGE, "a.mtl", "newmtl a\nmap_Kd -s 1 1 1 %s\n", "Art\\old one.png", "New/new.png"),
    ("Assets/Art/old.mtl", "a.obj", "mtllib %s\nv 0 0 0\n", "Art/old.mtl", "New/new.mtl"),
    ("Assets/Art/old.bin", "a.gltf", '{"buffers": [{"uri": "%s"}]}', "Art/old.bin", "New/new.bin"),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("asset", "user", "text", "old", "new"), REWRITTEN)
def test_a_path_in_data_is_a_use_and_follows_a_move(unity, asset, user, text, old, new, encoding):
    put(unity.root, asset, "", GUID)
    user = put(unity.root, f"Assets/{user}", (text % old).encode(encoding), "cd" * 16)
    assert [each["path"] for each in unity.call("find_references", path=asset)["references"]] == [user]
    assert user in unity.refuses("delete_asset", path=asset)
    before = contents(unity.root)
    moved = unity.call("move_asset", path=asset, newPath=f"Assets/{new}")
    assert (moved["rewritten"], moved.get("brokenReferencesIn")) == ([user], None)
    assert (unity.root / user).read_bytes() == (text % new).encode(encoding)
    unity.call("undo")
    assert contents(unity.root) == before


def test_a_moved_file_keeps_its_own_relative_paths_and_a_folder_those_inside_it(unity):
    put(unity.root, IMAGE, png(), GUID)
    put(unity.root, "Assets/Art/a.uss", "a { b: url('old one.png'); c: url('gone.png'); }")
    assert unity.call("move_asset", path="Assets/Art", newPath="Assets/Deep/Art")["rewritten"] == []
    unity.call("move_asset", path="Assets/Deep/Art/a.uss", newPath="Assets/")
    assert (unity.root / "Assets/a.uss").read_text() == "a { b: url('Deep/Art/old%20one.png'); c: url('gone.png'); }"
    (found,) = unity.call("get_asset_dependencies", path="Assets/a.uss")["dependencies"]
    assert found["path"] == "Assets/Deep/Art/old one.png"


def test_a_style_sheets_resource_follows_a_rename_and_is_reported_when_it_leaves_resources(unity):
    put(unity.root, "Assets/Resources/Icons/a.png", png(), GUID)
    sheet = put(unity.root, "Assets/a.uss", 'a { b: resource("Icons/a"); }')
    unity.call("move_asset", path="Assets/Resources/Icons/a.png", newPath="Assets/Resources/b.png")
    assert (unity.root / sheet).read_text() == 'a { b: resource("b"); }'
    assert unity.call("move_asset", path="Assets/Resources/b.png", newPath="Assets/")["brokenReferencesIn"] == [sheet]


@pytest.mark.parametrize(
    ("user", "text"),
    [
        ("a.uss", f'/* url("/{IMAGE}") */ a {{ --note: "{IMAGE}"; }}'),
        (
            "a.uxml",
            f'<!-- <Style src="/{IMAGE}"/> --><Label text="project://database/{IMAGE}" tooltip="url(/{IMAGE})"/>',
        ),
        ("a.shader", f'// #include "{IMAGE}"\n/* #include "{IMAGE}" */'),
        ("a.asset", data(f"m_text: {IMAGE}\n  m_Address: {IMAGE}")),
        ("a.cs", f'class A {{ /* "{IMAGE}" */ }} // "{IMAGE}"'),
        ("a.buildreport", data(f"sourceAssetGUID: {GUID}")),
        ("a.md", f"See {IMAGE}."),
    ],
)
def test_text_that_only_looks_like_a_path_is_no_use_and_is_left_alone(unity, user, text):
    put(unity.root, IMAGE, png(), GUID)
    put(unity.root, f"Assets/{user}", text)
    assert used(unity, IMAGE) == "no"
    moved = unity.call("move_asset", path=IMAGE, newPath="Assets/New/")
    assert (moved["rewritten"], moved["namedInCode"]) == ([], [])


@pytest.mark.parametrize(
    ("asset", "content", "user", "text"),
    [
        (INCLUDE, "", "a.shadergraph", f'{{"m_FunctionSource": "{GUID}"}}'),
        (IMAGE, "", "a.asset", data(f"icons:\n  - {GUID}")),
        (IMAGE, "", "a.json", f'["{GUID.upper()}"]'),
        (IMAGE, "", "a.asset", data(f"m_SerializeEntries:\n  - m_GUID: {FOLDER}")),
        (IMAGE, "", "a.spriteatlas", data(f"packables:\n  - {{fileID: 102900000, guid: {FOLDER}, type: 3}}")),
        (IMAGE, "", "Terrain.asset", binary_asset(GUID)),
        (IMAGE, "", "a.fbx", fbx("Skin", "C:\\work\\old one.png")),
        (IMAGE, "", "a.fbx", 'Material: 1, "Material::Skin", ""\nRelativeFilename: "Art\\old one.png"'),
        (IMAGE, "", "a.dae", "<image><init_from>Art/old%20one.png</init_from></image>"),
        ("Assets/Art/a.asmdef", '{"name": "Game.Core"}', "b.asmdef", '{"references": ["Other", "Game.Core"]}'),
        ("Assets/Art/a.asmdef", '{"name": "Game.Core"}', "b.asmref", f'{{"reference": "GUID:{GUID}"}}'),
        ("Assets/Art/Zip.dll", "", "b.asmdef", '{"precompiledReferences": ["Zip.dll"]}'),
        ("Assets/Art/a.shader", 'Shader "Fx/Base" {}', "b.shader", 'Shader "B" { FallBack "Fx/Base" }'),
        ("Assets/Art/a.shader", 'Shader "Fx/Base" {}', "b.shader", 'Shader "B" { UsePass "Fx/Base/GLOW" }'),
    ],
    ids=range(14),
)
def test_a_use_by_bare_guid_folder_or_name_stops_a_delete(unity, asset, content, user, text):
    put(unity.root, "Assets/Art.meta", f"fileFormatVersion: 2\nguid: {FOLDER}\n")
    put(unity.root, asset, content, GUID)
    assert used(unity, asset) == "no"
    user = put(unity.root, f"Assets/{user}", text, "cd" * 16, EMBEDDED)
    assert [each["path"] for each in unity.call("find_references", path=asset)["references"]] == [user]
    assert f"is used by {user}" in unity.refuses("delete_asset", path=asset)


def test_a_model_uses_the_material_of_its_name_only_where_its_importer_looks_for_one(unity):
    skin = unity.call("create_asset", path="Assets/Materials/Skin", type="Material")["path"]
    put(unity.root, "Assets/Art/a.fbx", fbx("Skin", ""), GUID, EMBEDDED)
    assert used(unity, skin) == "no"
    put(unity.root, "Assets/Art/a.fbx", fbx("Skin", ""), GUID, EMBEDDED.replace("Location: 1", "Location: 0"))
    assert used(unity, skin) == "yes"
    moved = unity.call("move_asset", path=skin, newPath="Assets/Materials/Hide.mat")
    assert moved["brokenReferencesIn"] == ["Assets/Art/a.fbx"]


@pytest.mark.parametrize(
    ("code", "answer"),
    [
        ('Resources.Load("Fx/Red");', "yes"),
        ('Resources.LoadAsync<Texture2D>(@"fx/red");', "yes"),
        ('Resources.LoadAll<Sprite>("Fx");', "yes"),
        ('Resources.LoadAll("");', "yes"),
        ('const string Folder = "Fx"; Resources.LoadAll(Folder);', "yes"),
        ('AssetDatabase.LoadAssetAtPath<Sprite>("Assets/Resources/Fx/Red.png");', "yes"),
        ('File.ReadAllBytes($"{root}/Assets/Resources/Fx/Red.png");', "yes"),
        (f'AssetDatabase.GUIDToAssetPath("{GUID}");', "yes"),
        ('Resources.Load("Fx/" + name);', "unknown"),
        ('Resources.Load<Sprite>($"Fx/{name}");', "unknown"),
        ("Resources.Load(name);", "unknown"),
        ('Resources.Load("Sounds/" + name);', "no"),
        ("Resources.Load<AudioClip>(name);", "no"),
        ('Resources.LoadAll<Material>("Fx");', "no"),
        ('Resources.Load("Fx/Redder"); Debug.Log("Red"); /* Resources.Load("Fx/Red") */', "no"),
    ],
)
def test_code_that_loads_or_may_load_an_asset_is_named_and_stops_a_delete(unity, code, answer):
    image = put(unity.root, "Assets/Resources/Fx/Red.png", png(), GUID)
    script(unity, code)
    assert used(unity, image) == answer
    if answer == "no":
        unity.call("delete_asset", path=image)
    else:
        assert "Assets/Loader.cs:2" in unity.refuses("delete_asset", path=image)


def test_a_move_names_only_the_code_that_it_breaks(unity):
    put(unity.root, "Assets/Resources/Fx/Red.png", png(), GUID)
    script(unity, 'Resources.LoadAll("Fx");\nResources.Load("Fx/Red");')
    moves = [("Resources/Fx", "A/Resources/Fx"), ("A/Resources/Fx/Red.png", "A/Resources/Fx/Tan.png")]
    moved = [unity.call("move_asset", path=old, newPath=new) for old, new in moves]
    assert [[each["line"] for each in result["namedInCode"]] for result in moved] == [[], [3]]


@pytest.mark.parametrize(
    ("path", "content", "settings"),
    [
        ("Assets/StreamingAssets/level.bin", "", ""),
        ("Assets/level.bytes", "", "DefaultImporter:\n  assetBundleName: levels\n"),
        ("Assets/Resources/Kit.asset", data(f"m_Script: {{fileID: 11500000, guid: {FOLDER}, type: 3}}"), ""),
    ],
    ids=["streamed", "bundled", "a package's settings"],
)
def test_what_is_loaded_by_a_name_that_no_file_holds_is_not_judged(unity, path, content, settings):
    script(unity, "Read(Path.Combine(Application.streamingAssetsPath, name));")
    put(unity.root, path, content, GUID, settings)
    assert (used(unity, path), path in unused(unity)) == ("unknown", False)


@pytest.mark.parametrize(
    "fields",
    ["nextScene: Other", "levelName: Other", "scenes:\n  - Menu\n  - Other", f"offline: '{UNITY.other_scene}'"],
)
def test_a_scene_that_a_saved_string_names_is_listed_and_not_rewritten(unity, fields):
    put(unity.root, "Assets/a.asset", data(fields))
    moved = unity.call("move_asset", path=UNITY.other_scene, newPath="Assets/Scenes/Two.unity")
    assert [each["text"] for each in moved["namedInCode"]] == [fields.splitlines()[-1].strip()]
    assert moved["rewritten"] == []


def test_build_lists_follow_a_scene_by_guid_or_by_path(unity):
    guid = unity.call("asset_info", path=UNITY.scene)["guid"]
    settings = unity.root / "ProjectSettings/EditorBuildSettings.asset"
    settings.write_text(settings.read_text().replace(UNITY.scene, "Assets/Stale.unity"))
    scenes = f"m_OverrideGlobalSceneList: 1\n  m_Scenes:\n  - m_enabled: 1\n    m_path: {UNITY.scene}"
    profile = unity.root / put(unity.root, "Assets/Profile.asset", data(scenes), GUID)
    assert unity.call("find_references", path=UNITY.scene)["totalFiles"] == 2
    unity.call("move_asset", path=UNITY.scene, newPath="Assets/One.unity")
    assert f"path: Assets/One.unity\n    guid: {guid}\n" in settings.read_text()
    assert profile.read_text().endswith("m_path: Assets/One.unity\n")


@pytest.fixture(params=["pointer", "utf-16", "cut short", "empty", "zeroed", "link"])
def unread(request, unity, tmp_path):
    """The path of a scene that cannot be read."""
    file = unity.root / UNITY.other_scene
    text = (unity.root / UNITY.scene).read_text()
    if request.param == "link":
        file.rename(tmp_path / "away.unity")
        try:
            file.symlink_to(tmp_path / "away.unity")
        except OSError:
            pytest.skip("This user may not make links.")
    else:
        cut = text[: text.index("m_GameObject") + 5]
        forms = {"pointer": POINTER, "cut short": cut, "empty": "", "zeroed": "\0" * 99}
        file.write_bytes(forms[request.param].encode() if request.param in forms else text.encode("utf-16"))
    return UNITY.other_scene


def test_an_unread_file_is_named_in_every_answer_and_stops_what_destroys(unity, unread):
    found = unity.call("find_references", path=UNITY.material)
    assert (found["total"], found["used"], [each["path"] for each in found["notJudged"]]) == (0, "unknown", [unread])
    search = unity.call("asset_search", unused=True, type="Material")
    assert (search["total"], search["undecided"], search["notJudged"]) == (0, 1, found["notJudged"])
    refusal = unity.refuses("delete_asset", path=UNITY.material)
    assert unread in refusal
    assert "code" in refusal.partition("Force also")[2]
    assert unread in unity.refuses("delete_game_object", target="Bulb", scene=UNITY.prefab)
    assert unity.call("move_asset", path=UNITY.material, newPath="Assets/B.mat")["notJudged"] == found["notJudged"]
    unity.call("undo")
    assert unity.call("delete_asset", path=UNITY.material, force=True)["notJudged"] == found["notJudged"]
    unity.call("undo")
    assert unread in unity.refuses("redo")
    assert unity.call("redo", force=True)["redone"]


def test_a_pointer_casts_doubt_only_on_what_its_kind_can_use(unity):
    put(unity.root, IMAGE, png(), GUID)
    for number, name in enumerate(("a.png", "a.pdf", "a.wav")):
        put(unity.root, f"Assets/{name}", POINTER, f"{number}e" * 16)
    assert used(unity, IMAGE) == "no"
    put(unity.root, "Assets/a.fbx", POINTER, FOLDER, EMBEDDED)
    assert [used(unity, each) for each in (IMAGE, UNITY.material, UNITY.other_scene)] == ["unknown", "no", "no"]


def test_an_unread_file_does_not_stop_its_own_delete(unity):
    put(unity.root, UNITY.other_scene, POINTER)
    assert UNITY.other_scene in unity.call("delete_asset", path=UNITY.other_scene)["files"]


def test_undo_does_not_delete_an_asset_that_a_later_step_uses(project):
    made = project.call("create_asset", path="Assets/new", type="Material")
    project.set("paint", made["path"])
    assert project.paths.scene in project.refuses("undo", step=made["step"])
    project.call("undo", steps=2)
    project.call("redo", steps=2)
    project.call("undo", step=made["step"], force=True)
    assert not (project.root / made["path"]).exists()


def test_undo_does_not_move_an_asset_away_from_a_path_that_was_saved_since(unity):
    put(unity.root, IMAGE, png(), GUID)
    unity.call("move_asset", path=IMAGE, newPath="Assets/b.png")
    put(unity.root, "Assets/a.uss", "a { b: url(b.png); }")
    assert "Assets/a.uss" in unity.refuses("undo")


def test_undo_does_not_delete_a_prefabs_object_that_a_scene_attaches_to(unity):
    made = unity.call("create_game_object", name="Hook", scene=UNITY.prefab)
    unity.call("create_game_object", name="Coat", parent="Hook")
    assert UNITY.scene in unity.refuses("undo", step=made["step"])
    assert len(unity.call("undo", steps=2)["undone"]) == 2


def test_unused_assets_are_those_that_the_build_cannot_reach_with_sizes_by_folder(unity):
    put(unity.root, IMAGE, "x" * 50_000, GUID)
    put(unity.root, "Assets/Art/a.uss", "@import 'b.uss';", FOLDER)
    put(unity.root, "Assets/Art/b.uss", "@import 'a.uss'; a { b: url('old one.png'); }")
    result = unity.call("asset_search", unused=True, folder="Assets/Art")
    assert [(each["path"], each["usedOnlyByUnused"]) for each in result["assets"]] == [
        ("Assets/Art/a.uss", ["Assets/Art/b.uss"]),
        ("Assets/Art/b.uss", ["Assets/Art/a.uss"]),
        (IMAGE, ["Assets/Art/b.uss"]),
    ]
    size = sum(each.stat().st_size for each in (unity.root / "Assets/Art").iterdir() if each.suffix != ".meta")
    assert (result["folders"], result["totalSize"]) == ([{"path": "Assets/Art", "count": 3, "size": size}], size)
    put(unity.root, "Assets/Resources/Theme.asset", data(f"sheet: {{fileID: 1, guid: {FOLDER}, type: 3}}"))
    assert unused(unity, folder="Assets/Art") == []


def test_with_no_scene_in_the_build_whatever_a_file_refers_to_counts_as_used(unity):
    (unity.root / "ProjectSettings/EditorBuildSettings.asset").unlink()
    put(unity.root, IMAGE, png(), GUID)
    put(unity.root, "Assets/a.uss", f"a {{ b: url('/{IMAGE}'); }}")
    assert unused(unity) == [UNITY.material, "Assets/a.uss"]
    assert unity.call("asset_search", unused=True)["rule"].startswith("The build's list has no scene")
    (unity.root / "ProjectSettings/EditorBuildSettings.asset").write_bytes(bytes(40))
    assert unity.call("asset_search", unused=True)["rule"].startswith("The build's list cannot be read")


@pytest.mark.parametrize("user", ["Assets/Art/Editor/a.asset", "Assets/Art/a.preset", "Assets/Art/Palette.prefab"])
def test_what_only_the_editor_needs_is_listed_apart(unity, user):
    put(unity.root, IMAGE, png(), GUID)
    name = "m_Name: Palette Settings\n  " if user.endswith(".prefab") else ""
    put(unity.root, user, data(f"{name}icon: {{fileID: 2800000, guid: {GUID}, type: 3}}"), FOLDER)
    result = unity.call("asset_search", unused=True, folder="Assets/Art")
    assert (result["assets"], sorted(result["editorOnly"]["largest"])) == ([], sorted([IMAGE, user]))


def test_a_misspelt_folder_is_answered_with_folders(unity):
    put(unity.root, "Assets/Crates/Crate.prefab", data("a: 1"), GUID)
    with pytest.raises(NotFound, match=r"Closest: Assets/Crates(, [\w/]+)*\.( |$)"):
        unity.call("move_asset", path="Assets/Cratez", newPath="Assets/Boxes")
