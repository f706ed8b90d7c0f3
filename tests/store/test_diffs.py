import random
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scenewright.store.changes import Change
from scenewright.store.diff import unified_diff
from scenewright.store.patches import apply_patch, make_patch
from tests.corpus import program
from tests.store.projects import put, tree, write


def scene(objects):
    return [line for n in range(objects) for line in (b"--- &%d\n" % n, *[b"  m_Value: 0\n", b"  m_Other: 1\n"] * 12)]


def scrambled(chance, lines, changes):
    lines = list(lines)
    for _ in range(changes):
        at = chance.randrange(len(lines) + 1)
        lines[at : at + chance.randrange(3)] = chance.choices(
            [b"x\n", b"\r\n", b"y\r", "é\u2028\n".encode()], k=chance.randrange(3)
        )
    return b"".join(lines)


def test_git_applies_a_dry_runs_diff_to_the_same_bytes_as_the_real_edit(store, root):
    chance = random.Random(0)
    pairs = {
        "Assets/Сцена 一.unity": (b"a\r\nb\r\nc\r\n", b"a\r\nB\r\nc\r\n"),
        "Assets/no newline": (b"a\nb", b"a\nb\nc"),
        "Assets/gains newline": (b"a", b"a\n"),
        "Assets/bom": (b"\xef\xbb\xbfa\nb\n", b"\xef\xbb\xbfa\n"),
        "Assets/emptied": (b"a\n", b""),
        "Assets/empty and new": (None, b""),
        "Assets/New/new": (None, b"-- a\n"),
        "Assets/gone": (b"a\n", None),
    }
    for number in range(60):
        lines = scene(chance.randrange(4))
        pairs[f"Assets/{number}"] = scrambled(chance, lines, 3), scrambled(chance, lines, 3)
    put(root, {path: old for path, (old, _) in pairs.items() if old is not None})
    after = {path: new for path, (_, new) in pairs.items()}
    diff = write(store, after, dry_run=True).diff
    subprocess.run([program("git"), "apply", "--whitespace=nowarn"], input=diff.encode(), cwd=root, check=True)
    assert {path: tree(root).get(path) for path in after} == after


def test_scattered_changes_in_a_long_file_show_as_just_those_lines():
    old = scene(4000)
    new = list(old)
    for at in (99_990, 70_001, 30_003, 7):
        new[at] = b"  m_Value: 5\n"
    new.insert(50_000, b"added\n")
    lines = unified_diff([Change("a", b"".join(old), b"".join(new))]).splitlines()[3:]
    assert lines[0] == "@@ -5,7 +5,7 @@"
    assert [line[0] for line in lines if line[0] != " "] == list("@-+@-+@+@-+@-+")


@pytest.mark.parametrize("content", [b"a\0b", "é".encode("latin-1")])
def test_a_file_that_is_not_text_is_only_named(content):
    assert unified_diff([Change("f", b"a", content)]).endswith("Binary files a/f and b/f differ\n")


@given(st.integers(0, 300), st.integers(0, 40), st.integers(0, 2**32))
def test_a_patch_leads_both_ways(objects, changes, seed):
    old, new = b"".join(scene(objects)), scrambled(random.Random(seed), scene(objects), changes)
    patch = make_patch(old, new)
    assert apply_patch(old, patch, backwards=False) == new
    assert apply_patch(new, patch, backwards=True) == old


def test_a_patch_is_about_as_large_as_the_changes_however_far_apart():
    lines = scene(8000)
    assert len(make_patch(b"".join(lines), scrambled(random.Random(0), lines, 10))) < 20_000
