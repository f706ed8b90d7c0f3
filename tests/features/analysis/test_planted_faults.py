"""A fault planted in a copy of a sample or a real project is found, where it is, and nothing else new is."""

import json
import re
from contextlib import ExitStack, contextmanager
from functools import cache

import pytest

from tests.corpus import SBOX_PROJECTS, SBOX_SAMPLES, UNITY_PROJECTS, UNITY_SAMPLES, copy_of
from tests.projects import opened

NO_GUID = "0123456789abcdef" * 2
NO_UUID = "01234567-89ab-cdef-0123-456789abcdef"
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{NO_GUID * 2}\nsize 12345\n"
SCENE, BUOY = "Assets/Scenes/Harbour.unity", "Assets/Prefabs/Buoy.prefab"


class Copy:
    def __init__(self, root, call):
        self.root, self._call = root, call
        self._originals = {}
        self.untouched = self.problems()
        self.known = {each["fingerprint"] for each in self.untouched}

    def problems(self):
        return self._call("validate_project", limit=10_000)["problems"]

    def text(self, path):
        return (self.root / path).read_bytes().decode()

    def write(self, path, text):
        """None deletes it."""
        file = self.root / path
        self._originals.setdefault(file, file.read_bytes() if file.exists() else None)
        file.unlink() if text is None else file.write_bytes(text.encode())

    def replace(self, path, pattern, new):
        """Replaces the first group of the first match, and returns its line."""
        text = self.text(path)
        start, end = re.search(pattern, text).span(1)
        self.write(path, text[:start] + new + text[end:])
        return text.count("\n", 0, start) + 1

    def new(self):
        found = [each for each in self.problems() if each["fingerprint"] not in self.known]
        assert all(each["message"] and each["fix"] for each in found)
        return found

    def new_places(self):
        return [(each["kind"], each["severity"], each["path"], each["line"]) for each in self.new()]

    def restore(self):
        for file, content in self._originals.items():
            file.unlink(missing_ok=True) if content is None else file.write_bytes(content)
        self._originals.clear()


@contextmanager
def copied(name, folder):
    root = copy_of(name, folder)
    with opened(root, allow_edits=False) as call:
        yield Copy(root, call)


@pytest.fixture(scope="module")
def shared_copies(tmp_path_factory):
    with ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(copied(name, tmp_path_factory.mktemp("copy"))))


@pytest.fixture
def copies(shared_copies):
    """A project's copy by name, which is restored after the test."""
    with ExitStack() as stack:

        def get(name):
            stack.callback(shared_copies(name).restore)
            return shared_copies(name)

        yield get


@pytest.fixture
def harbour(copies):
    return copies("harbour-2019")


@pytest.fixture
def mill(copies):
    return copies("mill")


@pytest.mark.parametrize(
    ("kind", "severity", "path", "pattern", "new"),
    [
        ("missing-script", "error", BUOY, r"m_Script: \{fileID: 11500000, guid: (\w+)", NO_GUID),
        ("missing-script", "error", BUOY, r"m_Script: (\{[^}]*\})", "{fileID: 0}"),
        ("missing-reference", "error", SCENE, r"m_Materials:\s+- \{fileID: 2100000, guid: (\w+)", NO_GUID),
        ("missing-reference", "error", SCENE, r"m_Materials:\s+- \{fileID: (2100000),", "2100002"),
        ("missing-reference", "error", SCENE, r"m_ProbeAnchor: \{fileID: (0)\}", "77"),
        ("missing-reference", "error", SCENE, r"objectReference: \{fileID: ([1-9]\d+)\}", "77"),
        ("missing-prefab", "error", SCENE, r"m_SourcePrefab: \{fileID: 100100000, guid: (\w+)", NO_GUID),
        ("broken-hierarchy", "error", SCENE, r"m_Father: \{fileID: (0)\}", "77"),
        ("broken-hierarchy", "error", SCENE, r"m_TransformParent: \{fileID: (0)\}", "77"),
        ("dead-override", "warning", SCENE, r"- target: \{fileID: (\d+)", "77"),
        ("merge-conflict", "error", BUOY, r"(  m_Layer: \d+)", "<<<<<<< HEAD\n  m_Layer: 1\n=======\n>>>>>>> theirs"),
        ("merge-conflict", "error", f"{BUOY}.meta", r"(  userData: )", "<<<<<<< HEAD\n=======\n>>>>>>> theirs"),
        ("unreadable-file", "error", BUOY, r"\n(--- !u!4 &)", "--- what &"),
    ],
)
def test_a_changed_line_of_a_unity_file_is_found(harbour, kind, severity, path, pattern, new):
    line = harbour.replace(path, pattern, new)
    assert harbour.new_places() == [(kind, severity, path, line)]


def test_a_problem_names_its_object_and_property(harbour):
    harbour.replace(BUOY, r"m_Mesh: (\{[^}]*\})", f"{{fileID: 4300000, guid: {NO_GUID}, type: 3}}")
    (problem,) = harbour.new()
    assert problem["object"].startswith("/Buoy/")
    assert "m_Mesh of the MeshFilter" in problem["message"]


def test_a_document_that_a_merge_doubled_is_a_duplicate_id(harbour):
    text = harbour.text(BUOY)
    harbour.write(BUOY, text + re.search(r"(--- !u!4 .*?\n)(?=--- )", text, re.S)[1])
    assert harbour.new_places() == [("duplicate-id", "error", BUOY, text.count("\n") + 1)]


def test_a_file_copied_with_its_meta_is_a_duplicate_guid(harbour):
    twin = "Assets/Prefabs/Twin.prefab"
    for suffix in ("", ".meta"):
        harbour.write(twin + suffix, harbour.text(BUOY + suffix))
    assert harbour.new_places() == [("duplicate-guid", "error", f"{path}.meta", 2) for path in (BUOY, twin)]


def test_a_file_and_a_meta_that_lack_each_other_are_found(harbour):
    harbour.write("Assets/Notes.txt", "notes")
    harbour.write("Assets/Gone.png.meta", f"fileFormatVersion: 2\nguid: {NO_GUID}\n")
    assert harbour.new_places() == [
        ("missing-meta", "error", "Assets/Notes.txt", 1),
        ("orphan-meta", "warning", "Assets/Gone.png.meta", 1),
    ]


@pytest.mark.parametrize(
    ("name", "pattern"), [("harbour-2019", "Buoy.prefab"), ("harbour-2019", "*.mat"), ("portals", "*.fbx")]
)
def test_an_lfs_pointer_is_one_problem_however_many_files_use_it(copies, name, pattern):
    copy = copies(name)
    path = min(copy.root.rglob(pattern)).relative_to(copy.root).as_posix()
    copy.write(path, POINTER)
    assert copy.new_places() == [("lfs-pointer", "error", path, 1)]


def test_a_build_scene_that_is_gone_is_found(harbour):
    settings = "ProjectSettings/EditorBuildSettings.asset"
    entry = f"\n  - enabled: 1\n    path: Assets/Gone.unity\n    guid: {NO_GUID}"
    line = harbour.replace(settings, r"m_Scenes:( \[\]|)", entry)
    assert harbour.new_places() == [("missing-build-scene", "error", settings, line + 2)]


def test_a_clip_whose_object_is_gone_is_found_where_it_is_played(copies):
    buildings = "Assets/AnyRPG/Core/Content/Models/Construction/MedievalBuildings"
    copy = copies("anyrpg")
    copy.replace(f"{buildings}/FBX/lever_bone_close.anim", r"\n    path: (\w[^\r\n]*)", "lever_bone/Gone")
    (problem,) = copy.new()
    assert (problem["kind"], problem["path"]) == ("dead-animation-path", f"{buildings}/Prefab/lever_bone.prefab")
    assert "lever_bone_close.anim animates 'lever_bone/Gone'" in problem["message"]


def test_a_script_that_may_be_in_an_absent_package_is_no_problem(copies):
    scene = "Assets/CrashKonijn/GOAP/Demos/Simple/Scenes/SimpleDemoScene.unity"
    copy = copies("goap-demo")
    copy.replace(scene, r"11500000, guid: (\w+)", NO_GUID)
    assert copy.new() == []


def test_lines_that_move_make_no_new_problem(harbour):
    assert any(each["path"] == SCENE for each in harbour.problems())
    harbour.replace(SCENE, r"(m_ObjectHideFlags: 0)", "m_ObjectHideFlags: 0\n  m_Added: 1")
    harbour.write(SCENE, harbour.text(SCENE).replace("\r\n", "\n").replace("\n", "\r\n"))
    assert harbour.new() == []


CART, WAGON = "Assets/Prefabs/Cart.prefab", "Assets/Prefabs/Wagon.prefab"
DEAD_LINK = json.dumps({"_type": "gameobject", "go": NO_UUID})


@pytest.mark.parametrize(
    ("kind", "severity", "path", "pattern", "new"),
    [
        ("missing-reference", "error", CART, r'"OnComponentStart": (null)', DEAD_LINK),
        ("missing-reference", "error", CART, r'"Model": "([^"]+)"', "models/gone.vmdl"),
        ("missing-prefab", "error", WAGON, r'"__Prefab": "([^"]+)"', "prefabs/gone.prefab"),
        ("dead-override", "warning", WAGON, r'"Target": \{\s+"Type": "\w+",\s+"IdValue": "([^"]+)"', NO_UUID),
        ("missing-build-scene", "error", "mill.sbproj", r'"StartupScene": "([^"]+)"', "scenes/gone.scene"),
        ("merge-conflict", "error", CART, r'( +"Flags": 0,)', "<<<<<<< HEAD\n=======\n>>>>>>> theirs"),
        ("lfs-pointer", "error", CART, r"(?s)(.*)", POINTER),
        ("unreadable-file", "error", CART, r'"Flags": (0)', "oops"),
    ],
)
def test_a_changed_line_of_an_sbox_file_is_found(mill, kind, severity, path, pattern, new):
    line = mill.replace(path, pattern, new)
    assert mill.new_places() == [(kind, severity, path, line)]


@pytest.mark.parametrize(
    ("kind", "path", "pattern"),
    [("missing-reference", CART, r'"Model": "models/([^"]+)"'), ("missing-prefab", WAGON, r'"prefabs/([^"]+)"')],
)
def test_what_a_cloud_package_of_the_file_may_hold_is_only_a_warning(mill, kind, path, pattern):
    mill.replace(path, r'"__references": (\[\])', '["some.package#1"]')
    line = mill.replace(path, pattern, "gone.prefab" if path == WAGON else "gone.vmdl")
    assert mill.new_places() == [(kind, "warning", path, line)]


def test_an_unknown_class_is_only_a_warning_in_an_sbox_project_with_no_code(mill):
    for name in ("Hitch", "Ledger"):
        mill.write(f"Code/{name}.cs", None)
    assert {(kind, severity) for kind, severity, *_ in mill.new_places()} == {("missing-script", "warning")}


def test_an_sbox_class_that_is_gone_and_a_child_that_is_no_object_are_found(mill):
    line = mill.replace(CART, r'"(Sandbox.Rigidbody)"', "Game.Gone")
    assert mill.new_places() == [("missing-script", "error", CART, line + 1)]  # That of its guid.
    mill.restore()
    line = mill.replace(CART, r'"Children": (\[\])', "[7]")
    assert mill.new_places() == [("broken-hierarchy", "error", CART, line)]


def test_an_sbox_guid_that_is_saved_twice_is_a_duplicate_id(mill):
    first = re.search(r'"__guid": "([^"]+)"', mill.text(CART))[1]
    line = mill.replace(CART, r'"Sandbox.Rigidbody",\s+"__guid": "([^"]+)"', first)
    assert mill.new_places() == [("duplicate-id", "error", CART, line)]


@pytest.mark.parametrize("name", [*UNITY_SAMPLES, *SBOX_SAMPLES, *UNITY_PROJECTS, *SBOX_PROJECTS])
def test_what_is_said_of_an_untouched_project_is_true_of_its_files(name, copies):
    problems, root = copies(name).untouched, copies(name).root
    # The engines wrote these files. All that is wrong with them is that other files were left out, or edited since.
    harmless = {"orphan-meta", "dead-override", "dead-animation-path"}
    assert all(each["kind"] in harmless or each["kind"].startswith("missing-") for each in problems)
    guids = {guid for meta in root.rglob("*.meta") for guid in re.findall(r"(?m)^guid: (\w+)", meta.read_text("utf-8"))}
    names = {path.as_posix().lower() for path in root.rglob("*")}
    lines = {path: (root / path).read_bytes().split(b"\n") for path in {p["path"] for p in problems if p["line"] > 1}}
    for problem in problems:
        file, message = root / problem["path"], problem["message"]
        if problem["kind"] == "orphan-meta":
            assert not file.with_suffix("").exists()
        elif problem["kind"] == "missing-meta":
            assert not file.with_name(f"{file.name}.meta").exists()
        elif found := re.search(r"the guid (\w{32})", message):
            assert found[1] not in guids
            assert found[1].encode() in b"".join(lines[problem["path"]][problem["line"] - 1 : problem["line"] + 1])
        elif found := re.search(r"([^:]+) is not in the project", message):
            assert f"{root.as_posix()}/assets/{found[1].strip()}".lower() not in names
        elif found := re.search(r"of &(\d+), which is not in (.*?)(?:, as far .*)?\.$", message):
            assert f"&{found[1]}\n" not in (root / found[2]).read_text("utf-8")


def test_a_child_that_is_not_in_the_file_is_found(harbour):
    key_line = harbour.replace(BUOY, r"m_Children:( \[\])", "\n  - {fileID: 77}")
    assert harbour.new_places() == [("broken-hierarchy", "error", BUOY, key_line + 1)]
