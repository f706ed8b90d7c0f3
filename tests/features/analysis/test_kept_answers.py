"""The cache never changes an answer. A cold run here reads every file with one engine, and has no cache at all."""

import os
import random
import shutil
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import pytest

from scenewright.features.analysis import per_file
from scenewright.store import cache, scanner, survey, workers
from scenewright.store.project_store import Store
from tests.projects import UNITY, contents, opened, unity_instance, unity_object, unity_project, unity_scene

QUESTIONS = [
    ("validate_project", {"limit": 1000}),
    ("find_in_project", {"property": "paint"}),
    ("find_in_project", {"property": "speed"}),
    ("find_in_project", {"nameFilter": "b"}),
    ("find_references", {"path": UNITY.other_scene}),
]
HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
PATROL, RED, OUTER, WALKER = "a1" * 16, "f6" * 16, "1a" * 16, "2b" * 16


def put(root, path, text, guid=None):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_bytes(text.encode())
    if guid:
        (root / f"{path}.meta").write_bytes(f"fileFormatVersion: 2\nguid: {guid}\n".encode())


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A scene with a prefab inside a prefab, whose script has a base class, and a field of it that is overridden."""
    monkeypatch.setenv("SCENEWRIGHT_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(per_file, "_WORTH_KEEPING", 0)
    monkeypatch.setattr(survey, "_WORTH_KEEPING", 0)
    root = unity_project(tmp_path / "game")
    script = f"  m_Enabled: 1\n  m_Script: {{fileID: 11500000, guid: {WALKER}, type: 3}}\n  m_Name: \n"
    script += f"  paint: {{fileID: 2100000, guid: {RED}, type: 2}}\n"
    inner = unity_object(1000, "Body", components=[(114, "MonoBehaviour", script)])
    put(root, "Assets/Deep/Inner.prefab", HEADER + inner, "3c" * 16)
    nested = unity_instance(1 << 20, "Body", "3c" * 16)
    nested = nested.replace(f"1001, guid: {'3c' * 16}", f"1002, guid: {'3c' * 16}", 1)
    put(root, "Assets/Deep/Outer.prefab", HEADER + nested.replace("m_LocalPosition.x", "speed"), OUTER)
    put(root, "Assets/Deep/Far.unity", unity_scene([unity_instance(50, "Bob", OUTER, 1000 ^ 1 << 20)], [50]), "4d" * 16)
    put(root, "Assets/Walker.cs", "public class Walker : Mover { public UnityEngine.Material paint; }", WALKER)
    put(root, "Assets/Mover.cs", "public class Mover : UnityEngine.MonoBehaviour { public float speed; }", "5e" * 16)
    return root


def ask(call):
    return [call(tool, **arguments) for tool, arguments in QUESTIONS]


def warm(root):
    with opened(root) as call:
        return ask(call)


def cold(root):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Store, "is_as_on_disk", False)
        patch.setattr(cache.Cache, "get", lambda *_: None)
        patch.setattr(cache.Cache, "put", lambda *_: None)
        return warm(root)


@pytest.fixture
def answered(monkeypatch):
    """The paths for which an answer was worked out in this process."""
    paths, real = [], per_file._Reader.__call__
    monkeypatch.setattr(per_file._Reader, "__call__", lambda reader, part: paths.extend(part) or real(reader, part))
    return paths


def swap(path, old, new):
    """The edit keeps the file's size and its modification time."""
    before, content = path.stat(), path.read_bytes()
    assert len(old) == len(new)
    assert old in content
    path.write_bytes(content.replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


SWAPS = [
    *((b"speed", b"sheep"), (b"Mover", b"Rover"), (b"Body", b"Head"), (b"Bulb", b"Lens"), (b"paint", b"taint")),
    *((RED.encode(), OUTER.encode()), (WALKER.encode(), PATROL.encode()), (b"3c3c", b"3C3C"), (b"3c3c", b"7777")),
    *((b"&1002", b"&1007"), (b"&2100000", b"&2100001"), (b"%YAML", b"%JUNK"), (b"{ public", b"{ ((((((")),
]


def random_edit(root, chance):
    files = sorted(name for name in contents(root) if name.startswith("Assets/") and name != UNITY.other_scene)
    path = root / chance.choice(files)
    pair = [each for each in (path, path.with_name(f"{path.name}.meta")) if each.exists()]
    kind = chance.choice(["swap"] * 5 + ["delete", "move", "copy", "case", "touch"])
    if kind == "swap":
        every = [(root / name, *way) for name in files for each in SWAPS for way in (each, each[::-1])]
        swap(*chance.choice([each for each in every if each[1] in each[0].read_bytes()]))
    for each in pair if kind in ("move", "copy") else ():
        (root / "Assets/New").mkdir(exist_ok=True)
        if each.parent.name != "New":
            (shutil.move if kind == "move" else shutil.copy2)(each, root / "Assets/New" / each.name)
    if kind == "delete":
        for each in pair[: chance.randint(1, 2)]:
            each.unlink()
    elif kind == "case":
        path.rename(path.with_name(path.name[0].swapcase() + path.name[1:]))
    elif kind == "touch":
        path.touch()


@pytest.mark.parametrize("seed", range(4))
def test_kept_answers_equal_a_cold_run_after_random_edits_and_checkouts(root, seed):
    def git(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "core.autocrlf=false"]
        done = subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    chance, commits, seen = random.Random(seed), [], []
    git("init")
    with opened(root) as server:
        for step in range(16):
            if step % 4 == 0:
                git("add", "-A")
                git("commit", "--allow-empty", "-m", str(step))
                commits.append(git("rev-parse", "HEAD"))
                git("checkout", "--force", chance.choice(commits[:2]))
            else:
                random_edit(root, chance)
            seen.append(cold(root))
            assert (ask(server) if seed % 2 else warm(root)) == seen[-1], f"step {step}"
    assert len(set(map(repr, seen))) > 5


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("Assets/Mover.cs", b"speed", b"sheep"),
        ("Assets/Deep/Inner.prefab", b"&1002", b"&1007"),
        ("Assets/Deep/Inner.prefab.meta", b"3c3c", b"7777"),
        (UNITY.material, b"&2100000", b"&2100001"),
    ],
)
def test_an_edit_that_keeps_size_and_time_reaches_the_files_that_depend_on_it(root, path, old, new):
    before = warm(root)
    swap(root / path, old, new)
    assert before != warm(root) == cold(root)


@pytest.mark.parametrize("keeps_change_times", [True, False])
def test_such_an_edit_is_seen_where_stat_gives_no_change_time(root, monkeypatch, keeps_change_times):
    """As on Windows, with NTFS and with FAT."""

    def change_times(folder):
        return {each.name: each.stat().st_ctime_ns for each in Path(folder).iterdir() if keeps_change_times}

    monkeypatch.setattr(scanner, "COARSE_TICK", 10**20)
    monkeypatch.setattr(scanner, "_stamp", lambda status: hash((status.st_mtime_ns, status.st_size)))
    monkeypatch.setattr(scanner, "change_times", change_times)
    before = warm(root)
    swap(root / "Assets/Deep/Inner.prefab", b"&1002", b"&1007")
    assert before != warm(root) == cold(root)


def test_a_new_script_that_declares_a_missing_base_class_is_noticed(root):
    (root / "Assets/Mover.cs").unlink()
    before = warm(root)
    put(root, "Assets/Any.cs", "public class Mover : UnityEngine.MonoBehaviour { public float pace; }", "6f" * 16)
    assert "dead-override" not in before[0]["byKind"]
    assert warm(root)[0]["byKind"]["dead-override"] == 1


def test_only_what_an_edit_can_reach_is_checked_again(root, answered):
    warm(root)
    swap(root / "Assets/Deep/Inner.prefab", b"Body", b"Head")
    (root / UNITY.prefab).touch()
    answered.clear()
    with opened(root) as call:
        call("validate_project")
    names = {path.rpartition("/")[2] for path in answered if path.startswith("Assets/") and ".meta" not in path}
    assert names == {"Inner.prefab", "Outer.prefab", "Far.unity"}


def test_a_file_that_changes_during_a_check_and_then_changes_back_leaves_nothing_wrong(root, monkeypatch):
    expected, real = cold(root), per_file._parts
    with monkeypatch.context() as patch, opened(root) as call:
        change = partial(swap, root / "Assets/Deep/Inner.prefab", b"%YAML", b"%JUNK")
        patch.setattr(per_file, "_parts", lambda costs: threading.Event().wait(0.05) or change() or real(costs))
        assert "unreadable-file" in call("validate_project")["byKind"]
    swap(root / "Assets/Deep/Inner.prefab", b"%JUNK", b"%YAML")
    assert warm(root) == expected


def test_unsaved_edits_of_a_batch_are_seen_and_not_kept(root):
    expected = warm(root)
    calls = [{"name": "rename_game_object", "arguments": {"target": "Door", "newName": "Bunker", "scene": UNITY.scene}}]
    calls += [{"name": "find_in_project", "arguments": {"nameFilter": "b"}}]
    with opened(root) as call:
        found = call("call_tools", calls=calls)["results"][-1]
        call("undo")
    assert found["totalMatches"] == expected[3]["totalMatches"] + 1
    assert warm(root) == expected


def entries(folder):
    found = [path for path in folder.rglob("[!.]*") if path.is_file() and path.name != "seal"]
    assert len(found) >= len(QUESTIONS)
    return found


@pytest.mark.parametrize("damage", [lambda old: old[:-9], lambda old: b"", lambda old: old.replace(b"Body", b"Head")])
def test_a_damaged_cache_changes_no_answer(root, tmp_path, damage):
    expected = warm(root)
    for entry in entries(tmp_path / "home/cache"):
        entry.write_bytes(damage(entry.read_bytes()))
    assert warm(root) == expected


@pytest.mark.parametrize("other", ["user", "build"])
def test_the_cache_in_the_state_folder_is_used_only_by_the_user_and_the_build_that_made_it(
    root, tmp_path, monkeypatch, answered, other
):
    (root / "Library/Scenewright").mkdir(parents=True)
    expected = warm(root)
    entries(root / "Library/Scenewright/cache")
    answered.clear()
    assert (warm(root), answered) == (expected, [])
    if other == "user":
        monkeypatch.setenv("SCENEWRIGHT_HOME", str(tmp_path / "elsewhere"))
    else:
        monkeypatch.setattr(cache, "_build", lambda: "another")
    assert warm(root) == expected
    assert UNITY.scene in answered


@pytest.mark.parametrize("blocked", ["home", "game/Library/Scenewright/cache"])
def test_a_cache_that_cannot_be_written_fails_no_call(root, tmp_path, blocked):
    put(tmp_path, f"{blocked}/cache" if blocked == "home" else blocked, "a file where the folder should be")
    assert warm(root) == cold(root)


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_nothing_is_written_through_a_link_in_the_state_folder(root, tmp_path):
    (root / "Library/Scenewright").mkdir(parents=True)
    (tmp_path / "outside").mkdir()
    (root / "Library/Scenewright/cache").symlink_to(tmp_path / "outside")
    warm(root)
    assert list((tmp_path / "outside").iterdir()) == []


def test_editors_that_share_a_cache_at_the_same_time_all_answer_rightly(root):
    expected, results = cold(root), []
    threads = [threading.Thread(target=lambda: results.extend([warm(root), warm(root)])) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [expected] * 6


def test_the_cache_holds_no_secret(root, tmp_path):
    scene = root / UNITY.scene
    scene.write_bytes(scene.read_bytes().replace(b"  label: night watch", b"  apiKey: hunter2hunter2"))
    with opened(root) as call:
        ask(call)
        assert call("find_in_project", property="apiKey", columns=["apiKey"])["totalMatches"] == 1
        call("find_in_project", property="apiKey", value="hunter2hunter2")
    assert not [entry for entry in entries(tmp_path / "home/cache") if b"hunter2" in entry.read_bytes()]


def test_a_worker_process_gives_the_same_answers(root, monkeypatch, answered):
    expected = cold(root)
    monkeypatch.setattr(per_file, "_SECONDS_PER_PART", 1e-9)
    monkeypatch.setattr(workers, "_SECONDS_PER_WORKER", 1e-9)
    monkeypatch.setattr(scanner, "_FILES_PER_PART", 1)
    monkeypatch.setattr(workers, "_spare_cores", lambda used_here: 1)
    real = workers._next
    # This process takes no part for itself, unless it is the only one.
    patient = lambda waiting, answers, *rest: answers.get(timeout=60) if hired else real(waiting, answers, *rest)  # noqa: E731
    hired, start, stop = [], workers._Worker.__init__, workers._Worker.stop
    monkeypatch.setattr(workers._Worker, "__init__", lambda *given: hired.append(start(*given)))
    monkeypatch.setattr(workers._Worker, "stop", lambda worker: hired.clear() or stop(worker))
    monkeypatch.setattr(workers, "_next", patient)
    with opened(root) as call:
        assert [call(tool, **arguments) for tool, arguments in QUESTIONS[:2]] == expected[:2]
    assert answered == []


def test_a_small_project_starts_no_worker(root, monkeypatch):
    monkeypatch.setattr(workers, "_Worker", None)
    assert warm(root) == cold(root)


def test_a_page_beyond_the_first_rows_of_a_file_is_right(root):
    ids = range(100, 700, 10)
    put(root, "Assets/Many.unity", unity_scene((unity_object(id, f"Many {id}") for id in ids), [id + 1 for id in ids]))
    with opened(root) as call:
        for offset in (0, 15, 45, 15):
            found = call("find_in_project", nameFilter="Many", offset=offset, limit=10)["gameObjects"]
            assert [each["name"] for each in found] == [f"Many {id}" for id in ids[offset : offset + 10]]
