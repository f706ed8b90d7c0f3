using System;
using System.Globalization;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;

namespace Scenewright
{
    /// <summary>An editor with no window that `scenewright unity start` runs. It ends by itself once it is idle.</summary>
    static class Resident
    {
        const string OpenedKey = "Scenewright.Opened", QuittingKey = "Scenewright.Quitting", UnsavedFolder = "Library/Scenewright/Unsaved";
        // Time for the reply to `quit` to leave.
        const double PartingSeconds = 0.2;

        static readonly string IdleSeconds = Argument("-scenewrightIdle");
        static double endsAt = -1;

        static bool IsQuitting => SessionState.GetBool(QuittingKey, false);

        public static bool IsOn => Application.isBatchMode && IdleSeconds != null;

        static string Argument(string name) => Environment.GetCommandLineArgs().SkipWhile(each => each != name).Skip(1).FirstOrDefault();

        public static void NoteUse()
        {
            if (IsOn && !IsQuitting) endsAt = EditorApplication.timeSinceStartup + double.Parse(IdleSeconds, CultureInfo.InvariantCulture);
        }

        public static object Quit(Map request)
        {
            if (!IsOn) throw new Refusal("A person has this editor open, and only they close it.");
            Debug.Log("Scenewright: ending as asked.");
            SessionState.SetBool(QuittingKey, true);
            endsAt = EditorApplication.timeSinceStartup + PartingSeconds;
            return null;
        }

        public static void Advance()
        {
            if (!IsOn) return;
            if (!SessionState.GetBool(OpenedKey, false))
            {
                SessionState.SetBool(OpenedKey, true);
                var scene = Argument("-scenewrightScene");
                if (scene != null) EditorSceneManager.OpenScene(scene, OpenSceneMode.Single);
            }
            if (endsAt < 0 || Jobs.IsRunning) NoteUse();
            if (EditorApplication.timeSinceStartup < endsAt) return;
            if (!IsQuitting && EditorApplication.isPlaying)
            {
                // A scene's unsaved changes are out of reach until play has ended.
                EditorApplication.isPlaying = false;
                return;
            }
            if (!IsQuitting) KeepUnsaved();
            Link.Quit();
            EditorApplication.Exit(0);
        }

        // Nobody asked for a save, and nobody agreed to lose the changes either.
        static void KeepUnsaved()
        {
            Debug.Log("Scenewright: ending because it is idle.");
            var folder = $"{UnsavedFolder}/{DateTime.Now.ToString("yyyyMMdd-HHmmss", CultureInfo.InvariantCulture)}";
            foreach (var scene in Hierarchy.Scenes().Where(each => each.isDirty && !Hierarchy.IsStage(each)).ToList())
            {
                var copy = $"{folder}/{(scene.path == "" ? "Untitled.unity" : scene.path)}";
                Directory.CreateDirectory(Path.GetDirectoryName(copy));
                var outcome = EditorSceneManager.SaveScene(scene, copy, true) ? $"are in {copy}" : "are lost";
                Debug.Log($"Scenewright: the unsaved changes to {Hierarchy.PathOf(scene)} {outcome}.");
            }
        }
    }
}
