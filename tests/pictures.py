"""Small scenes to draw, and reading the pictures that the view tools return."""

import base64
import io
import math

import numpy as np
from PIL import Image

from tests.projects import UNITY, unity_object, unity_project, unity_scene

MESHES = {"Cube": 10202, "Cylinder": 10206, "Sphere": 10207, "Capsule": 10208, "Plane": 10209, "Quad": 10210}
_EDITOR_ASSETS, _EXTRA_ASSETS = "0000000000000000e000000000000000", "0000000000000000f000000000000000"


def shoot(call, tool="camera_screenshot", /, **arguments):
    """A tool's picture as an array of rows, and its caption."""
    usual = {} if tool == "asset_thumbnail" else {"antialias": False}
    result = call.editor.call(tool, {"width": 160, "height": 120} | usual | arguments)
    (block,) = (each for each in result.blocks if each["type"] == "image")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(block["data"])))).astype(int), result.data


def extent(covered):
    """The left, top, right and bottom edges of the true pixels."""
    rows, columns = np.nonzero(covered)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def showing(picture, color):
    return (np.abs(picture - color) <= 3).all(axis=2)


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


def add_asset(root, name, number, content, importer="NativeFormatImporter:\n  userData: \n"):
    """Writes a file under Assets with a guid made of `number`, and returns that guid."""
    guid = f"{number:x}".rjust(32, "9")
    (root / "Assets" / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (root / "Assets" / f"{name}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n{importer}")
    return guid


def add_material(root, number, color=(1, 1, 1, 1), *, shader=10755, texture=None, mode=0):
    """Unlit/Color by default; 46 is Standard and 10752 Unlit/Texture. Returns a reference to it."""
    image = f"{{fileID: 2800000, guid: {texture}, type: 3}}" if texture else "{fileID: 0}"
    text = f"""\
%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!21 &2100000
Material:
  m_Name: Paint{number}
  m_Shader: {{fileID: {shader}, guid: {_EXTRA_ASSETS}, type: 0}}
  m_SavedProperties:
    serializedVersion: 3
    m_TexEnvs:
    - _MainTex:
        m_Texture: {image}
        m_Scale: {{x: 1, y: 1}}
        m_Offset: {{x: 0, y: 0}}
    m_Floats:
    - _Mode: {mode}
    m_Colors:
    - _Color: {{r: {color[0]}, g: {color[1]}, b: {color[2]}, a: {color[3]}}}
"""
    return f"{{fileID: 2100000, guid: {add_asset(root, f'Paint{number}.mat', number, text)}, type: 2}}"


def renderer(mesh, material):
    """The components that draw a primitive, or the mesh that a reference points at."""
    mesh = f"{{fileID: {MESHES[mesh]}, guid: {_EDITOR_ASSETS}, type: 0}}" if mesh in MESHES else mesh
    drawn = f"  m_Enabled: 1\n  m_CastShadows: 1\n  m_Materials:\n  - {material}\n"
    return [(33, "MeshFilter", f"  m_Mesh: {mesh}\n"), (23, "MeshRenderer", drawn)]


def camera(**fields):
    """It clears to black."""
    usual = {"m_ClearFlags": 2, "m_BackGroundColor": "{r: 0, g: 0, b: 0, a: 1}", "field of view": 60}
    lines = "".join(f"  {name}: {value}\n" for name, value in (usual | fields).items())
    return [(20, "Camera", f"  m_Enabled: 1\n{lines}")]


SUN = [
    (108, "Light", "  m_Enabled: 1\n  m_Type: 1\n  m_Intensity: 1\n  m_Shadows:\n    m_Type: 2\n    m_Strength: 1\n")
]


def pitched(degrees):
    return math.sin(math.radians(degrees) / 2), 0, 0, math.cos(math.radians(degrees) / 2)


def write_scene(root, *objects, more=""):
    """Replaces the main scene. Each object is a name, components, and `unity_object`'s keywords."""
    documents = [
        unity_object(100 * (at + 1), name, components=parts, **rest) for at, (name, parts, rest) in enumerate(objects)
    ]
    roots = [100 * (at + 1) + 1 for at, (_name, _parts, rest) in enumerate(objects) if "parent" not in rest]
    (root / UNITY.scene).write_text(unity_scene([*documents, more], roots), encoding="utf-8")
    return root


def crowd_project(folder, count):
    """A sunlit grid of spheres, cylinders and cubes on a ground, with ten textures."""
    root, noise = unity_project(folder), np.random.default_rng(0)
    images = [add_asset(root, f"Image{n}.png", 100 + n, png(noise.integers(96, 256, (256, 256, 3)))) for n in range(10)]
    paints = [add_material(root, 200 + n, shader=46, texture=image) for n, image in enumerate(images)]
    side, kinds = math.ceil(math.sqrt(count)), ["Sphere", "Sphere", "Capsule"] + ["Cylinder"] * 3 + ["Cube"] * 4
    places = ((2 * (n % side) - side, 1, 2 * (n // side) - side) for n in range(count - 1))
    things = [
        (f"Thing {n}", renderer(kinds[n * 7 % 10], paints[n // 10 % 10]), {"position": at})
        for n, at in enumerate(places)
    ]
    return write_scene(
        root,
        ("Camera", camera(), {"position": (0, side * 1.05, -side * 1.35), "rotation": pitched(45)}),
        ("Sun", SUN, {"rotation": (0.408, -0.235, 0.109, 0.875)}),
        ("Ground", renderer("Plane", paints[0]), {"scale": (side / 4.5, 1, side / 4.5)}),
        *things,
    )
