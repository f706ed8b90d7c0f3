"""The properties and keywords on a Shader Graph's blackboard."""

import json
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from scenewright.engines.unity.abilities.assets.shader_model import Shader, ShaderProperty
from scenewright.formats.text import decoded
from scenewright.regexes import regex
from scenewright.values import Json

_KINDS = {
    "Color": "color",
    **dict.fromkeys(("Vector1", "Boolean"), "float"),
    **dict.fromkeys(("Vector2", "Vector3", "Vector4"), "vector"),
    **dict.fromkeys(("Texture", "Texture2D", "Texture2DArray", "Texture3D", "Cubemap"), "texture"),
}
_WITHOUT_MATERIAL_VALUE = ("Gradient", "SamplerState", "Matrix2", "Matrix3", "Matrix4")
_ENUM, _PREDEFINED = 1, 2
_GAP = regex(r"\s*")

# What the graph's nodes and targets add to the shader.
_ALWAYS = r"unity_\w+|_Queue(Offset|Control)|_BUILTIN_\w+|_XRMotionVectorsPass|_\w+_[0-9a-fA-F]{8,32}_\w+"
_URP_SURFACE = (
    "_(Surface|Blend|AlphaClip|AlphaToMask|(Src|Dst)Blend(Alpha)?|ZWrite(Control)?|ZTest|Cull|(Cast|Receive)Shadows"
    "|WorkflowMode|BlendModePreserveSpecular)"
)
_SURFACE_INPUTS = (
    "_(Color|MainTex|Base(Color|Map|ColorMap)|(Bump|Normal|Mask|Emission|Occlusion|Parallax|MetallicGloss|SpecGloss)Map"
    "|Metallic|Smoothness|Glossiness|EmissiveColor(Map)?|SpecColor|BumpScale|NormalScale)"
)


def parse_shader_graph(path: str, content: bytes) -> Shader:
    stem = PurePosixPath(path).stem
    text = decoded(content).text
    try:
        return _shader(stem, list(_objects(text)), text)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Shader(f"Shader Graphs/{stem}", is_read=False)


def _objects(text: str) -> Iterator[Json]:
    """Since version 10 a graph is a row of JSON objects, of which the first lists the others by id."""
    decoder, position = json.JSONDecoder(), 0
    while (gap := _GAP.match(text, position)) and gap.end() < len(text):
        value, position = decoder.raw_decode(text, gap.end())
        yield value


def _inputs(objects: list[Json]) -> Iterator[tuple[str, Json]]:
    """Each property and keyword, with the short name of its class."""
    graph, by_id = objects[0], {each.get("m_ObjectId"): each for each in objects}
    if "m_SerializedProperties" in graph:
        for entry in (*graph["m_SerializedProperties"], *graph.get("m_SerializedKeywords", ())):
            yield entry["typeInfo"]["fullName"].rpartition(".")[2], json.loads(entry["JSONnodeData"])
    else:
        for entry in (*graph["m_Properties"], *graph.get("m_Keywords", ())):
            yield by_id[entry["m_Id"]]["m_Type"].rpartition(".")[2], by_id[entry["m_Id"]]


def _shader(stem: str, objects: list[Json], text: str) -> Shader:
    declared, others = [], [_ALWAYS]
    is_old = "m_SerializedProperties" in objects[0]
    for class_name, input in _inputs(objects):
        type = class_name.removesuffix("ShaderProperty")
        name = input.get("m_OverrideReferenceName") or input.get("m_DefaultReferenceName")
        if not name and type in _KINDS and not is_old:
            name = f"{type}_{input['m_ObjectId']}"
        if not name:  # Older graphs derive it from a hash that only the editor's runtime gives.
            others.append(r"[A-Za-z0-9]+_[0-9A-Fa-f]{1,32}(_ON)?")
        elif class_name == "ShaderKeyword":
            declared += [(*each, input) for each in _keyword(name, input)]
        elif type in _KINDS and input.get("m_GeneratePropertyBlock", True):
            declared.append((name, ShaderProperty(_KINDS[type], _numbers(input.get("m_Value"))), input))
        elif type not in (*_KINDS, *_WITHOUT_MATERIAL_VALUE):
            others.append(f"(?!{_SURFACE_INPUTS}$).*")
    if any(each.get("m_AllowMaterialOverride") for each in objects):
        others.append(_URP_SURFACE)
    # HDRP adds about a hundred of its own, and another pipeline may add any.
    targets = [str(each.get("m_Type")) for each in objects if str(each.get("m_Type")).endswith("Target")]
    is_known = all(re.search(r"\.(Universal|BuiltIn)\.|VFX", each) for each in targets)
    if not is_known or (is_old and re.search(r"\.(HighDefinition|HDPipeline)\.", text)):
        others.append(f"(?!{_SURFACE_INPUTS}$).*")
    shader = Shader(f"{objects[0].get('m_Path') or 'Shader Graphs'}/{stem}", others=re.compile("|".join(others)))
    for name, property, input in declared:
        is_main = bool(input.get("isMainColor") or input.get("isMainTexture"))
        shader.declare(name, property, is_main=is_main, label=input.get("m_Name", ""))
    return shader


def _keyword(name: str, input: Json) -> Iterator[tuple[str, ShaderProperty]]:
    """The property by which a material sets a keyword, if the keyword is exposed."""
    is_enum, default = input.get("m_KeywordType") == _ENUM, _numbers(input.get("m_Value"))
    is_exposed = input.get("m_GeneratePropertyBlock", True) if input.get("m_SGVersion") else name.endswith("_ON")
    if input.get("m_KeywordDefinition") == _PREDEFINED or not input.get("m_IsEditable", True):
        return
    if is_enum and (is_exposed or not input.get("m_SGVersion")):
        entries = (f"{name}_{each['displayName']}".replace(" ", "_").upper() for each in input["m_Entries"])
        yield name, ShaderProperty("float", default, tuple(entries))
    elif is_exposed:
        yield name.removesuffix("_ON"), ShaderProperty("float", default, ("", name))


def _numbers(value: Json) -> str:
    numbers = value.values() if isinstance(value, dict) else [value]
    return ",".join(f"{number:.9f}" for number in numbers if isinstance(number, int | float))
