"""Which of Unity's lists have keys, and which of its values are never blended from two sides."""

from collections.abc import Callable
from typing import NamedTuple

from scenewright.engines.unity.documents.data import REPEAT_MARK, Flow, Raw
from scenewright.regexes import regex

ROOT_ORDER = "m_RootOrder"
ADDED_BY_UPGRADE = "m_ConstrainProportionsScale: 0"
"""Unity 2021.2 adds this to every Transform that it saves."""
RECOMPUTED = frozenset({"serializedVersion", "m_IndirectSpecularColor"})
"""The second is worked out from the sky, and its last digits depend on the machine."""
OVERRIDES = ("m_Modification", "m_Modifications")
WHOLE_CLASSES = frozenset({"Mesh", "Tilemap", "Sprite", "Texture2D", "Cubemap", "Avatar", "LightProbes"})
"""Their fields are tables that index each other."""

_MEMBERS_OF_ONE_VALUE = (set("xyzw"), set("rgba"), {"x", "y", "width", "height", "serializedVersion"})
_KEYS_OF_ONE_VALUE = frozenset({"fileID", "rgba", "e00", "key0", "m_Curve", "minMaxState", "m_AssetGUID"})
_ROTATION = regex(r"m_Local(?:Rotation|EulerAnglesHint)(?:\.[xyzw])?\Z")
_MEMBER_OF_ONE_VALUE = regex(r"\.(?:Array\..*|[xyzwrgba]|(?:key|[ac]time)[0-7](?:\.[rgba])?|m_Num\w+Keys)\Z")


class ListRule(NamedTuple):
    key: Callable[[Raw], str]
    """An item's key. It raises LookupError or TypeError for an item that has none."""
    is_ordered: bool = False
    is_listing: bool = False
    opens_items: bool = False


def target_of(reference: Raw) -> str:
    return f"{reference['guid']}:{reference['fileID']}" if "guid" in reference else str(reference["fileID"])


def _at(*names: str) -> Callable[[Raw], str]:
    def key(item: Raw) -> str:
        return " ".join(target_of(each) if isinstance(each := item[name], dict) else each for name in names)

    return key


def _itself(item: Raw) -> str:
    return item if isinstance(item, str) else repr(item)


def _component(item: Raw) -> str:
    [link] = dict(item).values()
    return target_of(link)


def _material_property(item: Raw) -> str:
    return str(item["first"]["name"] if "first" in item else min(dict(item)))


def _layer(item: Raw) -> str:
    if item["m_SyncedLayerIndex"] != "-1":
        raise LookupError("A synced layer names another by its place in the list.")
    return target_of(item["m_StateMachine"])


def _dictionary_key(item: Raw) -> str:
    members = {name.lower().removeprefix("m_").lstrip("_"): value for name, value in dict(item).items()}
    if members.keys() != {"key", "value"}:
        raise LookupError("It is no entry of a dictionary.")
    return _itself(members["key"])


def _each(classes: str, names: str, rule: ListRule) -> dict[tuple[str, str], ListRule]:
    return {(each, name): rule for each in classes.split() for name in names.split()}


_INSTANCE = "PrefabInstance Prefab"
_MACHINE = "AnimatorStateMachine"
LISTS = {
    **_each("Transform RectTransform", "m_Children", ListRule(target_of, True, True)),
    **_each("SceneRoots", "m_Roots", ListRule(target_of, True, True)),
    **_each("GameObject", "m_Component", ListRule(_component, True, True)),
    **_each(_INSTANCE, "m_AddedGameObjects m_AddedComponents", ListRule(_at("addedObject"), True, True)),
    **_each(_INSTANCE, "m_RemovedGameObjects m_RemovedComponents", ListRule(target_of)),
    **_each(_INSTANCE, "m_Modifications", ListRule(_at("target", "propertyPath"))),
    **_each("Material", "m_TexEnvs m_Ints m_Floats m_Colors", ListRule(_material_property, opens_items=True)),
    **_each("Material", "m_ValidKeywords m_InvalidKeywords disabledShaderPasses", ListRule(_itself)),
    **_each("AnimatorController", "m_AnimatorParameters", ListRule(_at("m_Name"), True, opens_items=True)),
    **_each("AnimatorController", "m_AnimatorLayers", ListRule(_layer, True, opens_items=True)),
    **_each("AnimatorOverrideController", "m_Clips", ListRule(_at("m_OriginalClip"))),
    **_each(_MACHINE, "m_ChildStates", ListRule(_at("m_State"), opens_items=True)),
    **_each(_MACHINE, "m_ChildStateMachines", ListRule(_at("m_StateMachine"), opens_items=True)),
    **_each(
        f"{_MACHINE} AnimatorState",
        "m_Transitions m_AnyStateTransitions m_EntryTransitions m_StateMachineBehaviours",
        ListRule(target_of, True),
    ),
    **_each("AnimationClip", "m_RotationCurves m_EulerCurves m_PositionCurves m_ScaleCurves", ListRule(_at("path"))),
    **_each(
        "AnimationClip",
        "m_FloatCurves m_EditorCurves m_EulerEditorCurves",
        ListRule(_at("path", "classID", "script", "attribute")),
    ),
    **_each("AnimationClip", "genericBindings", ListRule(_at("path", "attribute", "script", "typeID"))),
    **_each("TagManager", "tags", ListRule(_itself, True)),
    **_each("TagManager", "m_SortingLayers", ListRule(_at("uniqueID"), True, opens_items=True)),
    **_each("EditorBuildSettings", "m_Scenes", ListRule(_at("path"), True, opens_items=True)),
    **_each("MonoBehaviour", "RefIds", ListRule(_at("rid"), opens_items=True)),
    **_each("MonoBehaviour", "m_SerializeEntries", ListRule(_at("m_GUID"), opens_items=True)),
}
"""By class and field."""
_DICTIONARY = ListRule(_dictionary_key, True, opens_items=True)
SLOTTED_LISTS = {("TagManager", "layers")}
"""An item's place is its key."""


def list_rule(class_name: str, field: str) -> ListRule | None:
    """A list is one value if it has no rule, or an item has no key by it. A script's list may be a dictionary."""
    return LISTS.get((class_name, field), _DICTIONARY if class_name == "MonoBehaviour" else None)


def is_one_value(members: dict[str, Raw]) -> bool:
    """Whether a map is a vector, a colour, a curve or the like."""
    if not members:
        return False
    is_vector = any(members.keys() <= names for names in _MEMBERS_OF_ONE_VALUE)
    return isinstance(members, Flow) or is_vector or not _KEYS_OF_ONE_VALUE.isdisjoint(members)


def field_tie(key: str) -> str:
    key = key.partition(REPEAT_MARK)[0]
    return "m_LocalRotation" if _ROTATION.match(key) else key


def override_tie(key: str) -> str:
    """An instance saves one override for each number, so a vector, a colour or a list is several."""
    target, _, path = key.partition(" ")
    return f"{target} {_MEMBER_OF_ONE_VALUE.sub('', field_tie(path))}"
