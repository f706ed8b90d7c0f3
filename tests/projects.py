"""Two tiny projects of our own making, one for each engine, with the same scene; and a way to call tools on them.

    /Camera
    /Level            at 10,0,0, turned 90 degrees about the y axis, scale 2
      Door            at 1,2,3, with a BoxCollider
      Crate, Crate    namesakes
      Secret          inactive
        Coin
    /Player           with a Rigidbody and the script Patrol, whose `target` is Door
    /Lamp             an instance of the prefab Lamp, at 0,5,0
      Bulb            with a BoxCollider

A second scene holds only /Floor. There is one material, Red.
"""

import json
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from scenewright import Options, open_project


@dataclass(frozen=True)
class Paths:
    """Where a tiny project keeps its files."""

    scene: str
    other_scene: str
    prefab: str
    material: str


UNITY = Paths("Assets/Scenes/Main.unity", "Assets/Scenes/Other.unity", "Assets/Lamp.prefab", "Assets/Red.mat")
SBOX = Paths("Assets/scenes/main.scene", "Assets/scenes/other.scene", "Assets/lamp.prefab", "Assets/red.vmat")


@contextmanager
def opened(root, **options):
    """Gives `call(name, **arguments)`, which returns a tool's result as data. `call.editor` is the editor."""
    with open_project(Path(root), Options(**{"allow_edits": True, **options})) as editor:

        def call(tool, /, **arguments):
            return editor.call(tool, arguments).data

        call.editor = editor
        yield call


def step(tool, label=None, /, **arguments):
    """One of call_tools' calls."""
    return {"name": tool, "arguments": arguments} | ({"as": label} if label else {})


def contents(root):
    """The bytes of every file of a project, apart from Scenewright's own state."""
    files = {path.relative_to(root).as_posix(): path for path in Path(root).rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(("Library/", ".sbox/"))}


def _write(root, files):
    for name, text in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return Path(root)


# Unity

_HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
_COMMON = """\
  m_ObjectHideFlags: 0
  m_CorrespondingSourceObject: {fileID: 0}
  m_PrefabInstance: {fileID: 0}
  m_PrefabAsset: {fileID: 0}
"""
_LAYER_MASKS = """\
  m_IncludeLayers:
    serializedVersion: 2
    m_Bits: 0
  m_ExcludeLayers:
    serializedVersion: 2
    m_Bits: 0
"""
_PATROL_GUID, _LAMP_GUID, _MAIN_GUID = "a1" * 16, "b2" * 16, "c3" * 16
_BOX = f"""\
  m_Material: {{fileID: 0}}
{_LAYER_MASKS}\
  m_LayerOverridePriority: 0
  m_IsTrigger: 0
  m_ProvidesContacts: 0
  m_Enabled: 1
  serializedVersion: 3
  m_Size: {{x: 1, y: 1, z: 1}}
  m_Center: {{x: 0, y: 0, z: 0}}
"""
_RIGIDBODY = f"""\
  serializedVersion: 4
  m_Mass: 1
  m_Drag: 0
  m_AngularDrag: 0.05
  m_CenterOfMass: {{x: 0, y: 0, z: 0}}
  m_InertiaTensor: {{x: 1, y: 1, z: 1}}
  m_InertiaRotation: {{x: 0, y: 0, z: 0, w: 1}}
{_LAYER_MASKS}\
  m_ImplicitCom: 1
  m_ImplicitTensor: 1
  m_UseGravity: 1
  m_IsKinematic: 0
  m_Interpolate: 0
  m_Constraints: 0
  m_CollisionDetection: 0
"""
_PATROL = f"""\
  m_Enabled: 1
  m_EditorHideFlags: 0
  m_Script: {{fileID: 11500000, guid: {_PATROL_GUID}, type: 3}}
  m_Name:\x20
  m_EditorClassIdentifier:\x20
  speed: 2.5
  label: night watch
  seed: 9007199254740993
  target: {{fileID: 300}}
  paint: {{fileID: 0}}
  words:
  - halt
  waypoints:
  - position: {{x: 1, y: 0, z: 0}}
    wait: 0.5
  - position: {{x: 2, y: 0, z: 0}}
    wait: 1.5
"""
_RENDER_SETTINGS = """\
--- !u!104 &2
RenderSettings:
  m_ObjectHideFlags: 0
  serializedVersion: 9
  m_Fog: 0
  m_FogColor: {r: 0.5, g: 0.5, b: 0.5, a: 1}
  m_FogMode: 3
  m_FogDensity: 0.01
  m_SkyboxMaterial: {fileID: 10304, guid: 0000000000000000f000000000000000, type: 0}
  m_Sun: {fileID: 0}
"""


def _vector(numbers):
    return "{" + ", ".join(f"{axis}: {number}" for axis, number in zip("xyzw", numbers, strict=False)) + "}"


def _file_ids(ids):
    return "".join(f"\n  - {{fileID: {id}}}" for id in ids) or " []"


def unity_object(id, name, parent=None, children=(), components=(), position=(0, 0, 0), **other):
    """A GameObject's documents. Its Transform is `id + 1`, and its components follow."""
    links = "".join(f"  - component: {{fileID: {id + 1 + at}}}\n" for at in range(1 + len(components)))
    text = f"""\
--- !u!1 &{id}
GameObject:
{_COMMON}\
  serializedVersion: 6
  m_Component:
{links}\
  m_Layer: 0
  m_Name: {name}
  m_TagString: {other.get("tag", "Untagged")}
  m_Icon: {{fileID: 0}}
  m_NavMeshLayer: 0
  m_StaticEditorFlags: 0
  m_IsActive: {int(other.get("active", True))}
--- !u!4 &{id + 1}
Transform:
{_COMMON}\
  m_GameObject: {{fileID: {id}}}
  serializedVersion: 2
  m_LocalRotation: {_vector(other.get("rotation", (0, 0, 0, 1)))}
  m_LocalPosition: {_vector(position)}
  m_LocalScale: {_vector(other.get("scale", (1, 1, 1)))}
  m_ConstrainProportionsScale: 0
  m_Children:{_file_ids(child + 1 for child in children)}
  m_Father: {{fileID: {0 if parent is None else parent + 1}}}
  m_LocalEulerAnglesHint: {{x: 0, y: 0, z: 0}}
"""
    for at, (class_id, class_name, body) in enumerate(components):
        text += f"--- !u!{class_id} &{id + 2 + at}\n{class_name}:\n{_COMMON}  m_GameObject: {{fileID: {id}}}\n{body}"
    return text


def unity_scene(documents, roots):
    """`roots` are the ids of Transforms and PrefabInstances."""
    listed = (
        f"--- !u!1660057539 &9223372036854775807\nSceneRoots:\n  m_ObjectHideFlags: 0\n  m_Roots:{_file_ids(roots)}\n"
    )
    return _HEADER + _RENDER_SETTINGS + "".join(documents) + listed


def unity_instance(id, name, guid=_LAMP_GUID, root=1000):
    """A root instance of the prefab whose root GameObject is `root`."""
    changes = [(root, "m_Name", name)]
    changes += [(root + 1, f"m_LocalPosition.{axis}", value) for axis, value in zip("xyz", (0, 5, 0), strict=True)]
    changes += [(root + 1, f"m_LocalRotation.{axis}", value) for axis, value in zip("wxyz", (1, 0, 0, 0), strict=True)]
    modifications = "".join(
        f"    - target: {{fileID: {target}, guid: {guid}, type: 3}}\n"
        f"      propertyPath: {path}\n      value: {value}\n      objectReference: {{fileID: 0}}\n"
        for target, path, value in changes
    )
    return f"""\
--- !u!1001 &{id}
PrefabInstance:
  m_ObjectHideFlags: 0
  serializedVersion: 2
  m_Modification:
    serializedVersion: 3
    m_TransformParent: {{fileID: 0}}
    m_Modifications:
{modifications}\
    m_RemovedComponents: []
    m_RemovedGameObjects: []
    m_AddedGameObjects: []
    m_AddedComponents: []
  m_SourcePrefab: {{fileID: 100100000, guid: {guid}, type: 3}}
"""


def _meta(guid, importer):
    rest = "  externalObjects: {}\n  userData: \n  assetBundleName: \n  assetBundleVariant: \n"
    return f"fileFormatVersion: 2\nguid: {guid}\n{importer}:\n{rest}"


def unity_project(folder):
    box = [(65, "BoxCollider", _BOX)]
    turned = (0, 0.7071068, 0, 0.7071068)
    main = [
        unity_object(100, "Camera"),
        unity_object(200, "Level", None, (300, 400, 500, 600), position=(10, 0, 0), rotation=turned, scale=(2, 2, 2)),
        unity_object(300, "Door", 200, components=box, position=(1, 2, 3)),
        unity_object(400, "Crate", 200, position=(4, 0, 0)),
        unity_object(500, "Crate", 200, position=(5, 0, 0)),
        unity_object(600, "Secret", 200, (700,), active=False),
        unity_object(700, "Coin", 600),
        unity_object(
            800, "Player", components=[(54, "Rigidbody", _RIGIDBODY), (114, "MonoBehaviour", _PATROL)], tag="Player"
        ),
        unity_instance(900, "Lamp"),
    ]
    lamp = unity_object(1000, "Lamp", None, (1100,)) + unity_object(1100, "Bulb", 1000, components=box)
    layers = ["Default", "TransparentFX", "Ignore Raycast", "", "Water", "UI", *[""] * 26]
    files = {
        UNITY.scene: unity_scene(main, (101, 201, 801, 900)),
        f"{UNITY.scene}.meta": _meta(_MAIN_GUID, "DefaultImporter"),
        UNITY.other_scene: unity_scene([unity_object(100, "Floor")], (101,)),
        f"{UNITY.other_scene}.meta": _meta("d4" * 16, "DefaultImporter"),
        "Assets/Scenes.meta": _meta("e5" * 16, "folderAsset: yes\nDefaultImporter"),
        UNITY.prefab: _HEADER + lamp,
        f"{UNITY.prefab}.meta": _meta(_LAMP_GUID, "PrefabImporter"),
        UNITY.material: f"{_HEADER}--- !u!21 &2100000\nMaterial:\n  serializedVersion: 8\n{_COMMON}  m_Name: Red\n",
        f"{UNITY.material}.meta": _meta("f6" * 16, "NativeFormatImporter"),
        "Assets/Patrol.cs": _UNITY_SCRIPT,
        "Assets/Patrol.cs.meta": f"fileFormatVersion: 2\nguid: {_PATROL_GUID}\n",
        "ProjectSettings/ProjectVersion.txt": "m_EditorVersion: 2022.3.34f1\n",
        "ProjectSettings/EditorSettings.asset": f"{_HEADER}--- !u!159 &1\nEditorSettings:\n"
        "  m_SerializationMode: 2\n  m_SerializeInlineMappingsOnOneLine: 1\n",
        "ProjectSettings/TagManager.asset": f"{_HEADER}--- !u!78 &1\nTagManager:\n  serializedVersion: 2\n"
        "  tags:\n  - enemy\n  layers:\n" + "".join(f"  - {layer}\n" for layer in layers),
        "ProjectSettings/EditorBuildSettings.asset": f"{_HEADER}--- !u!1045 &1\nEditorBuildSettings:\n"
        f"  m_Scenes:\n  - enabled: 1\n    path: {UNITY.scene}\n    guid: {_MAIN_GUID}\n",
    }
    return _write(folder, files)


_UNITY_SCRIPT = """\
using UnityEngine;

public class Patrol : MonoBehaviour
{
    [System.Serializable]
    public struct Waypoint { public Vector3 position; public float wait; }

    public float speed;
    public string label;
    public long seed;
    public GameObject target;
    public Material paint;
    public string[] words;
    public Waypoint[] waypoints;
}
"""


# s&box


def sbox_guid(number):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, str(number)))


def sbox_object(number, name, children=(), components=(), **keys):
    """A GameObject. `components` are pairs of a class and its properties."""
    return {
        "__guid": sbox_guid(number),
        "__version": 2,
        "Flags": 0,
        "Name": name,
        "Position": "0,0,0",
        "Rotation": "0,0,0,1",
        "Scale": "1,1,1",
        "Tags": "",
        "Enabled": True,
        "NetworkMode": 2,
        "NetworkFlags": 0,
        "NetworkOrphaned": 0,
        "NetworkTransmit": True,
        "OwnerTransfer": 1,
        "Components": [
            {"__type": type, "__guid": sbox_guid(number + 2 + at), "__enabled": True, "Flags": 0, **properties}
            for at, (type, properties) in enumerate(components)
        ],
        "Children": list(children),
        **keys,
    }


def sbox_scene(objects, number=1):
    settings = {"NetworkInterpolation": True, "TimeScale": 1, "WantsSystemScene": True, "Metadata": {}}
    scene = {"__guid": sbox_guid(number), "GameObjects": objects, "SceneProperties": settings, "ResourceVersion": 3}
    return json.dumps(scene | {"Title": None, "Description": None, "__references": [], "__version": 3}, indent=2)


def sbox_instance(number, name, prefab="lamp.prefab", inside=(1000, 1100, 1102)):
    """An instance of the prefab whose objects and components have the numbers `inside`, its root first."""
    root = {"Type": "GameObject", "IdValue": sbox_guid(inside[0])}
    overrides = [{"Target": root, "Property": "Position", "Value": "0,5,0"}]
    return {
        "__guid": sbox_guid(number),
        "__version": 2,
        "__Prefab": prefab,
        "__PrefabInstancePatch": {
            "AddedObjects": [],
            "RemovedObjects": [],
            "PropertyOverrides": [{"Target": root, "Property": "Name", "Value": name}, *overrides],
            "MovedObjects": [],
        },
        "__PrefabIdToInstanceId": {sbox_guid(inner): sbox_guid(number + at) for at, inner in enumerate(inside)},
    }


def sbox_project(folder):
    box = [("Sandbox.BoxCollider", {"Center": "0,0,0", "IsTrigger": False, "Scale": "50,50,50", "Static": False})]
    body = ("Sandbox.Rigidbody", {"AngularDamping": 0, "Gravity": True, "LinearDamping": 0, "MassOverride": 0})
    patrol = {
        "Label": "night watch",
        "Paint": None,
        "Seed": 9007199254740993,
        "Speed": 2.5,
        "Target": {"_type": "gameobject", "go": sbox_guid(300)},
        "Waypoints": [{"Position": "1,0,0", "Wait": 0.5}, {"Position": "2,0,0", "Wait": 1.5}],
        "Words": ["halt"],
    }
    inside = [
        sbox_object(300, "Door", components=box, Position="1,2,3"),
        sbox_object(400, "Crate", Position="4,0,0"),
        sbox_object(500, "Crate", Position="5,0,0"),
        sbox_object(600, "Secret", [sbox_object(700, "Coin")], Enabled=False),
    ]
    main = [
        sbox_object(100, "Camera"),
        sbox_object(200, "Level", inside, Position="10,0,0", Rotation="0,0.7071068,0,0.7071068", Scale="2,2,2"),
        sbox_object(800, "Player", components=[body, ("Patrol", patrol)], Tags="player"),
        sbox_instance(900, "Lamp"),
    ]
    lamp = {
        "RootObject": sbox_object(1000, "Lamp", [sbox_object(1100, "Bulb", components=box)]),
        "ResourceVersion": 2,
        "ShowInMenu": False,
        "MenuPath": None,
        "MenuIcon": None,
        "DontBreakAsTemplate": False,
        "__references": [],
        "__version": 2,
    }
    project = {"Title": "Tiny", "Type": "game", "Org": "local", "Ident": "tiny", "Schema": 1}
    files = {
        "tiny.sbproj": json.dumps(project | {"Metadata": {"StartupScene": "scenes/main.scene"}}, indent=2),
        SBOX.scene: sbox_scene(main),
        SBOX.other_scene: sbox_scene([sbox_object(2000, "Floor")], 2),
        SBOX.prefab: json.dumps(lamp, indent=2),
        SBOX.material: 'Layer0\n{\n\tshader "shaders/complex.shader"\n}\n',
        "Code/Patrol.cs": _SBOX_SCRIPT,
    }
    return _write(folder, files)


_SBOX_SCRIPT = """\
public sealed class Patrol : Component
{
    public struct Waypoint { public Vector3 Position { get; set; } public float Wait { get; set; } }

    [Property] public float Speed { get; set; }
    [Property] public string Label { get; set; }
    [Property] public long Seed { get; set; }
    [Property] public GameObject Target { get; set; }
    [Property] public Material Paint { get; set; }
    [Property] public List<string> Words { get; set; }
    [Property] public List<Waypoint> Waypoints { get; set; }
}
"""
