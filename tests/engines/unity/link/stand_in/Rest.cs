// The parts of the API that need little or no behaviour.
using System;
using System.IO;
using System.Linq;
using StandIn;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEngine
{
    public enum LogType { Error, Warning, Log, Exception }
    public enum RuntimePlatform { LinuxEditor, WindowsEditor }
    public static class GUILayout { public static bool Button(string text) => Host.Draw($"[{text}]"); }
    public class ScriptableObject { public HideFlags hideFlags; public static T CreateInstance<T>() where T : new() => new T(); }

    public static class Application
    {
        public static event Action<string, string, LogType> logMessageReceivedThreaded;
        public static string dataPath => Environment.CurrentDirectory.Replace('\\', '/') + "/Assets";
        public static bool isBatchMode => Host.Role == "batch";
        public static bool runInBackground { get { return World.Now.RunsInBackground; } set { World.Now.RunsInBackground = value; } }
        public static RuntimePlatform platform => Path.DirectorySeparatorChar == '/' ? RuntimePlatform.LinuxEditor : RuntimePlatform.WindowsEditor;

        internal static void Log(object message, LogType type)
        {
            Batch.Log($"{message}");
            logMessageReceivedThreaded?.Invoke($"{message}", "Patrol.Update () (at Assets/Patrol.cs:7)", type);
        }
    }

    public static class Debug
    {
        public static void Log(object message) => Application.Log(message, LogType.Log);
        public static void LogWarning(object message) => Application.Log(message, LogType.Warning);
        public static void LogError(object message) => Application.Log(message, LogType.Error);
    }

    public static class Time
    {
        public static int frameCount => World.Now.Frame;
        public static double timeAsDouble => frameCount * 0.02;
        public static double unscaledTimeAsDouble => timeAsDouble;
        public static float timeScale => 1;
    }
}

namespace UnityEditor
{
    public enum MessageType { Info, Error }
    public class InitializeOnLoadAttribute : Attribute { }
    public class MenuItem : Attribute { internal string Path; public MenuItem(string itemName) { Path = itemName; } }
    public class LightmapEditorSettings { }
    public enum PlayModeStateChange { ExitingPlayMode }
    public static class L10n { public static string Tr(string english) => World.Now.IsTranslated && english == "Select" ? "選択" : english; }

    public class EditorWindow
    {
        public void Repaint() { }

        public static void GetWindow<T>(string title) where T : new()
        {
            var window = new T();
            foreach (var message in new[] { "OnInspectorUpdate", "OnGUI" }) typeof(T).GetMethod(message, Host.Any).Invoke(window, null);
        }
    }

    public static class EditorGUILayout
    {
        public static void HelpBox(string message, MessageType type) => Host.Draw(message);
        public static void LabelField(string label, string text) => Host.Draw($"{label}: {text}");
    }

    public static class AssemblyReloadEvents
    {
        public static event Action beforeAssemblyReload;
        internal static void Announce() => beforeAssemblyReload?.Invoke();
    }

    public static class SessionState
    {
        static T Get<T>(string key, T otherwise) => World.Now.Session.TryGetValue(Host.OnMainThread(key), out var value) ? (T)value : otherwise;
        public static string GetString(string key, string defaultValue) => Get(key, defaultValue);
        public static int GetInt(string key, int defaultValue) => Get(key, defaultValue);
        public static bool GetBool(string key, bool defaultValue) => Get(key, defaultValue);
        public static void SetInt(string key, int value) => World.Now.Session[key] = value;
        public static void SetBool(string key, bool value) => World.Now.Session[key] = value;
        public static void EraseString(string key) => World.Now.Session.Remove(key);

        public static void SetString(string key, string value)
        {
            World.Now.Session[Host.OnMainThread(key)] = value;
            if (key.Contains("Outcome")) Host.MayReload();
        }
    }

    public static class EditorApplication
    {
        public static Action update;
        public static event Action quitting;
        public static event Action<PlayModeStateChange> playModeStateChanged;
        internal static void AnnouncePlayMode() => playModeStateChanged?.Invoke(0);
        public static void Exit(int returnValue) => Batch.End(returnValue);
        internal static void Quit() => quitting?.Invoke();
        internal static void SignalTick() => Host.Signal.Set();
        public static double timeSinceStartup => (DateTime.UtcNow - World.Now.Started).TotalSeconds;
        public static bool isCompiling => Host.WantsReload && Host.Locks == 0;
        public static bool isPlaying { get { return Host.OnMainThread(World.Now.IsPlaying); } set { World.Now.WillPlay = value; } }
        public static bool isPlayingOrWillChangePlaymode => World.Now.WillPlay;
        public static bool isPaused { get { return World.Now.IsPaused; } set { World.Now.IsPaused = value; } }
        public static void LockReloadAssemblies() => Host.Locks++;
        public static void UnlockReloadAssemblies() => Host.Locks--;
        public static bool ExecuteMenuItem(string menuItemPath) => Host.Click(menuItemPath);

        public static void Step()
        {
            World.Now.Frame++;
            foreach (var script in World.Now.InScenes<MonoBehaviour>()) script.Update();
            foreach (var body in World.Now.Scenes[0].Top.GetComponentsInChildren<Rigidbody>(true))
            {
                var at = body.gameObject.transform.Get("m_LocalPosition");
                body.gameObject.transform.Put("m_LocalPosition", at[0] + body.velocity.x * 0.02f);
            }
        }
    }

    public static class EditorUtility
    {
        public static bool scriptCompilationFailed => World.Now.CompilationFailed;
        public static void CopySerializedManagedFieldsOnly(Object source, Object target) => target.State.Fields = source.State.Fields.Clone();
        public static void RequestScriptReload() => Host.WantsReload = true;
        public static bool IsPersistent(Object target) => target.State.Place?.Guid != null;
        public static bool IsDirty(Object target) => target.State.Place.IsDirty;
        public static int GetObjectEnabled(Object target) => target["m_Enabled"] == null ? -1 : (bool)target["m_Enabled"].Value ? 1 : 0;
        public static Object EntityIdToObject(EntityId id) => id.Value >> 32 == 0xFEDCBA98 ? InstanceIDToObject((int)id.Value) : null;

        public static Object InstanceIDToObject(int instanceID)
        {
            var found = World.Now.Objects.ElementAtOrDefault(-instanceID - 1);
            return found == null ? null : found;
        }
    }
}

namespace UnityEditorInternal
{
    public static class InternalEditorUtility { public static bool isApplicationActive => !World.Now.IsUnfocused; }
}

namespace UnityEditor.MPE
{
    public enum ProcessLevel { Undefined, Main, Secondary }
    public class ProcessService { public static ProcessLevel level => Host.Role == "profiler" ? ProcessLevel.Secondary : ProcessLevel.Main; }
}
