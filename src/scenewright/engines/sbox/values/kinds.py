"""One record for each kind of file in an s&box project, found by its extension."""

from typing import Literal

from scenewright.frozen import frozen

Form = Literal["json", "keyvalues", "unknown", "code", "styles", "shader", "text", "map", "mesh", "opaque"]


@frozen
class AssetKind:
    type: str | None
    """The engine's class, where a property can be of it."""
    extensions: tuple[str, ...]
    form: Form
    """How it names other files. `unknown` is told by the content, as a game's own resources are."""
    other_names: tuple[str, ...] = ()
    """What a search may call it."""
    uses_only: tuple[str, ...] = ()
    """The extensions of all that it can refer to. Empty stands for any."""
    media: Literal["texture", "audio", "mesh"] | None = None
    """What its header can be read as."""
    can_be_made: bool = False
    is_data: bool = False
    """Whether it is searched as a data asset."""
    has_bare_name: bool = False
    """Whether the engine also finds it by its file's name alone."""
    needs_no_user: bool = False
    """Whether the engine takes up every one of its kind."""


_IMAGES = (".png", ".jpg", ".jpeg", ".tga", ".psd", ".exr", ".gif")
_OTHER_IMAGES = (".tif", ".tiff", ".hdr", ".pfm")
_TEXTURES = (".vtex", *_IMAGES, *_OTHER_IMAGES, ".svg", ".webp")
_TEXTURE_NAMES = ("Texture2D", "Image")
_SOUND_NAMES = ("AudioClip", "Audio", "Sound")
SOUND_SOURCES = (".wav", ".ogg", ".mp3")
SHADER_SOURCES = (".shader", ".hlsl", ".fxc")
FONTS = (".ttf", ".otf")
_OF_MATERIALS = (*_TEXTURES, ".shader", ".shdrgrph", ".vmat", ".surface", ".rect")

KINDS = (
    AssetKind("Model", (".vmdl",), "keyvalues", ("Mesh",)),
    AssetKind("Material", (".vmat",), "keyvalues", uses_only=_OF_MATERIALS, can_be_made=True, is_data=True),
    AssetKind("Texture", (".vtex",), "unknown", _TEXTURE_NAMES, uses_only=_TEXTURES),
    AssetKind("Texture", _IMAGES, "opaque", _TEXTURE_NAMES, media="texture"),
    AssetKind("Texture", (".svg", ".webp"), "opaque", _TEXTURE_NAMES),
    AssetKind(
        "SoundEvent", (".sound",), "json", ("Sound",), (".vsnd",), can_be_made=True, is_data=True, has_bare_name=True
    ),
    AssetKind("SoundFile", (".vsnd",), "unknown", _SOUND_NAMES, (".vsnd",)),
    AssetKind("SoundFile", SOUND_SOURCES, "opaque", _SOUND_NAMES, media="audio"),
    AssetKind("Soundscape", (".sndscape",), "json", uses_only=(".vsnd", ".sound"), can_be_made=True, is_data=True),
    AssetKind(
        "Surface",
        (".surface",),
        "json",
        ("PhysicsMaterial", "PhysicMaterial"),
        can_be_made=True,
        is_data=True,
        has_bare_name=True,
        needs_no_user=True,
    ),
    AssetKind("AnimationGraph", (".vanmgrph",), "keyvalues"),
    AssetKind("Shader", (".shader",), "shader", uses_only=(*SHADER_SOURCES, *_TEXTURES)),
    AssetKind("Sprite", (".sprite",), "json", is_data=True),
    AssetKind("DecalDefinition", (".decal",), "json", can_be_made=True, is_data=True),
    AssetKind("Clothing", (".clothing",), "json", can_be_made=True, is_data=True, needs_no_user=True),
    AssetKind("RenderTextureAsset", (".rtex",), "json", uses_only=_TEXTURES, is_data=True),
    AssetKind("NavMeshAreaDefinition", (".navarea",), "json", can_be_made=True, is_data=True, needs_no_user=True),
    AssetKind("ParticleSystem", (".vpcf",), "keyvalues"),
    AssetKind("Map", (".vmap",), "map"),
    AssetKind("PrefabFile", (".prefab",), "json", ("Prefab", "GameObject")),
    AssetKind("SceneFile", (".scene",), "json", ("Scene",)),
    AssetKind(None, (".tmat",), "json", ("TerrainMaterial",), _OF_MATERIALS, is_data=True),
    AssetKind(None, (".terrain",), "json", ("TerrainStorage",), (".tmat",), is_data=True),
    AssetKind(None, (".action",), "json", ("ActionGraphResource",), is_data=True),
    AssetKind(None, (".movie",), "json", ("MovieResource",), is_data=True),
    AssetKind(None, (".config", ".sbproj"), "json"),
    AssetKind(None, (".shdrgrph", ".shdrfunc"), "json", uses_only=(*_OF_MATERIALS, ".shdrfunc", ".hlsl", ".vmdl")),
    AssetKind(None, (".json",), "json"),
    AssetKind(None, (".vmdl_prefab", ".vsubgrph"), "keyvalues"),
    AssetKind(None, (".hlsl", ".fxc"), "shader", uses_only=(*SHADER_SOURCES, *_TEXTURES)),
    AssetKind(None, (".cs", ".razor"), "code"),
    AssetKind(None, (".scss", ".css"), "styles"),
    AssetKind(None, (".txt", ".csv", ".tsv", ".xml", ".html", ".yaml", ".yml", ".md"), "text"),
    AssetKind(None, (".fbx", ".obj"), "mesh", media="mesh"),
    AssetKind(None, (".dmx", ".smd", ".gltf", ".glb"), "mesh"),
    AssetKind(None, (*_OTHER_IMAGES, *FONTS, ".mp4", ".webm", ".vpk", ".blend", ".navdata"), "opaque"),
)
_OF_EXTENSION = {extension: kind for kind in KINDS for extension in kind.extensions}
_UNKNOWN = AssetKind(None, (), "unknown", is_data=True)
_BINARY_COMPANION = AssetKind(None, (), "opaque")

MESHES = tuple(extension for kind in KINDS if kind.form == "mesh" for extension in kind.extensions)
RESOURCE_EXTENSIONS = {
    kind.type: tuple(extension for each in KINDS if each.type == kind.type for extension in each.extensions)
    for kind in KINDS
    if kind.type
}


def extension_of(path: str) -> str:
    """In lower case and with its dot. A project's file is often named `.sbproj` alone."""
    _, dot, extension = path.rpartition("/")[2].rpartition(".")
    return dot and dot + extension.lower()


def kind_of(path: str) -> AssetKind:
    return _OF_EXTENSION.get(extension_of(path)) or (_BINARY_COMPANION if path.endswith("_d") else _UNKNOWN)


def holds_data(name: str) -> bool:
    """Whether a file may be JSON or KeyValues, in which a path is found and rewritten as a string."""
    return kind_of(name).form in ("json", "keyvalues", "unknown")
