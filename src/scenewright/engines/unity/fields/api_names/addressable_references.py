"""An Addressables AssetReference, given as any other reference is. Unity saves a bare guid and a sub-asset's name."""

from collections.abc import Callable, Mapping

from scenewright.engines.unity.documents.data import Raw, reference
from scenewright.engines.unity.project import Project
from scenewright.engines.unity.values.field_types import FieldType
from scenewright.errors import InvalidArgument
from scenewright.regexes import regex
from scenewright.values import Json

GUID = "m_AssetGUID"
_TYPED = regex(r"AssetReference(?:T<(\w+)>|(GameObject|Texture|Texture2D|Texture3D|Sprite))")
_CORE_TYPE = "UnityEngine.{}, UnityEngine.CoreModule, Version=0.0.0.0, Culture=neutral, PublicKeyToken=null"
_IN_CORE = ("Sprite", "Mesh", "Material", "Texture2D")


def is_meant(value: Json, old: Mapping[str, Raw]) -> bool:
    return GUID in old and (not isinstance(value, Mapping) or "path" in value)


def saved_members(
    project: Project, resolve: Callable[[Json, Raw, FieldType], Raw], value: Json, old: Mapping[str, Raw], type: str
) -> dict[str, Json]:
    members = dict.fromkeys((GUID, "m_SubObjectName", "m_SubObjectType", "m_SubObjectGUID"), "")
    if value not in (None, ""):
        typed = _TYPED.fullmatch(type)
        link = resolve(value, reference(), FieldType("reference", (typed[1] or typed[2]) if typed else "Object"))
        if not (path := project.index.path_of(str(link.get("guid")))):
            raise InvalidArgument("An AssetReference takes the path of one of the project's assets.")
        members[GUID] = link["guid"]
        names_part = "#" in str(value["path"] if isinstance(value, Mapping) else value).removeprefix(path)
        if names_part and (part := project.contents.object(path, int(link["fileID"]))) and not part.is_main:
            if (name := part.find_class().name) not in _IN_CORE:
                raise InvalidArgument(f"To refer to a {name} inside an asset, give {', '.join(members)}.")
            members |= {"m_SubObjectName": part.name, "m_SubObjectType": _CORE_TYPE.format(name)}
        entry = f"- m_GUID: {link['guid']}".encode()
        groups = (each for each in project.index.users([link["guid"]]) if each.endswith(".asset"))
        if not any(entry in project.files.read(each) for each in groups):
            project.warn(f"{path} has no Addressables entry of its own. Unless its folder has, use set_addressable.")
    return {key: member for key, member in members.items() if key in old}
