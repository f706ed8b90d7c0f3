""".meta files."""

import os
import re

from scenewright.engines.unity.documents.data import Raw
from scenewright.engines.unity.documents.file import style_of
from scenewright.engines.unity.documents.parser import YamlError, parse_block
from scenewright.engines.unity.documents.sniff import decode, encode, refuse_conflict
from scenewright.engines.unity.documents.splice import splice
from scenewright.engines.unity.documents.writer import Style, write_block
from scenewright.errors import BadFile
from scenewright.regexes import regex
from scenewright.store.files import Workspace

_GUID = regex(rb"(?:^(?:\xef\xbb\xbf)?|\r)guid: *['\"]?([0-9a-fA-F]{32})", re.M)


def guid_in(content: bytes) -> str | None:
    found = _GUID.search(content)
    return found[1].decode().lower() if found else None


def parse_meta(path: str, content: bytes) -> dict[str, Raw]:
    text = decode(content)
    refuse_conflict(path, text)
    try:
        return parse_block(text)
    except YamlError as error:
        line = text.count("\n", 0, error.position) + 1
        raise BadFile(f"{path} is damaged at line {line}: {error}. Restore it from version control.") from None


def importer_settings(meta: dict[str, Raw]) -> dict[str, Raw]:
    return next((value for key, value in meta.items() if key.endswith("Importer") and isinstance(value, dict)), {})


class MetaFile:
    """A .meta as a draft: change `data` in place after `files.edit(path, MetaFile)`."""

    def __init__(self, path: str, content: bytes) -> None:
        self.data = parse_meta(path, content)
        self.project_style = Style()
        self._content = content

    @property
    def importer(self) -> str:
        """Such as `TextureImporter`. Empty in a .meta that holds only a guid."""
        return next((key for key in self.data if key.endswith("Importer")), "")

    def to_bytes(self) -> bytes:
        self._content = encode(splice(decode(self._content), 0, self.data, style_of(self._content, self.project_style)))
        return self._content


def create_asset(files: Workspace, path: str, content: bytes, importer: str, **settings: Raw) -> str:
    """Write a new asset with its .meta, and one for each folder that has to be made. Returns its guid."""
    make_folders(files, path.rpartition("/")[0])
    files.write(path, content)
    return _write_meta(files, path, importer, settings, {})


def import_in_place(files: Workspace, path: str, importer: str, **settings: Raw) -> str:
    """Write the .meta of a file that is already there, and those that its folders lack. Returns its guid."""
    make_folders(files, path.rpartition("/")[0])
    return _write_meta(files, path, importer, settings, {})


def make_folders(files: Workspace, folder: str) -> None:
    """Make a folder and those above it, and give each its .meta."""
    parts = folder.split("/")
    # Assets and each package's own folder have no .meta.
    for depth in range(2 if parts[0] == "Assets" else 3, len(parts) + 1):
        path = "/".join(parts[:depth])
        if not files.is_folder(path):
            files.make_folder(path)
        if files.stamp(f"{path}.meta") is None:
            _write_meta(files, path, "DefaultImporter", {}, {"folderAsset": "yes"})


def write_meta(files: Workspace, path: str, members: dict[str, Raw]) -> str:
    """A .meta with a new guid, which is returned."""
    guid = os.urandom(16).hex()
    files.write(f"{path}.meta", encode(write_block({"fileFormatVersion": "2", "guid": guid, **members}, Style())))
    return guid


def _write_meta(files: Workspace, path: str, importer: str, settings: dict[str, Raw], marks: dict[str, Raw]) -> str:
    tail = {"userData": "", "assetBundleName": "", "assetBundleVariant": ""}
    return write_meta(files, path, {**marks, importer: {"externalObjects": {}, **settings, **tail}})
