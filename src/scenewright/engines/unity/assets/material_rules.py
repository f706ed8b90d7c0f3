"""What the inspector does when a property of a Standard or URP material changes. Without it a value has no effect."""

from scenewright.engines.unity.assets.material_sheet import OFFSET, SCALE, MaterialSheet
from scenewright.engines.unity.assets.shaders import URP
from scenewright.engines.unity.yaml.data import clone, list_in
from scenewright.engines.unity.yaml.document import file_id_of
from scenewright.values.scalars import NUMBER

_TEXTURE_KEYWORDS = {"_BumpMap": "_NORMALMAP", "_ParallaxMap": "_PARALLAXMAP", "_MetallicGlossMap": "_METALLICGLOSSMAP"}
_URP_TEXTURE_KEYWORDS = _TEXTURE_KEYWORDS | {
    "_MetallicGlossMap": "_METALLICSPECGLOSSMAP",
    "_OcclusionMap": "_OCCLUSIONMAP",
}
URP_TWINS = {"_BaseColor": "_Color", **{f"_BaseMap{part}": f"_MainTex{part}" for part in ("", SCALE, OFFSET)}}
"""URP draws with the first, and keeps the second the same for the lightmapper."""

_ZERO, _ONE, _DST_COLOR, _SRC_ALPHA, _ONE_MINUS_SRC_ALPHA = 0, 1, 2, 5, 10
_STANDARD_MODES = (
    # keyword, RenderType, queue, source and destination blend
    ("", "", -1, _ONE, _ZERO),
    ("_ALPHATEST_ON", "TransparentCutout", 2450, _ONE, _ZERO),
    ("_ALPHABLEND_ON", "Transparent", 3000, _SRC_ALPHA, _ONE_MINUS_SRC_ALPHA),
    ("_ALPHAPREMULTIPLY_ON", "Transparent", 3000, _ONE, _ONE_MINUS_SRC_ALPHA),
)
_URP_BLENDS = (
    (_SRC_ALPHA, _ONE_MINUS_SRC_ALPHA),
    (_ONE, _ONE_MINUS_SRC_ALPHA),
    (_SRC_ALPHA, _ONE),
    (_DST_COLOR, _ZERO),
)
_BAKED_EMISSION, _EMISSION_IS_BLACK = 2, 4


def follow(sheet: MaterialSheet, changed: str) -> None:
    name = sheet.shader.name or ""
    is_urp = name.startswith(URP) and "_BaseColor" in sheet.shader.properties
    if not is_urp and not name.startswith("Standard"):
        return
    keywords = _URP_TEXTURE_KEYWORDS if is_urp else _TEXTURE_KEYWORDS
    if is_urp and URP_TWINS.get(changed) in sheet.slots:
        sheet.put(URP_TWINS[changed], None, clone(sheet.get(changed)))
    elif changed in keywords:
        _switch(sheet, keywords[changed], bool(file_id_of(sheet.get(changed))))
    elif changed == "_EmissionColor":
        _emission(sheet)
    elif changed == "_Mode" and not is_urp:
        _standard_mode(sheet)
    elif changed in ("_Surface", "_Blend", "_AlphaClip") and is_urp:
        _urp_surface(sheet)


def _emission(sheet: MaterialSheet) -> None:
    color = sheet.get("_EmissionColor") or {}
    glows = any(NUMBER.fullmatch(color.get(channel, "")) and float(color[channel]) > 0 for channel in "rgb")
    flags = _whole(sheet, "m_LightmapFlags")
    if glows:
        _switch(sheet, "_EMISSION", True)
        flags = flags & ~_EMISSION_IS_BLACK or _BAKED_EMISSION
    _set(sheet, m_LightmapFlags=flags if glows else flags | _EMISSION_IS_BLACK)


def _standard_mode(sheet: MaterialSheet) -> None:
    keyword, render_type, queue, source, destination = _STANDARD_MODES[_whole(sheet, "_Mode") % 4]
    for each, *_ in _STANDARD_MODES[1:]:
        _switch(sheet, each, each == keyword)
    _set(sheet, _SrcBlend=source, _DstBlend=destination, _ZWrite=destination == _ZERO, m_CustomRenderQueue=queue)
    _tag(sheet, render_type)


def _urp_surface(sheet: MaterialSheet) -> None:
    is_clear, clips = bool(_whole(sheet, "_Surface")), bool(_whole(sheet, "_AlphaClip"))
    blend = _whole(sheet, "_Blend") % 4
    source, destination = _URP_BLENDS[blend] if is_clear else (_ONE, _ZERO)
    keeps_specular = is_clear and source == _SRC_ALPHA and _whole(sheet, "_BlendModePreserveSpecular") == 1
    queue = 3000 if is_clear else 2450 if clips else -1
    _set(sheet, _SrcBlend=_ONE if keeps_specular else source, _DstBlend=destination, _DstBlendAlpha=destination)
    _set(sheet, _ZWrite=not is_clear, m_CustomRenderQueue=queue)
    _switch(sheet, "_SURFACE_TYPE_TRANSPARENT", is_clear)
    _switch(sheet, "_ALPHAPREMULTIPLY_ON", keeps_specular)
    _switch(sheet, "_ALPHATEST_ON", clips)
    _tag(sheet, "Transparent" if is_clear else "TransparentCutout" if clips else "Opaque")
    passes = list_in(sheet.change(), "disabledShaderPasses")
    opaque_only = ["DepthOnly", "SHADOWCASTER"]
    passes[:] = [each for each in passes if each not in opaque_only] + (opaque_only if is_clear else [])


def _whole(sheet: MaterialSheet, name: str) -> int:
    text = str(sheet.get(name))
    return int(text) if text.isdecimal() else 0


def _set(sheet: MaterialSheet, **numbers: int) -> None:
    for name, number in numbers.items():
        if sheet.get(name) is not None:
            sheet.put(name, None, str(int(number)))


def _tag(sheet: MaterialSheet, render_type: str) -> None:
    body = sheet.change()
    tags = {key: value for key, value in dict(body.get("stringTagMap") or {}).items() if key != "RenderType"}
    body["stringTagMap"] = dict(sorted((tags | {"RenderType": render_type} if render_type else tags).items()))


def _switch(sheet: MaterialSheet, keyword: str, is_on: bool) -> None:
    body = sheet.change()
    is_listed = "m_ValidKeywords" in body
    had = set(list_in(body, "m_ValidKeywords") if is_listed else str(body.get("m_ShaderKeywords", "")).split())
    if (keyword in had) != is_on:
        keywords = sorted(had ^ {keyword})
        body["m_ValidKeywords" if is_listed else "m_ShaderKeywords"] = keywords if is_listed else " ".join(keywords)
