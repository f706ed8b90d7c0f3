"""The counts, switches and modes that decide whether Unity uses a value. Each is a sibling of that value."""

from typing import Literal

from scenewright.frozen import frozen

ANY = ""
OFF, ON = (0,), (1,)


@frozen
class Governor:
    owner: str
    """The class that has it, or `ANY` for a struct that is known by its keys."""
    values: str
    """A pattern for the paths that it governs, in which every index but 0 is spelt `[1]`."""
    key: str
    allows: tuple[int, ...] = ON
    """Its values under which those are used. It is set to the first."""
    kind: Literal["switch", "override", "feature", "length", "index", "copy", "pair"] = "switch"
    """How it answers a write.

    A switch only says where a value comes from, so it follows when that value changes. An override follows even
    when the value was there already. A feature, such as a motor, is left as it is and named in the result. A length
    is a list's, an index counts up to the digit that ends the value's key, and a copy holds the value again. A pair is
    a list that has an item for each of the written one's.
    """


@frozen
class Derived:
    """A saved value that Unity takes from elsewhere, so that writing it does nothing."""

    owner: str
    values: str
    instead: str
    while_set: str = ""
    """A reference of the same object's, if that is so only while it refers to something."""


@frozen
class Choices:
    """A number that is no enum, and of which Unity takes only a few values."""

    owner: str
    values: str
    allowed: tuple[int, ...]


_IN = r"(.*\.)?"
_BY_AXIS = r"(Size|SizeBySpeed)Module\.[yz]|(Rotation|RotationBySpeed)Module\.[xy]|NoiseModule\.(strength|remap)[YZ]"
# All the axes of one velocity or force must be in one mode, so one axis cannot change its own.
_IN_STEP = r"(Velocity|Force)Module\.(orbital|orbitalOffset)?[xyzXYZ]\."

GOVERNORS = (
    # A Volume's parameters, and those of Post Processing 2.
    Governor(ANY, _IN + "m_Value", "m_OverrideState", kind="override"),
    Governor(ANY, _IN + "value", "overrideState", kind="override"),
    # Cinemachine 3.
    Governor(ANY, r"Priority\.m_Value", "Enabled", kind="override"),
    Governor(ANY, r"Target\.LookAtTarget", "CustomLookAtTarget"),
    # Gradient, MinMaxCurve and MinMaxGradient.
    Governor(ANY, _IN + "ctime[0-7]", "m_NumColorKeys", kind="index"),
    Governor(ANY, _IN + "atime[0-7]", "m_NumAlphaKeys", kind="index"),
    Governor(ANY, _IN + "key[2-7]", "m_NumColorKeys", kind="index"),
    Governor("ParticleSystem", _IN_STEP + "minScalar", "minMaxState", (3,), "feature"),
    Governor("ParticleSystem", _IN_STEP + "maxCurve", "minMaxState", (1, 2), "feature"),
    Governor("ParticleSystem", _IN_STEP + "minCurve", "minMaxState", (2,), "feature"),
    Governor(ANY, _IN + "minScalar", "minMaxState", (3,)),
    Governor(ANY, _IN + "maxCurve", "minMaxState", (1, 2)),
    Governor(ANY, _IN + "minCurve", "minMaxState", (2,)),
    Governor(ANY, _IN + "maxColor", "minMaxState", (0, 2)),
    Governor(ANY, _IN + "minColor", "minMaxState", (2,)),
    Governor(ANY, _IN + "maxGradient", "minMaxState", (1, 3, 4)),
    Governor(ANY, _IN + "minGradient", "minMaxState", (3,)),
    # Particles.
    Governor("ParticleSystem", r"EmissionModule\.m_Bursts", "m_BurstCount", kind="length"),
    Governor("ParticleSystem", r"\w+Module\.(?!enabled$)\w+", "enabled", kind="feature"),
    Governor("ParticleSystem", r"InitialModule\.startSize[YZ]", "size3D"),
    Governor("ParticleSystem", r"InitialModule\.startRotation[XY]", "rotation3D"),
    Governor("ParticleSystem", _BY_AXIS, "separateAxes"),
    Governor("ParticleSystem", r"ClampVelocityModule\.[xyz]", "separateAxis"),
    Governor("ParticleSystem", r"NoiseModule\.remap[YZ]?", "remapEnabled"),
    Governor("ParticleSystem", "randomSeed", "autoRandomSeed", OFF),
    Governor("ParticleSystemRenderer", "m_VertexStreams", "m_UseCustomVertexStreams"),
    Governor("ParticleSystemRenderer", "m_TrailVertexStreams", "m_UseCustomTrailVertexStreams"),
    # Physics.
    *(Governor(body, "m_CenterOfMass", "m_ImplicitCom", OFF) for body in ("Rigidbody", "ArticulationBody")),
    *(Governor(body, r"m_Inertia\w+", "m_ImplicitTensor", OFF) for body in ("Rigidbody", "ArticulationBody")),
    Governor("ArticulationBody", r"m_ParentAnchor\w+", "m_MatchAnchors", OFF),
    Governor("ArticulationBody", r"m_ParentAnchor\w+", "m_ComputeParentAnchor", OFF),
    Governor("Rigidbody2D", "m_Mass", "m_UseAutoMass", OFF),
    *(Governor(joint, "m_ConnectedAnchor", "m_AutoConfigureConnectedAnchor", OFF) for joint in ("Joint", "Joint2D")),
    Governor("Joint2D", "m_Distance", "m_AutoConfigureDistance", OFF),
    Governor("Joint2D", "m_(Linear|Angular)Offset", "m_AutoConfigureOffset", OFF),
    Governor("Joint2D", "m_Target", "m_AutoConfigureTarget", OFF),
    Governor("Joint2D", "m_Angle", "m_AutoConfigureAngle", OFF),
    *(Governor(joint, "m_Motor", "m_UseMotor", kind="feature") for joint in ("Joint", "Joint2D")),
    *(Governor(joint, r"m_\w*Limits", "m_UseLimits", kind="feature") for joint in ("Joint", "Joint2D")),
    Governor("HingeJoint", "m_Spring", "m_UseSpring", kind="feature"),
    Governor("Effector2D", "m_ColliderMask", "m_UseColliderMask"),
    *(
        Governor("ParentConstraint", "m_Sources", f"m_{each}Offsets", kind="pair")
        for each in ("Translation", "Rotation")
    ),
    # Navigation.
    Governor(ANY, "m_Area", "m_OverrideArea"),
    Governor(ANY, "m_GenerateLinks", "m_OverrideGenerateLinks"),
    Governor(ANY, "m_VoxelSize", "m_OverrideVoxelSize"),
    Governor(ANY, "m_TileSize", "m_OverrideTileSize"),
    Governor(ANY, "m_CostModifier", "m_IsOverridingCost"),
    Governor(ANY, _IN + "cellSize", "manualCellSize"),
    Governor(ANY, _IN + "tileSize", "manualTileSize"),
    # Drawing and sound.
    Governor("VideoPlayer", "m_Url", "m_DataSource"),
    Governor("VideoPlayer", "m_VideoClip", "m_DataSource", OFF),
    Governor("Light", "m_ColorTemperature", "m_UseColorTemperature"),
    Governor("Light", "m_BoundingSphereOverride", "m_UseBoundingSphereOverride"),
    Governor("Light", r"m_Shadows\.m_CullingMatrixOverride", "m_UseCullingMatrixOverride"),
    Governor("Light", r"m_Shadows\.m_(Strength|Resolution|Bias|NormalBias)", "m_Type", (2, 1), "feature"),
    Governor("Camera", "orthographic size", "orthographic", kind="feature"),
    Governor("Camera", "field of view", "orthographic", OFF, "feature"),
    Governor("Camera", "m_BackGroundColor", "m_ClearFlags", (2,), "feature"),
    Governor("Renderer", "m_RayTracingAccelStructBuildFlags", "m_RayTracingAccelStructBuildFlagsOverride"),
    Governor("SpriteRenderer", "m_Size", "m_DrawMode", (1, 2), "feature"),
    Governor("RenderSettings", r"m_(Fog\w+|LinearFog\w+)", "m_Fog", kind="feature"),
    Governor("AudioSource", "rolloffCustomCurve", "rolloffMode", (2,)),
    # User interface.
    Governor("Image", "m_Fill(Amount|Method|Origin|Clockwise)", "m_Type", (3,), "feature"),
    Governor("Selectable", "m_CaretColor", "m_CustomCaretColor"),
    Governor("Selectable", "m_Colors", "m_Transition", (1,), "feature"),
    Governor("Selectable", "m_SpriteState", "m_Transition", (2,), "feature"),
    Governor("CanvasScaler", "m_(ReferenceResolution|MatchWidthOrHeight)", "m_UiScaleMode", (1,), "feature"),
    Governor("GridLayoutGroup", "m_ConstraintCount", "m_Constraint", (1, 2), "feature"),
    Governor("TMP_Text", "m_fontSize", "m_fontSizeBase", kind="copy"),
    Governor("TMP_Text", "m_fontColor32", "m_fontColor", kind="copy"),
    Governor("TMP_Text", "m_fontSize", "m_enableAutoSizing", OFF, "feature"),
    Governor("TMP_Text", "m_fontSize(Min|Max)", "m_enableAutoSizing", kind="feature"),
    Governor("TMP_Text", "m_fontColorGradient(Preset)?", "m_enableVertexGradient"),
    # Import settings. The first platform is the default one, which overrides nothing.
    Governor("TextureImporter", r"platformSettings\[1\]\.(?!overridden$)\w+", "overridden", kind="override"),
    Governor("TextureImporter", r"platformSettings\[1\]\.textureCompression", "textureFormat", (-1,), "feature"),
    Governor("TextureImporter", "spritePivot", "alignment", (9,)),
    Governor("TextureImporter", r"spriteSheet\.sprites\[[01]\]\.pivot", "alignment", (9,)),
    Governor("AudioImporter", _IN + "sampleRateOverride", "sampleRateSetting", (2,)),
)

DERIVED = (
    Derived("RectTransform", r"m_LocalPosition\.[xy]", "Set anchoredPosition, or use set_transform"),
    Derived(
        "LightmapSettings",
        r"m_LightmapEditorSettings\.(?!m_ReflectionCompression)\w+|m_GISettings\.m_Enable\w+Lightmaps",
        "Use asset_write on the asset that m_LightingSettings names",
        while_set="m_LightingSettings",
    ),
)

CHOICES = (
    Choices("QualitySettings", r"m_QualitySettings\[[01]\]\.antiAliasing", (0, 1, 2, 4, 8)),
    Choices("QualitySettings", r"m_QualitySettings\[[01]\]\.shadowCascades", (0, 1, 2, 4)),
    Choices("TextureImporter", _IN + "maxTextureSize", tuple(2**power for power in range(5, 15))),
)
