import os

import pytest

from scenewright.errors import Conflict, Forbidden, InvalidArgument, NotFound
from scenewright.store.files import Layout
from scenewright.store.project_store import Store
from tests.store.projects import LAYOUT, STATE, Lines, open_store, put, tree, undo, write

A = "Assets/a.txt"


def test_a_path_is_taken_however_a_user_spells_it(store, root):
    spellings = ["Assets\\a.txt", "./Assets//a.txt", "Assets/Art/../a.txt", f"../{root.name}/{A}"]
    for spelling in (*spellings, str(root / A)):
        assert store.normalize(spelling) == A
    assert store.normalize(".") == store.normalize(str(root)) == ""


def test_a_path_through_a_link_to_the_project_is_the_projects(store, root, tmp_path):
    (tmp_path / "alias").symlink_to(root)
    assert store.normalize(str(tmp_path / "alias" / A)) == A


@pytest.mark.parametrize(
    "path",
    ["../private/x.txt", "Assets/../../private/x.txt", "..\\private\\x.txt", "Assets/out/x.txt", "Assets/x", None],
)
def test_nothing_outside_the_project_is_read_or_written(store, root, tmp_path, path):
    put(tmp_path, {"private/x.txt": b"private"})
    (root / "Assets/out").symlink_to(tmp_path / "private")
    (root / "Assets/x").symlink_to(tmp_path / "private/x.txt")
    path = path or str(tmp_path / "private/x.txt")
    with store.transaction(tool="t"):
        assert store.stamp(path) is None
        assert list(store.walk("", lambda name: False)) == ["Assets/Art/c.png", A, "Assets/b.txt"]
        for attempt in (store.normalize, store.delete, store.make_folder, lambda path: store.write(path, b"")):
            with pytest.raises(Forbidden, match="outside the project"):
                attempt(path)
        with pytest.raises((Forbidden, NotFound)):
            store.read(path)
    assert tree(tmp_path, "private") == {"private/x.txt": b"private"}


def test_a_package_that_the_manifest_names_is_read_but_not_written(root, tmp_path):
    put(tmp_path, {"package/p.txt": b"p"})
    store = Store(root, Layout(STATE, lambda path: True, "anywhere", lambda: [tmp_path / "package"]))
    path = store.normalize(str(tmp_path / "package/p.txt"))
    assert (path, store.read(path)) == ("../package/p.txt", b"p")
    assert list(store.walk("../package", lambda name: False)) == [path]
    for refused in (path, ".git/config", f"{STATE}/history.sqlite"):
        with pytest.raises(Forbidden):
            write(store, {refused: b""})


@pytest.mark.parametrize(
    "path",
    ["Assets/A.cs", "Assets/A.CS", "Assets/A.cs.", "Assets/P/n.dll", "Assets/csc.rsp", "Assets/M.bundle/x", "x.txt"],
)
def test_code_plugins_and_other_places_are_refused(store, path):
    with pytest.raises(Forbidden):
        write(store, {path: b""})


def test_a_scripts_meta_and_a_package_named_like_code_are_not_code(store, root):
    put(root, {"Assets/com.studio.plugin/package.json": b"{}"})
    assert write(store, {"Assets/A.cs.meta": b"", "Assets/com.studio.plugin/x.mat": b""}).step == 1


@pytest.mark.parametrize(
    "name",
    ["a:b", "what?", "NUL", "com1.mat", "dot.", "space ", "tab\t", "a|b/c", "я" * 128, "nul\0", "d/" * 5000, "\ud800"],
)
def test_a_name_that_windows_forbids_is_refused(store, name):
    with pytest.raises(InvalidArgument):
        write(store, {f"Assets/{name}": b""})


@pytest.mark.parametrize("paths", [["A.TXT"], ["art/new.png"], ["Ж.txt", "ж.txt"], ["\u00e9", "e\u0301"]])
def test_a_name_that_differs_only_in_case_is_refused_or_means_the_file_that_is_there(store, root, paths):
    files = {f"Assets/{path}": b"" for path in paths}
    if len(paths) == 1 and (root / "ASSETS").exists():
        assert write(store, files).files in ([A], ["Assets/Art/new.png"])
        return
    with pytest.raises(InvalidArgument, match="only in case"):
        write(store, files)


@pytest.mark.parametrize("path", ["Assets/Art", "Assets/a.txt/below.txt"])
def test_a_file_and_a_folder_cannot_share_a_path(store, path):
    with pytest.raises(InvalidArgument, match="Choose another"):
        write(store, {path: b""})


def test_the_longest_name_can_be_written(store, root):
    write(store, {f"Assets/{'n' * 255}": b"x"})
    assert (root / "Assets" / ("n" * 255)).read_bytes() == b"x"


def test_a_link_is_written_at_its_target(store, root):
    (root / "Assets/link.txt").symlink_to(root / A)
    with store.transaction(tool="t"):
        store.edit("Assets/link.txt", Lines).lines.pop()
    assert (root / "Assets/link.txt").is_symlink()
    assert (root / A).read_bytes() == b"one\n"
    undo(store)
    assert (root / A).read_bytes() == b"one\ntwo\n"
    with pytest.raises(Conflict, match="are one file"):
        write(store, {A: b"1", "Assets/link.txt": b"2"})


@pytest.mark.parametrize("target", ["Assets/Car.cs", "McpTools/notes.txt"])
def test_a_link_does_not_open_a_way_to_code(store, root, target):
    put(root, {target: b"code"})
    (root / "Assets/link.txt").symlink_to(root / target)
    with pytest.raises(Forbidden):
        write(store, {"Assets/link.txt": b""})


def test_a_walk_survives_loops_and_skips_what_is_no_plain_file(root, tmp_path):
    (root / "Assets/Art/up").symlink_to(root / "Assets")
    (root / "Assets/self").symlink_to(root / "Assets/self")
    os.mkfifo(root / "Assets/pipe")
    (tmp_path / "alias").symlink_to(root)
    store = open_store(tmp_path / "alias")
    assert list(store.walk("Assets", lambda name: False)) == ["Assets/Art/c.png", A, "Assets/b.txt"]
    with pytest.raises(NotFound):
        store.read("Assets/pipe")


def test_history_is_not_kept_behind_a_link(root, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (root / "Library").mkdir()
    (root / STATE).symlink_to(tmp_path / "elsewhere")
    with pytest.raises(Forbidden, match="is a link"):
        write(Store(root, LAYOUT), {A: b""})
    assert tree(tmp_path, "elsewhere") == {}


def test_a_file_system_that_ignores_case_keeps_its_own_spelling(store, root, monkeypatch):
    spellings = {str(path).lower(): path for path in root.rglob("*")}
    lstat = os.lstat
    monkeypatch.setattr(os, "lstat", lambda path: lstat(spellings.get(str(path).lower(), path)))
    assert store.normalize("assets/ART/C.png") == "Assets/Art/c.png"
    assert store.normalize("assets/art/New.png") == "Assets/Art/New.png"
