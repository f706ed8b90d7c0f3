"""The `Addressables` protocol. The package's settings list the groups, and each group's asset holds its entries."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple, final

from scenewright.engines.unity.documents.data import Raw, list_in
from scenewright.engines.unity.documents.file import UnityFile
from scenewright.engines.unity.documents.shape import as_unity_saves
from scenewright.engines.unity.engine import UnityEngine
from scenewright.engines.unity.index.packages import required_version
from scenewright.errors import BadFile, InvalidArgument, NotFound, listing
from scenewright.scene.abilities.addressables import Addressables
from scenewright.scene.properties import match_member
from scenewright.store.paths import is_at_or_below
from scenewright.values import Json

_PACKAGE, _CONFIG_KEY = "com.unity.addressables", "com.unity.addressableassets"
_USUAL_SETTINGS = "Assets/AddressableAssetsData/AddressableAssetSettings.asset"
_ENTRIES, _LABELS, _FLAG = "m_SerializeEntries", "m_SerializedLabels", "FlaggedDuringContentUpdateRestriction"
_FLAG_SINCE = (1, 20, 3)
_NEVER_ADDRESSABLE = (".cs", ".js", ".boo", ".exe", ".dll", ".meta", ".preset", ".asmdef")


class _Group(NamedTuple):
    path: str
    body: dict[str, Raw]

    @property
    def name(self) -> str:
        return str(self.body.get("m_GroupName") or self.body.get("m_Name"))

    @property
    def entries(self) -> list[dict[str, Raw]]:
        return [each for each in self.body.get(_ENTRIES) or () if isinstance(each, dict)]


@final
class UnityAddressables(Addressables):
    def __init__(self, engine: UnityEngine) -> None:
        self._project = engine.project
        self._index = engine.project.index

    def entries(self) -> Sequence[Mapping[str, Json]]:
        return [self._shown(group, entry) for group in self._groups() for entry in group.entries]

    def groups(self) -> Mapping[str, Json]:
        groups = list(self._groups())
        default = self._default_group(groups)
        return {
            "groups": [each.name for each in groups],
            "defaultGroup": default and default.name,
            "labels": self._labels(),
        }

    def set(
        self, path: str, address: str | None, group: str | None, labels: Sequence[str] | None
    ) -> Mapping[str, Json]:
        groups, path = list(self._groups()), self._index.find(path)
        guid = self._guid(path)
        home, old = self._entry(groups, guid)
        if old is None:
            self._refuse_unfit(self._index.shown(path))
        entry = dict(old or self._new_entry(groups, guid, self._index.shown(path)))
        if address is not None:
            entry["m_Address"] = _checked(address, "An address")
        if labels is not None and {*labels} != {*(entry.get(_LABELS) or ())}:
            entry[_LABELS] = sorted({_checked(each, "A label") for each in labels})
        target = self._group_named(groups, group) if group is not None or home is None else home
        if entry != old or target is not home:
            if home:
                self._store(home, guid, None)
            self._store(target, guid, entry)
            self._settle(entry.get(_LABELS) or ())
        others = (each for one in groups for each in one.entries if each.get("m_GUID") != guid)
        if any(each.get("m_Address") == entry["m_Address"] for each in others):
            self._project.warn(
                f"Another asset has the address {entry['m_Address']} too, so loading it may give either."
            )
        return {"created": old is None, **self._shown(target, entry)}

    def remove(self, path: str) -> Mapping[str, Json]:
        groups, path = list(self._groups()), self._index.find(path)
        home, entry = self._entry(groups, guid := self._guid(path))
        if home is None or entry is None:
            raise NotFound(f"{path} has no Addressables entry of its own. get_addressables lists them.")
        self._store(home, guid, None)
        self._settle(())
        return self._shown(home, entry)

    def _settings_path(self) -> str:
        required_version(self._project.files, _PACKAGE)
        configured = self._project.settings.value("EditorBuildSettings", "m_configObjects")
        path = self._path_of(configured.get(_CONFIG_KEY)) if isinstance(configured, dict) else None
        # Newer versions point at an object that only holds the settings' guid.
        if path and (guid := self._body(path).get("m_AddressableAssetSettingsGuid")) is not None:
            path = self._index.path_of(str(guid))
        if path is None and self._project.files.stamp(_USUAL_SETTINGS) is None:
            raise NotFound(
                "The project has no Addressables settings yet. Ask a person to open Window > Asset Management > "
                "Addressables > Groups in Unity, and to click Create Addressables Settings."
            )
        return path or _USUAL_SETTINGS

    def _groups(self) -> Iterator[_Group]:
        for link in self._body(self._settings_path()).get("m_GroupAssets") or ():
            if path := self._path_of(link):
                yield _Group(path, self._body(path))

    def _labels(self) -> list[str]:
        table = self._body(self._settings_path()).get("m_LabelTable")
        return list(table.get("m_LabelNames") or ()) if isinstance(table, dict) else []

    def _default_group(self, groups: Sequence[_Group]) -> _Group | None:
        guid = self._body(self._settings_path()).get("m_DefaultGroup")
        return next((each for each in groups if each.body.get("m_GUID") == guid), None)

    def _group_named(self, groups: Sequence[_Group], name: str | None) -> _Group:
        open_groups = {each.name: each for each in groups if each.body.get("m_ReadOnly") != "1"}
        default = self._default_group(groups)
        found = match_member(name if name is not None else default.name if default else "", open_groups)
        if found is None:
            what = "The default group" if name is None else f"'{name}'"
            raise NotFound(
                f"{what} is not a group that takes entries. Pass one of: {listing(open_groups, 40)}. "
                "A new group is made in Unity's Addressables Groups window."
            )
        return open_groups[found]

    def _entry(self, groups: Sequence[_Group], guid: str) -> tuple[_Group | None, dict[str, Raw] | None]:
        for group in groups:
            for entry in group.entries:
                if entry.get("m_GUID") == guid and entry.get("m_ReadOnly") == "1":
                    raise InvalidArgument(f"Its entry in {group.name} is read-only: the package that made it keeps it.")
                if entry.get("m_GUID") == guid:
                    return group, entry
        return None, None

    def _new_entry(self, groups: Sequence[_Group], guid: str, address: str) -> dict[str, Raw]:
        version = required_version(self._project.files, _PACKAGE)
        is_seen = any(_FLAG in entry for group in groups for entry in group.entries)
        flag = {_FLAG: "0"} if (version >= _FLAG_SINCE if version else is_seen) else {}
        return {"m_GUID": guid, "m_Address": address, "m_ReadOnly": "0", _LABELS: [], **flag}

    def _refuse_unfit(self, path: str) -> None:
        parts, own = path.lower().split("/"), self._settings_path().rpartition("/")[0]
        if PurePosixPath(path).suffix.lower() in _NEVER_ADDRESSABLE or "editor" in parts or is_at_or_below(path, own):
            raise InvalidArgument(f"{path} cannot be addressable: code, Editor folders and {own} are left out.")
        if "resources" in parts:
            raise InvalidArgument(f"{path} is in Resources, so the game would hold it twice. Use move_asset first.")
        if path.casefold() in map(str.casefold, self._project.build_scenes()):
            raise InvalidArgument(f"{path} is in the build's own scenes. Take it out with set_build_scenes first.")

    def _store(self, group: _Group, guid: str, entry: dict[str, Raw] | None) -> None:
        """Put an entry where the package's order by guid has it, or with None take it out."""
        with as_unity_saves(group.path):
            entries = list_in(self._change(group.path), _ENTRIES)
            entries[:] = [each for each in entries if each.get("m_GUID") != guid]
            if entry:
                later = (at for at, each in enumerate(entries) if str(each.get("m_GUID")) > guid)
                entries.insert(next(later, len(entries)), entry)

    def _settle(self, labels: Sequence[str]) -> None:
        """Declare new labels, and clear the hash by which the package tells that its catalogue is up to date."""
        path = self._settings_path()
        with as_unity_saves(path):
            if new := [each for each in labels if each not in self._labels()]:
                list_in(self._change(path).setdefault("m_LabelTable", {}), "m_LabelNames").extend(new)
            for key in ("m_currentHash", "m_cachedHash"):
                if (self._body(path).get(key) or {}).get("Hash", "").strip("0"):
                    self._change(path)[key]["Hash"] = "0" * 32

    def _guid(self, path: str) -> str:
        if (guid := self._index.guid_of(path)) is None:
            raise InvalidArgument(f"{path} has no .meta file, so it cannot be addressable until it is imported.")
        return guid

    def _shown(self, group: _Group, entry: Mapping[str, Raw]) -> dict[str, Json]:
        path = self._index.path_of(str(entry.get("m_GUID")))
        return {
            "address": str(entry.get("m_Address")),
            "path": path and self._index.shown(path),
            "group": group.name,
            "labels": list(entry.get(_LABELS) or ()),
        }

    def _path_of(self, link: Raw | None) -> str | None:
        return self._index.path_of(link["guid"]) if isinstance(link, dict) and "guid" in link else None

    def _body(self, path: str) -> dict[str, Raw]:
        if not (documents := self._project.files.load(path, UnityFile).order):
            raise BadFile(f"{path} holds no object. Restore it from version control.")
        return documents[0].body

    def _change(self, path: str) -> dict[str, Raw]:
        file = self._project.edit(path)
        return file.change(file.order[0])


def _checked(text: str, what: str) -> str:
    if not text.strip() or not text.isprintable() or ("[" in text and "]" in text):
        raise InvalidArgument(f"{what} is one line of text without [ ], which name a sub-asset. Got '{text}'.")
    return text
