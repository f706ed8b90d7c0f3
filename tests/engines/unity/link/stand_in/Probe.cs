using System;
using System.Collections.Generic;
using StandIn;
using UnityEngine;
using S = StandIn.SavesAttribute;

/// <summary>The self-test's script, with a field of each kind that a script can have in 2022.3.</summary>
[Serializable, Saves(114, S.Script + "whole: 0, flag: false, number: 0.0, text: '', color@Color: " + Rgba + ", material: &Material, mask@LayerMask: " + S.Mask
    + ", choice@Enum: 0, vector2@Vector2: {x: 0.0, y: 0.0}, vector3@Vector3: " + S.Zero + ", vector4@Vector4: {x: 0.0, y: 0.0, z: 0.0, w: 0.0}, "
    + "rect@Rect: {serializedVersion: 2, x: 0.0, y: 0.0, width: 0.0, height: 0.0}, list: [0.0], letter@Character: 0, "
    + "curve@AnimationCurve: {serializedVersion: 2, m_Curve: [{serializedVersion: 3, time: 0.0, value: 0.0, inSlope: 0.0, outSlope: 0.0, tangentMode: 0, "
    + "weightedMode: 0, inWeight: 0.0, outWeight: 0.0}], m_PreInfinity: 2, m_PostInfinity: 2, m_RotationOrder: 4}, "
    + "bounds@Bounds: {m_Center: " + S.Zero + ", m_Extent: " + S.Zero + "}, gradient@Gradient: {serializedVersion: 2, " + Keys + "}, "
    + "turn@Quaternion: " + S.NoTurn + ", exposed@ExposedReference: {exposedName: '', defaultValue: &Object}, cell2@Vector2Int: {x: 0, y: 0}, "
    + "cell3@Vector3Int: " + Cell + ", area@RectInt: {x: 0, y: 0, width: 0, height: 0}, block@BoundsInt: {m_Position: " + Cell + ", m_Size: " + Cell + "}, "
    + "hash@Hash128: {serializedVersion: 2, Hash: ''}")]
public class ScenewrightProbe : MonoBehaviour
{
    const string Rgba = "{r: 0.0, g: 0.0, b: 0.0, a: 0.0}", Cell = "{x: 0, y: 0, z: 0}";
    const string Keys = "key0: " + Rgba + ", key1: " + Rgba + ", key2: " + Rgba + ", key3: " + Rgba + ", key4: " + Rgba + ", key5: " + Rgba + ", key6: " + Rgba
        + ", key7: " + Rgba + ", ctime0: 0, ctime1: 0, ctime2: 0, ctime3: 0, ctime4: 0, ctime5: 0, ctime6: 0, ctime7: 0, atime0: 0, atime1: 0, atime2: 0, "
        + "atime3: 0, atime4: 0, atime5: 0, atime6: 0, atime7: 0, m_Mode: 0, m_ColorSpace: -1, m_NumColorKeys: 2, m_NumAlphaKeys: 2";

    int frames, clicks, presses;
    bool isHeld;
    readonly List<string> seen = new List<string>();

    public float Score { get; private set; } = float.NaN;
    public int Dangerous => throw new InvalidOperationException("A getter was run.");

    public void Click() => clicks++;

    internal override void Update()
    {
        frames++;
        seen.AddRange(World.Now.Held.FindAll(each => !seen.Contains(each)));
        if (!isHeld && World.Now.Held.Count > 0) presses++;
        isHeld = World.Now.Held.Count > 0;
    }
}

/// <summary>The other kinds: those of later versions, and those that need more than a field.</summary>
[Serializable, Saves(114, S.Script + "layers@RenderingLayerMask: {serializedVersion: 0, m_Bits: 1}, buffer: {size@FixedBufferSize: 4}, "
    + "managed@ManagedReference: {speed: 1.5}, entity@EntityId: {value: 0}, scene@LoadableSceneId: {value: 0}, "
    + "loadable@LoadableObjectId: {value: 0}, entries: [{id@GUID: {value: 0}, count: 0}], after: 7")]
public class Novelties : MonoBehaviour { }
