"""`scenewright merge`, its installation, and the two tools, through real git."""

import re
import subprocess

import pytest

from scenewright import InvalidArgument, NotFound
from scenewright.cli.git_drivers import install_drivers
from scenewright.scene.abilities.merging import Three
from tests.clients import COMMAND
from tests.features.merging import checker
from tests.features.merging.branches import create, delete, patrol, rename
from tests.projects import SBOX, UNITY

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"a" * 64 + b"\nsize 9\n"
MARKED_SPEED = b"<<<<<<< ours\n  speed: 3\n=======\n  speed: 2.5\n>>>>>>> theirs\n"


def run(folder, *arguments):
    return subprocess.run([*COMMAND, "merge", *arguments], cwd=folder, capture_output=True, text=True)


def stop_at_conflict(branches):
    ours = [patrol("speed", 3), delete("Secret"), rename("Door", "Gate")]
    theirs = [patrol("speed", 4), rename("Coin", "Gem"), rename("Camera", "Eye")]
    branches.commit_branches(branches.versions(ours, theirs))
    return branches.git_merge()


def test_the_driver_prints_its_conflicts_and_the_tools_settle_them_in_one_step(branches):
    wanted = branches.edited(
        [patrol("speed", 9), rename("Coin", "Gem"), rename("Door", "Gate"), rename("Camera", "Eye")]
    )
    branches.git("init", "-q", "-b", "base")
    assert run(branches.root / "Assets", "--install").returncode == 0
    printed = stop_at_conflict(branches)
    assert "/Level/Secret: Ours deleted it, theirs changed" in printed and "theirs: 4" in printed
    marked, call, path = branches.file.read_bytes(), branches.call, branches.path
    found = {each["kind"]: each for each in call("get_conflicts")["conflicts"]}
    speed = found["property"]
    assert [speed[key] for key in ("object", "component", "base", "ours", "theirs")] == ["/Player", "Patrol", 2.5, 3, 4]
    assert "ours" not in found["deleted"]
    choices = [{"id": speed["id"], "value": 9}, {"object": "/Level", "take": "theirs"}]
    with pytest.raises(InvalidArgument, match=f"no choice yet: {found['deleted']['id']}"):
        call("resolve_conflicts", path=path, choices=choices[:1])
    with pytest.raises(NotFound, match="no conflict"):
        call("resolve_conflicts", path=path, choices=[{"id": "nothing", "take": "ours"}], take="ours")
    assert branches.file.read_bytes() == marked
    assert call("resolve_conflicts", path=path, choices=choices)["resolved"] == 2
    assert branches.file.read_bytes() == wanted
    assert call("get_conflicts")["conflicts"] == []
    call("undo")
    assert branches.file.read_bytes() == marked


def test_what_stopped_only_gits_line_merge_is_merged_with_no_choices(branches):
    versions = branches.versions([create("Tree")], [create("Rock")])
    branches.commit_branches(versions)
    assert "CONFLICT" in branches.git_merge()
    assert branches.call("get_conflicts")["files"] == [{"path": branches.path, "conflicts": 0, "hasMarkers": True}]
    branches.call("resolve_conflicts", path=branches.path)
    assert checker.losses(*versions, branches.file.read_bytes()) == []


def test_committed_markers_are_resolved_without_the_index(branches):
    wanted = branches.edited([patrol("speed", 4), rename("Door", "Gate")])
    branches.commit_branches(branches.versions([patrol("speed", 3), rename("Door", "Gate")], [patrol("speed", 4)]))
    branches.git_merge()
    branches.git("commit", "-qam", "With markers")
    [conflict] = branches.call("get_conflicts")["conflicts"]
    assert (conflict["base"], conflict["ours"], conflict["theirs"]) == (2.5, 3, 4)
    branches.call("resolve_conflicts", path=branches.path, take="theirs")
    assert branches.file.read_bytes() == wanted


def test_markers_whose_merge_is_not_known_never_give_a_broken_file(unity):
    whole = unity.file.read_bytes()
    coin = re.search(rb"--- !u!1 &700\n.*?(?=--- !u!1 )", whole, re.S)[0]
    unity.file.write_bytes(marked := whole.replace(coin, b"").replace(b"  speed: 2.5\n", MARKED_SPEED))
    with pytest.raises(InvalidArgument, match="do not tell enough"):
        unity.call("resolve_conflicts", path=unity.path, take="theirs")
    assert unity.file.read_bytes() == marked
    unity.file.write_bytes(whole.replace(b"  speed: 2.5\n", MARKED_SPEED))
    unity.call("resolve_conflicts", path=unity.path, take="theirs")
    assert unity.file.read_bytes() == whole


def test_a_settled_prefab_is_said_to_be_so_and_can_be_undone_to_choose_again(branches):
    branches.path = branches.pick(UNITY, SBOX).prefab
    branches.file = branches.root / branches.path
    branches.call("open_scene", path=branches.path)
    branches.commit_branches(branches.versions([rename("Bulb", "Globe")], [rename("Bulb", "Tube")]))
    branches.git_merge()
    marked = branches.file.read_bytes()
    branches.call("resolve_conflicts", path=branches.path, take="theirs")
    after = branches.call("get_conflicts")
    assert after["total"] == 0 and "git add" in after["files"][0]["next"]
    branches.call("undo")
    assert branches.file.read_bytes() == marked


def test_an_edit_made_after_the_merge_stopped_is_not_dropped_unasked_and_crlf_stays(unity):
    stop_at_conflict(unity)
    unity.file.write_bytes(unity.file.read_bytes().replace(b"Gate", b"Portal").replace(b"\n", b"\r\n"))
    with pytest.raises(InvalidArgument, match="edited since"):
        unity.call("resolve_conflicts", path=unity.path, take="ours")
    unity.call("resolve_conflicts", path=unity.path, take="ours", force=True)
    content = unity.file.read_bytes()
    assert b"m_Name: Gate\r\n" in content and content.count(b"\n") == content.count(b"\r\n")


def test_a_file_that_one_side_deleted_is_one_conflict(unity):
    versions = unity.versions([patrol("speed", 3)], [])
    unity.commit_branches(versions)
    for arguments in (["checkout", "theirs"], ["rm", unity.path], ["commit", "-m", "Gone"], ["checkout", "ours"]):
        unity.git(*arguments)
    unity.git_merge()
    assert [each["kind"] for each in unity.call("get_conflicts")["conflicts"]] == ["file"]
    unity.call("resolve_conflicts", path=unity.path, take="theirs")
    assert not unity.file.exists()
    unity.call("resolve_conflicts", path=unity.path, take="ours")
    assert unity.file.read_bytes() == versions.ours


def test_a_change_that_is_taken_back_after_a_criss_cross_merge_stays_taken_back(branches):
    branches.git("init", "-q", "-b", "base")
    list(install_drivers(branches.root))
    wanted = branches.edited([patrol("label", "day"), rename("Door", "Gate")])
    branches.commit_branches(branches.versions([patrol("speed", 3)], [patrol("label", "day")]))
    first = branches.git("rev-parse", "ours").strip()
    for branch, other, edit in (("ours", "theirs", patrol("speed", 2.5)), ("theirs", first, rename("Door", "Gate"))):
        branches.git("checkout", "-q", branch)
        assert branches.git_merge(other) is None
        branches.file.write_bytes(branches.edited([edit]))
        branches.git("commit", "-qam", "After the merge")
    assert branches.git_merge("ours") is None
    assert branches.file.read_bytes() == wanted


def test_a_secret_is_masked_in_what_the_driver_prints_and_in_the_list(unity):
    unity.path = "ProjectSettings/EditorSettings.asset"
    unity.file = unity.root / unity.path
    base = unity.file.read_bytes()
    unity.git("init", "-q", "-b", "base")
    list(install_drivers(unity.root))
    unity.commit_branches(Three(*(base + b"  ps4Passcode: FAKE%d\n" % at for at in range(3))))
    shown = unity.git_merge() + str(unity.call("get_conflicts"))
    assert shown.count("ps4Passcode") >= 2 and "FAKE" not in shown


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda _: b"\0\0\0\x16binary", "binary|not valid JSON"),
        (lambda _: POINTER, "LFS pointer"),
        (
            lambda it: it.replace(b"\n", b"\n<<<<<<< HEAD\n=======\n>>>>>>> other\n", 1),
            "already holds conflict markers",
        ),
        (lambda it: it[: len(it) // 2], "cut short|not valid JSON"),
        (lambda _: b"", "is empty|not valid JSON"),
    ],
)
def test_a_side_that_cannot_be_read_is_a_conflict_that_leaves_ours_alone(branches, damage, cause):
    base, ours, theirs = branches.versions([], [patrol("speed", 4)])
    for versions in (Three(base, ours, damage(theirs)), Three(base, damage(ours), theirs)):
        merge = branches.merge(versions)
        assert re.search(cause, merge.conflicts[0].message)
        assert merge.content() == versions.ours
    assert branches.merge(Three(damage(base), ours, theirs)).conflicts


def test_the_command_exits_with_1_for_a_pointer_and_with_2_for_wrong_arguments(unity, tmp_path):
    for name, content in {"base": unity.file.read_bytes(), "ours": unity.file.read_bytes(), "theirs": POINTER}.items():
        (tmp_path / name).write_bytes(content)
    done = run(tmp_path, "base", "ours", "theirs", "--path", "Assets/Main.unity")
    assert (done.returncode, (tmp_path / "ours").read_bytes()) == (1, unity.file.read_bytes())
    assert "Assets/Main.unity is a Git LFS pointer" in done.stderr and "left as ours" in done.stderr
    assert run(tmp_path, "base", "ours").returncode == 2


def test_installing_keeps_what_gitattributes_says_and_can_be_repeated(unity):
    saved = (
        b"*.asset merge=unityyamlmerge eol=lf\r\n*.meta merge=unityyamlmerge\r\n"
        b"*Terrain*.asset filter=lfs diff=lfs merge=lfs -text\r\n*.mat binary"
    )
    attributes = unity.root / ".gitattributes"
    attributes.write_bytes(saved)
    (unity.root / "Assets/Big Terrain [1].asset").write_bytes(POINTER)
    unity.git("init", "-q")
    unity.git("add", "-A")
    said = "\n".join(install_drivers(unity.root))
    once = attributes.read_bytes()
    assert once.endswith(saved) and "Assets/Big Terrain [1].asset" in said
    assert "\n".join(install_drivers(unity.root)) == said and attributes.read_bytes() == once
    expected = {
        unity.path: "scenewright scenewright",
        f"{unity.path}.meta": "unityyamlmerge unspecified",
        "ProjectSettings/TagManager.asset": "scenewright scenewright",
        "Assets/Big Terrain [1].asset": "lfs lfs",
        "Assets/Red.mat": "unset unset",
    }
    found = {path: unity.git("check-attr", "-z", "merge", "diff", "--", path).split("\0")[2::3] for path in expected}
    assert {path: " ".join(values) for path, values in found.items()} == expected
