"""The demo's sample project, held against files that Unity wrote."""

import re

from scenewright.cli.demo import SAMPLE
from tests.corpus import corpus

ASSETS = sorted(path for path in (SAMPLE / "Assets").rglob("*") if path.suffix != ".meta")
YAML = (".unity", ".prefab", ".mat")


def shapes(paths):
    """Each document's class with its top-level keys, in order."""
    documents = (document for path in paths for document in path.read_text("utf-8").split("\n--- ")[1:])
    return {(text.split("\n")[1], *re.findall(r"^  (\w[^:\n]*):", text, re.MULTILINE)) for text in documents}


def test_every_built_in_class_has_the_keys_that_unity_6_writes():
    folders = [corpus("anyrpg/Assets"), corpus("2d-techdemos/Assets")]
    written = shapes(path for folder in folders for path in folder.rglob("*") if path.suffix in YAML and path.is_file())
    ours = {shape for shape in shapes(path for path in ASSETS if path.suffix in YAML) if shape[0] != "MonoBehaviour:"}
    assert len(ours) > 12
    assert ours - written == set()


def test_every_asset_has_a_meta_and_every_reference_resolves():
    guids = {re.search(r"guid: (\w+)", path.with_name(f"{path.name}.meta").read_text())[1] for path in ASSETS}
    assert len(guids) == len(ASSETS)
    for text in (path.read_text() for path in ASSETS if path.suffix in YAML):
        assert set(re.findall(r"guid: (\w+), type: [23]", text)) <= guids
        assert set(re.findall(r"\{fileID: (\d+)\}", text)) <= {"0", *re.findall(r"&(\d+)", text)}
