// Both input systems end in one set of what is held, which the game's scripts see in the next frame.
using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;

namespace UnityEngine
{
    public enum KeyCode { None, Return = 13, Space = 32, Alpha1 = 49, W = 119, LeftShift = 304, Mouse0 = 323, Mouse6 = 329 }
    public enum EventType { MouseDown, MouseUp, KeyDown = 4, KeyUp }
    public class Event { public EventType type; public KeyCode keyCode; public int button; }
}

namespace UnityEditor
{
    using UnityEngine;

    public static class EditorGUIUtility
    {
        public static void QueueGameViewInputEvent(Event sent)
        {
            var name = sent.type >= EventType.KeyDown ? sent.keyCode.ToString() : "Mouse" + sent.button;
            if (sent.type == EventType.KeyDown || sent.type == EventType.MouseDown) World.Now.Held.Add(name);
            else World.Now.Held.Remove(name);
        }
    }
}

namespace UnityEngine.InputSystem
{
    using LowLevel;

    public class InputDevice { internal string Layout; }
    public class InputControl { public InputDevice device; internal string Path; }
    public class InputControl<T> : InputControl { public void WriteValueIntoEvent(float value, StateEvent state) => state.Values[Path] = value; }
    public static class InputControlPath { public static string TryGetDeviceLayout(string path) => path.Substring(1, path.IndexOf('>') - 1); }

    public class InputSettings
    {
        public enum BackgroundBehavior { ResetAndDisableNonBackgroundDevices, IgnoreFocus }
        public enum EditorInputBehaviorInPlayMode { PointersAndKeyboardsRespectGameViewFocus, AllDeviceInputAlwaysGoesToGameView }
        public BackgroundBehavior backgroundBehavior;
        public EditorInputBehaviorInPlayMode editorInputBehaviorInPlayMode;
    }

    public static class InputSystem
    {
        internal static readonly List<InputDevice> Devices = new List<InputDevice> { new InputDevice { Layout = "Keyboard" } };

        public static InputSettings settings { get; } = new InputSettings();
        public static InputDevice GetDevice(string layout) => Devices.Find(each => each.Layout == layout);
        public static void EnableDevice(InputDevice device) { }
        public static void RemoveDevice(InputDevice device) => Devices.Remove(device);

        public static InputDevice AddDevice(string layout)
        {
            Devices.Add(new InputDevice { Layout = layout });
            return Devices.Last();
        }

        public static InputControl FindControl(string path)
        {
            var control = path.EndsWith("Stick") ? new InputControl() : new InputControl<float>();
            control.Path = path;
            control.device = GetDevice(InputControlPath.TryGetDeviceLayout(path));
            return control;
        }

        /// <summary>An event replaces its device's whole state. Without the focus it is the editor's (InputSettings.cs of 1.14).</summary>
        public static void QueueEvent(StateEvent state)
        {
            if (World.Now.IsUnfocused && (settings.backgroundBehavior == 0 || settings.editorInputBehaviorInPlayMode == 0)) return;
            World.Now.Held.RemoveAll(path => path.StartsWith($"<{state.Device.Layout}>"));
            World.Now.Held.AddRange(state.Values.Where(each => each.Value > 0).Select(each => each.Key));
        }
    }
}

namespace UnityEngine.InputSystem.LowLevel
{
    public class StateEvent : IDisposable
    {
        internal InputDevice Device;
        internal readonly Dictionary<string, float> Values = new Dictionary<string, float>();

        public static IDisposable From(InputDevice device, out StateEvent state) => state = new StateEvent { Device = device };
        public void Dispose() { }
    }
}
