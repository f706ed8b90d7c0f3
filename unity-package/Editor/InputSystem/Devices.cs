using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.LowLevel;

namespace Scenewright
{
    /// <summary>Presses the Input System's controls. Its assembly is compiled only where that package is installed.</summary>
    [InitializeOnLoad]
    static class Devices
    {
        static readonly List<InputDevice> Added = new List<InputDevice>();
        static Action restoreSettings;

        static Devices()
        {
            Controls.SetInInputSystem = Set;
            AssemblyReloadEvents.beforeAssemblyReload += Restore;
            EditorApplication.playModeStateChanged += _ => Restore();
        }

        static void Set(IEnumerable<string> paths, float value)
        {
            IgnoreFocus();
            // An event holds a device's whole state, so a second one would undo the first.
            foreach (var controls in paths.Select(Find).ToList().GroupBy(each => each.device))
            {
                InputSystem.EnableDevice(controls.Key);
                using (StateEvent.From(controls.Key, out var state))
                {
                    foreach (var control in controls) control.WriteValueIntoEvent(value, state);
                    InputSystem.QueueEvent(state);
                }
            }
        }

        static InputControl<float> Find(string path)
        {
            var layout = InputControlPath.TryGetDeviceLayout(path);
            if (InputSystem.GetDevice(layout) == null) Added.Add(InputSystem.AddDevice(layout));
            var control = InputSystem.FindControl(path) as InputControl<float>;
            if (control == null) throw new Refusal($"{path} is no key, button or direction of a stick.");
            return control;
        }

        // By default a game gets no input while its view lacks the focus.
        static void IgnoreFocus()
        {
            if (restoreSettings != null) return;
            var settings = InputSystem.settings;
            var inBackground = settings.backgroundBehavior;
            var inEditor = settings.editorInputBehaviorInPlayMode;
            restoreSettings = () =>
            {
                settings.backgroundBehavior = inBackground;
                settings.editorInputBehaviorInPlayMode = inEditor;
            };
            settings.backgroundBehavior = InputSettings.BackgroundBehavior.IgnoreFocus;
            settings.editorInputBehaviorInPlayMode = InputSettings.EditorInputBehaviorInPlayMode.AllDeviceInputAlwaysGoesToGameView;
        }

        static void Restore()
        {
            restoreSettings?.Invoke();
            restoreSettings = null;
            Added.ForEach(InputSystem.RemoveDevice);
            Added.Clear();
        }
    }
}
