using System;
using System.Linq;
using UnityEditor;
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
            if (request.Has("camera")) return WithOverlays(Objects.Get<GameObject>(request["camera"]).GetComponent<Camera>(), width, height);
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
                TakePipelineSettings(eye);
                return Render(camera, width, height);
            }
            finally { Object.DestroyImmediate(eye); }
        }

        /// <summary>A texture that a tool returned, with the tag that `Tagged` gives it.</summary>
        public static object Of(Texture texture)
        {
            var readable = texture as Texture2D;
            var bytes = readable != null && readable.isReadable
                ? Convert.ToBase64String(readable.GetPixels32().SelectMany(each => new[] { each.r, each.g, each.b }).ToArray())
                : Drawn(texture.width, texture.height, surface => Graphics.Blit(texture, surface));
            return new object[] { "picture", texture.width, texture.height, bytes };
        }

        // URP and HDRP keep post-processing and exposure in a component beside the camera.
        static void TakePipelineSettings(GameObject eye)
        {
            if (Camera.main == null) return;
            foreach (var settings in Camera.main.gameObject.GetComponents<MonoBehaviour>())
            {
                if (settings == null || !settings.GetType().Name.EndsWith("AdditionalCameraData", StringComparison.Ordinal)) continue;
                var copy = eye.AddComponent(settings.GetType());
                EditorUtility.CopySerializedManagedFieldsOnly(settings, copy);
                using (var serialized = new SerializedObject(copy))
                {
                    var stack = serialized.FindProperty("m_Cameras");
                    if (stack != null) stack.arraySize = 0;
                    serialized.ApplyModifiedPropertiesWithoutUndo();
                }
            }
        }

        // No camera draws an overlay canvas, so for one frame each becomes this camera's.
        static string WithOverlays(Camera camera, int width, int height)
        {
            var overlays = Hierarchy.InScenes<Canvas>()
                .Where(each => each.isActiveAndEnabled && each.isRootCanvas && each.renderMode == RenderMode.ScreenSpaceOverlay)
                .Select(each => new { Canvas = each, each.worldCamera, each.planeDistance }).ToList();
            var mask = camera.cullingMask;
            try
            {
                foreach (var each in overlays)
                {
                    each.Canvas.renderMode = RenderMode.ScreenSpaceCamera;
                    each.Canvas.worldCamera = camera;
                    each.Canvas.planeDistance = camera.nearClipPlane + 0.01f;
                    camera.cullingMask |= 1 << each.Canvas.gameObject.layer;
                }
                return Render(camera, width, height);
            }
            finally
            {
                camera.cullingMask = mask;
                foreach (var each in overlays)
                {
                    each.Canvas.planeDistance = each.planeDistance;
                    each.Canvas.worldCamera = each.worldCamera;
                    each.Canvas.renderMode = RenderMode.ScreenSpaceOverlay;
                }
                Canvas.ForceUpdateCanvases();
            }
        }

        static string Render(Camera camera, int width, int height) => Drawn(width, height, surface =>
        {
            var target = camera.targetTexture;
            camera.targetTexture = surface;
            try
            {
                Canvas.ForceUpdateCanvases();
                camera.Render();
            }
            finally { camera.targetTexture = target; }
        });

        static string Drawn(int width, int height, Action<RenderTexture> draw)
        {
            var active = RenderTexture.active;
            var surface = RenderTexture.GetTemporary(width, height, 24);
            var pixels = new Texture2D(width, height, TextureFormat.RGB24, false);
            try
            {
                draw(surface);
                RenderTexture.active = surface;
                pixels.ReadPixels(new Rect(0, 0, width, height), 0, 0);
                return Convert.ToBase64String(pixels.GetRawTextureData());
            }
            finally
            {
                RenderTexture.active = active;
                RenderTexture.ReleaseTemporary(surface);
                Object.DestroyImmediate(pixels);
            }
        }
    }
}
