using System;

namespace UnityEngine
{
    public struct Vector2 { public float x, y; public Vector2(float x, float y) { this.x = x; this.y = y; } }
    [Serializable] public struct Vector3 { public float x, y, z; public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; } }
    public struct Vector4 { public float x, y, z, w; public Vector4(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; } }
    public struct Vector2Int { public int x { get; } public int y { get; } public Vector2Int(int x, int y) { this.x = x; this.y = y; } }
    public struct Vector3Int { public int x { get; } public int y { get; } public int z { get; } public Vector3Int(int x, int y, int z) { this.x = x; this.y = y; this.z = z; } }
    public struct Color { public float r, g, b, a; public Color(float r, float g, float b, float a) { this.r = r; this.g = g; this.b = b; this.a = a; } }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
        public static Quaternion LookRotation(Vector3 forward, Vector3 up) => new Quaternion();
    }

    public struct Hash128
    {
        string text;
        public static Hash128 Parse(string text) => new Hash128 { text = text };
        public override string ToString() => text;
    }
}
