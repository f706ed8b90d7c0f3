using System;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Scenewright
{
    static class Pictures
    {
        /// <summary>Through an object's `camera`, or one that is described. RGB bytes from the bottom row up, in Base64.</summary>
        public static object Take(Map request)
        {
            int width = (int)request.Whole("width"), height = (int)request.Whole("height");
            if (request.Has("camera")) return Render(Objects.Get<GameObject>(request["camera"]).GetComponent<Camera>(), width, height);
            var scene = Hierarchy.Named(request.Text("scene"));
            var eye = new GameObject("Scenewright") { hideFlags = HideFlags.HideAndDontSave };
            try
            {
                var turn = Quaternion.LookRotation(Play.Vector(request["forward"]), Play.Vector(request["up"]));
                eye.transform.SetPositionAndRotation(Play.Vector(request["position"]), turn);
                var camera = eye.AddComponent<Camera>();
                camera.enabled = false;
                camera.fieldOfView = (float)request.Number("fieldOfView");
                camera.orthographic = request.Has("size");
                if (request.Has("size")) camera.orthographicSize = (float)request.Number("size");
                camera.nearClipPlane = (float)request.Number("near");
                camera.farClipPlane = (float)request.Number("far");
                if (Hierarchy.IsStage(scene)) camera.scene = scene;
                return Render(camera, width, height);
            }
            finally { Object.DestroyImmediate(eye); }
        }

        static string Render(Camera camera, int width, int height)
        {
            RenderTexture target = camera.targetTexture, active = RenderTexture.active;
            var surface = RenderTexture.GetTemporary(width, height, 24);
            var pixels = new Texture2D(width, height, TextureFormat.RGB24, false);
            try
            {
                camera.targetTexture = surface;
                camera.Render();
                RenderTexture.active = surface;
                pixels.ReadPixels(new Rect(0, 0, width, height), 0, 0);
                return Convert.ToBase64String(pixels.GetRawTextureData());
            }
            finally
            {
                camera.targetTexture = target;
                RenderTexture.active = active;
                RenderTexture.ReleaseTemporary(surface);
                Object.DestroyImmediate(pixels);
            }
        }
    }
}
