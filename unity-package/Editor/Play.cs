using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Scenewright
{
    /// <summary>Play mode, and the members of running objects, which hold what is not serialized.</summary>
    static class Play
    {
        const string BackgroundKey = "Scenewright.RanInBackground";

        static double stepUntil = -1;

        /// <summary>What Run In Background was before an agent began to play, as 0 or 1. Otherwise -1.</summary>
        static int RanInBackground => SessionState.GetInt(BackgroundKey, -1);

        public static bool IsBusy =>
            stepUntil >= 0 || EditorApplication.isPlaying != EditorApplication.isPlayingOrWillChangePlaymode || (RanInBackground >= 0 && State != "paused");

        public static string State => !EditorApplication.isPlaying ? "stopped" : EditorApplication.isPaused ? "paused" : "playing";

        public static Map Describe() => new Map
        {
            ["state"] = State,
            ["time"] = Time.timeAsDouble,
            ["frame"] = Time.frameCount,
            ["stepping"] = stepUntil >= 0 || Controls.IsBusy,
        };

        // Each takes effect after the reply has gone, which a reload would otherwise lose.
        public static object Change(Map request)
        {
            var to = request.Text("to");
            stepUntil = to == "step" ? Time.timeAsDouble + request.Number("seconds") : -1;
            if (to != "stopped" && RanInBackground < 0) SessionState.SetInt(BackgroundKey, Application.runInBackground ? 1 : 0);
            if (to != "stopped") Application.runInBackground = true;
            EditorApplication.isPaused = to == "paused" || to == "step";
            if (to == "playing" || to == "stopped") EditorApplication.isPlaying = to == "playing";
            return null;
        }

        // In the editor it is the project's own setting.
        public static void RestoreBackgroundSetting()
        {
            if (RanInBackground >= 0) Application.runInBackground = RanInBackground == 1;
            SessionState.SetInt(BackgroundKey, -1);
        }

        /// <summary>While stepping, a frame a tick.</summary>
        public static void Advance()
        {
            if (State == "stopped") RestoreBackgroundSetting();
            if (stepUntil < 0) return;
            if (State != "paused" || Time.timeScale == 0 || Time.timeAsDouble >= stepUntil - 1e-4) stepUntil = -1;
            else EditorApplication.Step();
        }

        /// <summary>Reads a property (with `of`, those of its items), or with `arguments` calls a method. By name, to need no module.</summary>
        public static object Member(Map request)
        {
            if (!EditorApplication.isPlaying) throw new Refusal("Unity is not playing. Call play_start first.");
            var target = Objects.Get<Object>(request["object"]);
            var name = request.Text("name");
            if (request.Has("of"))
                return ((IEnumerable<object>)Property(target, name))
                    .Select(item => request.Items("of").Select(each => Plain(Property(item, (string)each)))).ToList();
            if (!request.Has("arguments")) return Plain(Property(target, name));
            var given = request.Items("arguments");
            foreach (var method in target.GetType().GetMethods().Where(each => each.Name == name && each.GetParameters().Length == given.Count))
            {
                var arguments = method.GetParameters().Zip(given, (wanted, value) => Typed(value, wanted.ParameterType)).ToArray();
                if (arguments.Zip(given, (made, value) => made != null || value == null).All(fits => fits)) return Plain(method.Invoke(target, arguments));
            }
            throw new Refusal($"{target.GetType().Name} has no method {name} that takes these arguments.");
        }

        static object Property(object target, string name) => target.GetType().GetProperty(name)?.GetValue(target);

        public static Vector3 Vector(object value)
        {
            var axes = ((List<object>)value).Select(axis => Convert.ToSingle(axis, CultureInfo.InvariantCulture)).ToList();
            return new Vector3(axes[0], axes[1], axes[2]);
        }

        /// <summary>Null if the value is of another type.</summary>
        static object Typed(object value, Type type)
        {
            if (value is List<object> && type == typeof(Vector2)) return new Vector2(Vector(value).x, Vector(value).y);
            if (value is List<object>) return type == typeof(Vector3) ? (object)Vector(value) : null;
            if (value is string && type.IsEnum) return Enum.Parse(type, (string)value, true);
            if (value is long && type == typeof(int)) return (int)(long)value;
            if (value is double && type == typeof(float)) return (float)(double)value;
            return type.IsInstanceOfType(value) ? value : null;
        }

        static object Plain(object value)
        {
            if (value is Vector3) return new[] { ((Vector3)value).x, ((Vector3)value).y, ((Vector3)value).z };
            if (value is Vector2) return new[] { ((Vector2)value).x, ((Vector2)value).y, 0 };
            return value == null || value is bool || value is int || value is float ? value : value.ToString();
        }
    }
}
