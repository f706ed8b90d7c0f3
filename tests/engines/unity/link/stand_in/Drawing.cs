using System;
using System.Linq;
using StandIn;

namespace UnityEngine
{
    public enum TextureFormat { RGB24 }
    public enum RenderMode { ScreenSpaceOverlay, ScreenSpaceCamera }
    public struct Rect { public Rect(float x, float y, float width, float height) { } }
    public struct Color32 { public byte r, g, b, a; }
    public static class Graphics { public static void Blit(Texture source, RenderTexture target) => target.Shade = 255; }

    public static class SystemInfo
    {
        public static Rendering.GraphicsDeviceType graphicsDeviceType =>
            Environment.GetCommandLineArgs().Contains("-nographics") ? Rendering.GraphicsDeviceType.Null : Rendering.GraphicsDeviceType.Vulkan;
    }

    public class RenderTexture
    {
        public static RenderTexture active;
        internal byte Shade;
        public static RenderTexture GetTemporary(int width, int height, int depthBuffer) => new RenderTexture();
        public static void ReleaseTemporary(RenderTexture texture) { }
    }

    [Serializable]
    public class Texture : Object { public int width, height; }

    /// <summary>What is read into it is red in its lower half and blue above, as bright as the camera drew.</summary>
    [Serializable, Saves(28, "m_Name: ''")]
    public class Texture2D : Texture
    {
        readonly byte[] bytes;

        public Texture2D(int width, int height, TextureFormat format, bool mipChain)
        {
            bytes = new byte[(this.width = width) * (this.height = height) * 3];
        }

        public bool isReadable => true;
        public byte[] GetRawTextureData() => bytes;
        public Color32[] GetPixels32() => Enumerable.Range(0, width * height).Select(at => new Color32 { r = bytes[at * 3], g = bytes[at * 3 + 1], b = bytes[at * 3 + 2] }).ToArray();
        public void SetPixel(int x, int y, Color color) => new[] { color.r, color.g, color.b }.Select(each => (byte)(each * 255)).ToArray().CopyTo(bytes, (y * width + x) * 3);

        public void ReadPixels(Rect source, int x, int y)
        {
            for (var at = 0; at < bytes.Length; at += 3) bytes[at < bytes.Length / 2 ? at : at + 2] = RenderTexture.active.Shade;
        }
    }

    [Serializable, Saves(20, SavesAttribute.Component + "m_Enabled: true")]
    public class Camera : Behaviour
    {
        public float fieldOfView, orthographicSize, nearClipPlane, farClipPlane;
        public bool orthographic;
        public int cullingMask;
        [NonSerialized] public SceneManagement.Scene scene;
        [NonSerialized] public RenderTexture targetTexture;

        public static Camera main => World.Now.InScenes<Camera>().FirstOrDefault(each => each.gameObject.tag == "MainCamera");

        /// <summary>A canvas of its own dims the picture. An overlay is drawn by no camera (the manual's page on Canvas).</summary>
        public void Render() => targetTexture.Shade = (byte)(World.Now.InScenes<Canvas>().Any(each =>
            each.renderMode == RenderMode.ScreenSpaceCamera && each.worldCamera == this && (cullingMask >> each.gameObject.layer & 1) == 1) ? 128 : 255);
    }

    [Serializable, Saves(223, SavesAttribute.Component + "m_Enabled: true, m_RenderMode: 2")]
    public class Canvas : Behaviour
    {
        public Camera worldCamera;
        public float planeDistance;

        public bool isRootCanvas => true;
        public RenderMode renderMode { get { return (RenderMode)(long)this["m_RenderMode"].Value; } set { this["m_RenderMode"].Value = (long)value; } }
        public static void ForceUpdateCanvases() { }
    }
}

namespace UnityEngine.Rendering
{
    public enum GraphicsDeviceType { Null, Vulkan }
    public static class GraphicsSettings { public static object currentRenderPipeline => World.Now.IsUniversal ? new Universal.UniversalRenderPipelineAsset() : null; }
}

namespace UnityEngine.Rendering.Universal
{
    public class UniversalRenderPipelineAsset { }

    [Serializable, Saves(114, SavesAttribute.Script + "m_UsePipelineSettings: true", Guid = "474bcb49853aa07438625e644c072ee6")]
    public class UniversalAdditionalLightData : MonoBehaviour { }
}
