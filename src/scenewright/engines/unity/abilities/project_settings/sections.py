"""Which file each section is saved in, and the settings in it that have a name in the scripting API."""

from collections.abc import Mapping
from dataclasses import field
from typing import NamedTuple

from scenewright.engines.unity.values.field_types import FieldType
from scenewright.engines.unity.values.shapes import BOOL, COMMON_STRUCTS, FLOAT, INT, STRING
from scenewright.frozen import frozen


class Setting(NamedTuple):
    type: FieldType
    keys: tuple[str, ...]
    """What it is saved as, in any version of Unity."""


@frozen
class Section:
    key: str
    file: str
    named: Mapping[str, Setting]
    """What a summary shows."""
    other_types: Mapping[str, FieldType] = field(default_factory=dict)

    @property
    def path(self) -> str:
        return f"ProjectSettings/{self.file}.asset"


def _enum(name: str, members: str = "", **numbered: int) -> FieldType:
    return FieldType("enum", name, options={member: at for at, member in enumerate(members.split())} | numbered)


def _each(type: FieldType, names: str, *, bare: bool = False) -> dict[str, Setting]:
    """`name` is saved as `m_Name`, or if `bare` as itself. `name=key,key` says otherwise; `~` is a space."""
    settings = {}
    for name, _, keys in (each.partition("=") for each in names.split()):
        usual = name if bare else f"m_{name[0].upper()}{name[1:]}"
        settings[name] = Setting(type, tuple((keys or usual).replace("~", " ").split(",")))
    return settings


def types_of(settings: Mapping[str, Setting]) -> dict[str, FieldType]:
    return {key: setting.type for setting in settings.values() for key in setting.keys}


def _list_of(name: str, members: Mapping[str, FieldType]) -> FieldType:
    return FieldType("list", f"{name}[]", item=FieldType("struct", name, members=members))


_UINT = FieldType("int", "uint", signed=False)
_NAMES = FieldType("list", "string[]", item=STRING)
_PIPELINE = FieldType("reference", "RenderPipelineAsset")
_MATRIX = {"m_LayerCollisionMatrix": FieldType("list", "uint[]", item=_UINT)}
_SPEAKERS = "Raw Mono Stereo Quad Surround Mode5point1 Mode7point1 Prologic"
_SCREEN_MODES = "ExclusiveFullScreen FullScreenWindow MaximizedWindow Windowed"
_API_LEVEL = _enum("ApiCompatibilityLevel", NET_2_0=1, NET_2_0_Subset=2, NET_Unity_4_8=3, NET_Standard=6)

QUALITY_LEVEL = {
    **_each(INT, "pixelLightCount shadowCascades antiAliasing vSyncCount maximumLODLevel", bare=True),
    **_each(INT, "particleRaycastBudget asyncUploadTimeSlice asyncUploadBufferSize", bare=True),
    **_each(INT, "globalTextureMipmapLimit=globalTextureMipmapLimit,textureQuality"),
    **_each(FLOAT, "shadowDistance lodBias", bare=True),
    **_each(BOOL, "softParticles realtimeReflectionProbes", bare=True),
    **_each(_enum("ShadowQuality", "Disable HardOnly All"), "shadows", bare=True),
    **_each(_enum("ShadowResolution", "Low Medium High VeryHigh"), "shadowResolution", bare=True),
    **_each(_enum("AnisotropicFiltering", "Disable Enable ForceEnable"), "anisotropicFiltering=anisotropicTextures"),
}
AXIS = {
    **_each(STRING, "name"),
    **_each(STRING, "descriptiveName negativeButton positiveButton altNegativeButton altPositiveButton", bare=True),
    **_each(FLOAT, "gravity dead sensitivity", bare=True),
    **_each(INT, "type axis joyNum", bare=True),
}
_PLAYER = {
    **_each(STRING, "companyName productName bundleVersion applicationIdentifier", bare=True),
    **_each(_enum("ScriptingImplementation", "Mono2x IL2CPP WinRTDotNET CoreCLR"), "scriptingBackend", bare=True),
    **_each(_API_LEVEL, "apiCompatibilityLevel=apiCompatibilityLevelPerPlatform"),
    **_each(_enum("ColorSpace", "Gamma Linear"), "colorSpace=m_ActiveColorSpace"),
    **_each(_enum("FullScreenMode", _SCREEN_MODES), "defaultIsFullScreen=fullscreenMode"),
    **_each(INT, "defaultScreenWidth defaultScreenHeight", bare=True),
    **_each(BOOL, "gpuSkinning runInBackground stripEngineCode", bare=True),
    **_each(BOOL, "allowedAutorotateToLandscapeLeft allowedAutorotateToLandscapeRight", bare=True),
    **_each(BOOL, "allowedAutorotateToPortrait allowedAutorotateToPortraitUpsideDown", bare=True),
    **_each(BOOL, "showUnitySplashScreen"),
}
_PHYSICS = {
    **_each(COMMON_STRUCTS["Vector3"], "gravity"),
    **_each(FLOAT, "defaultContactOffset sleepThreshold bounceThreshold defaultMaxDepenetrationVelocity"),
    **_each(INT, "defaultSolverIterations defaultSolverVelocityIterations"),
    **_each(BOOL, "queriesHitBackfaces queriesHitTriggers autoSimulation autoSyncTransforms reuseCollisionCallbacks"),
    **_each(FLOAT, "interCollisionDistance=m_ClothInterCollisionDistance"),
    **_each(FLOAT, "interCollisionStiffness=m_ClothInterCollisionStiffness"),
}
_PHYSICS_2D = {
    **_each(COMMON_STRUCTS["Vector2"], "gravity"),
    **_each(FLOAT, "defaultContactOffset"),
    **_each(INT, "velocityIterations positionIterations"),
    **_each(BOOL, "queriesHitTriggers queriesStartInColliders callbacksOnDisable"),
    **_each(BOOL, "reuseCollisionCallbacks autoSyncTransforms"),
}
_GRAPHICS = {
    **_each(_PIPELINE, "renderPipelineAsset=m_CustomRenderPipeline"),
    **_each(_enum("TransparencySortMode", "Default Perspective Orthographic CustomAxis"), "transparencySortMode"),
    **_each(COMMON_STRUCTS["Vector3"], "transparencySortAxis"),
    **_each(BOOL, "lightsUseLinearIntensity lightsUseColorTemperature logWhenShaderIsCompiled"),
    **_each(_UINT, "defaultRenderingLayerMask"),
}
_TIME = {
    **_each(FLOAT, "fixedDeltaTime=Fixed~Timestep maximumDeltaTime=Maximum~Allowed~Timestep timeScale"),
    **_each(FLOAT, "maximumParticleDeltaTime=Maximum~Particle~Timestep"),
}
_AUDIO = {
    **_each(_enum("AudioSpeakerMode", _SPEAKERS), "speakerMode=Default~Speaker~Mode"),
    **_each(INT, "dspBufferSize=m_RequestedDSPBufferSize,m_DSPBufferSize sampleRate"),
    **_each(INT, "numRealVoices=m_RealVoiceCount numVirtualVoices=m_VirtualVoiceCount"),
    **_each(FLOAT, "volume"),
}
TIER = {
    **_each(_enum("ShaderQuality", "Low Medium High"), "standardShaderQuality", bare=True),
    **_each(_enum("RenderingPath", "VertexLit Forward DeferredLighting DeferredShading"), "renderingPath", bare=True),
    **_each(BOOL, "hdr=useHDR"),
    **_each(_enum("CameraHDRMode", FP16=1, R11G11B10=2), "hdrMode", bare=True),
    **_each(INT, "realtimeGICPUUsage", bare=True),
}
_TAGS = Section(
    "tagsAndLayers",
    "TagManager",
    {},
    {
        "tags": _NAMES,
        "layers": _NAMES,
        "m_SortingLayers": _list_of("SortingLayer", {"name": STRING, "uniqueID": _UINT, "locked": BOOL}),
    },
)
_SIMULATION = _enum("SimulationMode", "FixedUpdate Update Script")

SECTIONS = {
    "player": Section(
        "playerSettings",
        "ProjectSettings",
        _PLAYER,
        {"activeInputHandler": _enum("ActiveInputHandler", "InputManager InputSystem Both")},
    ),
    "quality": Section(
        "qualitySettings",
        "QualitySettings",
        _each(INT, "currentLevel=m_CurrentQuality"),
        {
            "m_QualitySettings": _list_of(
                "QualityLevel", types_of(QUALITY_LEVEL) | {"name": STRING, "customRenderPipeline": _PIPELINE}
            )
        },
    ),
    "physics": Section(
        "physicsSettings",
        "DynamicsManager",
        _PHYSICS,
        _MATRIX | {"m_SimulationMode": _SIMULATION},
    ),
    "physics2d": Section("physics2DSettings", "Physics2DSettings", _PHYSICS_2D, _MATRIX),
    "tags": _TAGS,
    "layers": _TAGS,
    "input": Section("inputSettings", "InputManager", {}, {"m_Axes": _list_of("InputAxis", types_of(AXIS))}),
    "graphics": Section(
        "graphicsSettings",
        "GraphicsSettings",
        _GRAPHICS,
        {"m_TierSettings": _list_of("Tier", {"m_Settings": FieldType("struct", "Settings", members=types_of(TIER))})},
    ),
    "build": Section(
        "buildSettings",
        "EditorBuildSettings",
        {},
        {"m_Scenes": _list_of("BuildScene", {"enabled": BOOL, "path": STRING, "guid": STRING})},
    ),
    "time": Section("timeSettings", "TimeManager", _TIME),
    "audio": Section("audioSettings", "AudioManager", _AUDIO),
}
