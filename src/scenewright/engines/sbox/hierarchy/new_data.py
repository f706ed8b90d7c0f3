"""New objects, components and scenes, with the keys that the engine writes, in its order."""

from scenewright.engines.sbox import catalogue
from scenewright.engines.sbox.catalogue import ComponentClass
from scenewright.engines.sbox.hierarchy.nodes import Data, Node
from scenewright.engines.sbox.hierarchy.tree import Tree
from scenewright.engines.sbox.values.guids import new_id, remapped
from scenewright.values import Json

OBJECT_VERSION = 2
"""What today's editor writes."""
_NEWEST_OBJECT_VERSION = 3
"""The engine has an upgrade to it, which makes meshes static. Its keys are those of version 2."""
_SCENE_VERSION = 3
_PREFAB_VERSION = 2
_ONLY_IN_VERSION = {"NetworkFlags": 2, "NetworkInterpolation": 1}


def version_of(data: Data) -> int:
    version = data.get("__version")
    return version if isinstance(version, int) else 0


def generation(tree: Tree, parent: Node | None) -> int:
    """The version of GameObject that the file's editor wrote, which new objects follow."""
    if parent is not None and parent.instance is not None:
        return version_of(parent.instance.saved) or OBJECT_VERSION
    like = parent or next(iter(tree.roots), None)
    if like is None:
        return OBJECT_VERSION if version_of(tree.file.data) > 1 else 0
    return version_of(like.instance.saved if like.instance else like.data)


def new_object(name: str, version: int = OBJECT_VERSION, id_key: str = "__guid") -> Data:
    if version == 0:
        return {id_key: new_id(), "Name": name, "Enabled": True}
    version = min(version, _NEWEST_OBJECT_VERSION)
    own = {key: value for key, value in _defaults("ObjectProperties").items() if is_in_version(key, version)}
    own |= {"Name": name, "Enabled": True}
    return {"__guid": new_id(), "__version": version, **own, "Components": [], "Children": []}


def is_in_version(key: str, version: int) -> bool:
    keys_of = min(max(version, 1), OBJECT_VERSION)
    return _ONLY_IN_VERSION.get(key, keys_of) == keys_of


def new_component(type: ComponentClass, object_version: int = OBJECT_VERSION, **values: Json) -> Data:
    """A new component. Beside objects with no version it leaves out nulls and switches, as their editor did."""
    data: Data = {"__type": type.full_name, "__guid": new_id()}
    if object_version >= 1:
        data["__enabled"] = True
    if object_version >= 2:
        data["Flags"] = 0
    if type.version:
        data["__version"] = type.version
    known = {key: field for key, field in type.fields.items() if field.default_known}
    fields = {key: values.get(key, remapped(field.default, {})) for key, field in known.items()}
    return data | {key: value for key, value in fields.items() if object_version or value is not None}


def new_scene(*, empty: bool) -> Data:
    objects = [
        _holder("Main Camera", "CameraComponent", Position="-300,0,100"),
        _holder(
            "Directional Light",
            "DirectionalLight",
            Position="0,0,200",
            Rotation="-0.2459842,0.5938583,0.2931525,0.7077328",
        ),
    ]
    return {
        "__guid": new_id(),
        "GameObjects": [] if empty else objects,
        "SceneProperties": {**_defaults("SceneProperties"), "Metadata": {}, "NavMesh": _defaults("NavMesh")},
        "ResourceVersion": _SCENE_VERSION,
        "Title": None,
        "Description": None,
        "__references": [],
        "__version": _SCENE_VERSION,
    }


def new_prefab(root: Data) -> Data:
    settings = {**_defaults("SceneProperties"), "Metadata": {}, "NavMesh": _defaults("NavMesh")}
    return {
        "RootObject": root | {"__properties": settings, "__variables": []},
        "ResourceVersion": _PREFAB_VERSION,
        "ShowInMenu": False,
        "MenuPath": None,
        "MenuIcon": None,
        "DontBreakAsTemplate": False,
        "__references": [],
        "__version": _PREFAB_VERSION,
    }


def _holder(name: str, type: str, **values: Json) -> Data:
    component = catalogue.built_in(type)
    assert component is not None
    return new_object(name) | values | {"Components": [new_component(component)]}


def _defaults(struct: str) -> Data:
    return {key: member.default for key, member in catalogue.members_of(struct).items()}
