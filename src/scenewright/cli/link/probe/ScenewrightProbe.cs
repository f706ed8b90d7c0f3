using System.Collections.Generic;
using UnityEngine;

/// <summary>The self-test's script. It has a field of each kind, and counts what happens in play.</summary>
public class ScenewrightProbe : MonoBehaviour
{
    public enum Choice { First, Second }

    public int whole;
    public bool flag;
    public float number;
    public string text;
    public Color color;
    public Material material;
    public LayerMask mask;
    public Choice choice;
    public Vector2 vector2;
    public Vector3 vector3;
    public Vector4 vector4;
    public Rect rect;
    public List<float> list;
    public char letter;
    public AnimationCurve curve;
    public Bounds bounds;
    public Gradient gradient;
    public Quaternion turn;
    public ExposedReference<GameObject> exposed;
    public Vector2Int cell2;
    public Vector3Int cell3;
    public RectInt area;
    public BoundsInt block;
    public Hash128 hash;

    [System.NonSerialized] public int frames, clicks, presses;

    public void Click() => clicks++;

    void Update()
    {
        frames++;
        var isPressed = false;
#if ENABLE_LEGACY_INPUT_MANAGER
        isPressed = Input.GetKeyDown(KeyCode.Space);
#endif
#if ENABLE_INPUT_SYSTEM && HAS_INPUT_SYSTEM
        isPressed = UnityEngine.InputSystem.Keyboard.current?.spaceKey.wasPressedThisFrame == true;
#endif
        if (isPressed) presses++;
    }
}
