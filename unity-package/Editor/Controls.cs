using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Scenewright
{
    /// <summary>Holds keys and buttons for a while of the game's time. They come up even if the caller has gone.</summary>
    public static class Controls
    {
        /// <summary>Null without the Input System package.</summary>
        public static Action<IEnumerable<string>, float> SetInInputSystem;

        // A press and its release must fall in different frames, and the game needs one more to see the release.
        const int LeastFrames = 2;

        static Map held;
        static double until;
        static int frame = -1;

        internal static bool IsBusy => frame >= 0;

        /// <summary>`paths` are the Input System's, and `keys` are names of KeyCodes, for the old Input Manager.</summary>
        internal static object Hold(Map request)
        {
            if (!EditorApplication.isPlaying) throw new Refusal("Unity is not playing. Call play_start first.");
            if (held != null) Set(held, false);
            Set(request, true);
            held = request;
            until = Time.unscaledTimeAsDouble + request.Number("seconds");
            frame = Time.frameCount + LeastFrames;
            EditorApplication.isPaused = false;
            return null;
        }

        internal static void Advance()
        {
            if (!IsBusy) return;
            var isOver = Play.State != "playing";
            if (!isOver && (Time.frameCount < frame || Time.unscaledTimeAsDouble < until)) return;
            var released = held;
            held = null;
            frame = isOver || released == null ? -1 : Time.frameCount + LeastFrames;
            if (released != null && EditorApplication.isPlaying) Set(released, false);
        }

        static void Set(Map request, bool isDown)
        {
            var paths = request.Items("paths").Cast<string>().ToList();
            if (paths.Count > 0 && SetInInputSystem == null) throw new Refusal("The project does not have the Input System package, 1.4 or later.");
            if (paths.Count > 0) SetInInputSystem(paths, isDown ? 1 : 0);
            foreach (string name in request.Items("keys"))
            {
                var key = (KeyCode)Enum.Parse(typeof(KeyCode), name, true);
                var sent = new Event { type = isDown ? EventType.KeyDown : EventType.KeyUp, keyCode = key };
                if (key >= KeyCode.Mouse0 && key <= KeyCode.Mouse6)
                    sent = new Event { type = isDown ? EventType.MouseDown : EventType.MouseUp, button = key - KeyCode.Mouse0 };
                EditorGUIUtility.QueueGameViewInputEvent(sent);
            }
        }
    }
}
