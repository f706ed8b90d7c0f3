"""The projects that tests run on: real ones under SCENEWRIGHT_CORPUS, and our samples. Also what a test may lack."""

import os
import shutil
import stat
import sys
from pathlib import Path

import pytest

UNITY_PROJECTS = (
    "2d-techdemos",
    "anyrpg",
    "dodgeball",
    "goap-demo",
    "htframework-demo",
    "mappers-peak",
    "mirror",
    "portals",
)
SBOX_PROJECTS = ("sbox-sandbox", "sbox-space-game", "sbox-walker")

SAMPLES = Path(__file__).parent / "samples"
UNITY_SAMPLES = ("harbour-2019", "harbour-6")
SBOX_SAMPLES = ("mill-2024", "mill")


def lacking(reason):
    """Skip the test, except in CI on Linux, where everything must be there."""
    if os.environ.get("CI") and sys.platform == "linux":
        pytest.fail(reason)
    pytest.skip(reason)


def program(name):
    return shutil.which(name) or lacking(f"{name} is not installed")


def corpus(name=""):
    """A corpus project where it lies, for reading only. A sample's name gives that sample, which is always there."""
    if name in (*UNITY_SAMPLES, *SBOX_SAMPLES):
        return SAMPLES / name
    folder = os.environ.get("SCENEWRIGHT_CORPUS")
    if not folder or not Path(folder, name).is_dir():
        lacking("SCENEWRIGHT_CORPUS does not name the folder of real projects (see CONTRIBUTING.md)")
    return Path(folder, name).resolve()


def copy_of(name, folder):
    """A writable copy of a corpus project or a sample inside `folder`."""
    root = Path(folder, name)
    if name == "htframework-demo":  # A loose asset folder, which belongs under Assets of an empty project.
        shutil.copytree(corpus(name), root / "Assets/HTFrameworkDemo")
        (root / "ProjectSettings").mkdir()
        (root / "ProjectSettings/ProjectVersion.txt").write_text("m_EditorVersion: 2022.3.34f1\n")
    else:
        shutil.copytree(corpus(name), root)
    for path in (root, *root.rglob("*")):
        path.chmod(path.stat().st_mode | stat.S_IWUSR)
    return root
