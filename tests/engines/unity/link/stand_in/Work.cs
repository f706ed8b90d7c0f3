// Tests, builds and bakes. Each lasts for as long as a test holds the editor.
using System;
using System.IO;
using System.Linq;
using StandIn;
using UnityEditor.SceneManagement;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor.TestTools.TestRunner.Api
{
    public enum TestMode { EditMode, PlayMode }
    public class Filter { public TestMode testMode; public string[] groupNames; }
    public class ExecutionSettings { internal Filter Filter; public ExecutionSettings(Filter filter) { Filter = filter; } }
    public interface ITestAdaptor { bool IsSuite { get; } }
    public interface IErrorCallbacks { void RunFinished(ITestResultAdaptor result); }

    public class ITestResultAdaptor : ITestAdaptor
    {
        public string FullName, TestStatus, Message, StackTrace;
        public double Duration;
        public ITestResultAdaptor[] Children;
        public bool IsSuite => Children != null;
        public ITestAdaptor Test => this;
    }

    /// <summary>A run has a scene of its own and a reload. It reports before it restores the scenes, as TaskList.cs of 1.4.6 does.</summary>
    public class TestRunnerApi : ScriptableObject
    {
        const string FilterKey = "test filter", SceneKey = "scene before tests";

        internal static bool IsRunActive() => World.Now.Session.ContainsKey(SceneKey);

        public void Execute(ExecutionSettings settings)
        {
            World.Now.Session[FilterKey] = settings.Filter.groupNames?[0] ?? "";
            World.Now.Session[SceneKey] = World.Now.Scenes[0].Path;
            EditorSceneManager.CloseScene(UnityEngine.SceneManagement.SceneManager.GetActiveScene(), true);
            World.Now.Scenes.Add(Place.Untitled());
            Host.WantsReload = true;
        }

        public void RegisterCallbacks(IErrorCallbacks callbacks)
        {
            var ticksToCleanUp = 40;
            EditorApplication.update += () =>
            {
                if (!IsRunActive() || Host.WantsReload || Host.IsHeld) return;
                if (World.Now.Session.TryGetValue(FilterKey, out var filter)) callbacks.RunFinished(Results((string)filter));
                World.Now.Session.Remove(FilterKey);
                if (--ticksToCleanUp > 0) return;
                EditorSceneManager.OpenScene((string)World.Now.Session[SceneKey], OpenSceneMode.Single);
                World.Now.Session.Remove(SceneKey);
            };
        }

        static ITestResultAdaptor Results(string filter)
        {
            var tests = new[] { "Doors.ItPassed", "Doors.ItFailed" }.Concat(Directory.GetFiles("Assets", "*ProbeTests.cs", SearchOption.AllDirectories).Select(Path.GetFileName))
                .Select(name => new ITestResultAdaptor { FullName = name, TestStatus = name.EndsWith("Failed") ? "Failed" : "Passed", Message = "Expected 1" });
            return new ITestResultAdaptor { Children = tests.Where(each => System.Text.RegularExpressions.Regex.IsMatch(each.FullName, filter)).ToArray() };
        }
    }
}

namespace UnityEditor
{
    public enum BuildTarget { NoTarget = -2, StandaloneWindows64 = 19, WebGL = 20, StandaloneLinux64 = 24 }
    public enum BuildTargetGroup { Standalone, WebGL }
    public enum BuildOptions { None, Development }
    public struct BuildPlayerOptions { public string[] scenes; public string locationPathName; public BuildTarget target; public BuildTargetGroup targetGroup; public BuildOptions options; }
    public struct BuildStepMessage { public LogType type; public string content; }
    public struct BuildStep { public BuildStepMessage[] messages; }
    public struct BuildSummary { public string result; public ulong totalSize; public int totalWarnings; }
    public class BuildReport { public BuildStep[] steps; public BuildSummary summary; }
    public class EditorBuildSettingsScene { public bool enabled; public string path; }
    public static class EditorUserBuildSettings { public static BuildTarget activeBuildTarget => BuildTarget.StandaloneLinux64; }

    public static class EditorBuildSettings
    {
        public static EditorBuildSettingsScene[] scenes => Yaml.Documents(File.ReadAllText("ProjectSettings/EditorBuildSettings.asset"))[0]["m_Scenes"].Items
            .Select(each => new EditorBuildSettingsScene { enabled = each["enabled"].Text == "1", path = each["path"].Text }).ToArray();
    }

    public static class BuildPipeline
    {
        public static BuildTargetGroup GetBuildTargetGroup(BuildTarget target) => target == BuildTarget.WebGL ? BuildTargetGroup.WebGL : BuildTargetGroup.Standalone;
        public static bool IsBuildTargetSupported(BuildTargetGroup group, BuildTarget target) => group == BuildTargetGroup.Standalone;

        /// <summary>It holds the main thread, and a failure is in its report, not an exception (the scripting reference).</summary>
        public static BuildReport BuildPlayer(BuildPlayerOptions options)
        {
            Host.Block();
            var errors = options.scenes.Where(path => !File.Exists(path)).Select(path => new BuildStepMessage { content = $"'{path}' is an incorrect path for a scene file." }).ToArray();
            var report = new BuildReport { steps = new[] { new BuildStep { messages = errors } }, summary = { result = errors.Length > 0 ? "Failed" : "Succeeded" } };
            if (errors.Length > 0) return report;
            Directory.CreateDirectory(Path.GetDirectoryName(options.locationPathName));
            File.WriteAllText(options.locationPathName, $"{options.options} {string.Join(" ", options.scenes)}");
            report.summary.totalSize = (ulong)new FileInfo(options.locationPathName).Length;
            return report;
        }
    }

    public static class Lightmapping
    {
        public static event Action bakeCompleted;
        public static bool isRunning { get; private set; }
        public static float buildProgress => 0.5f;
        public static void Cancel() => isRunning = false;

        public static bool BakeAsync()
        {
            EditorApplication.update -= Advance;
            EditorApplication.update += Advance;
            return isRunning = true;
        }

        static void Advance()
        {
            if (!isRunning || Host.IsHeld) return;
            isRunning = false;
            World.Now.Scenes[0].IsDirty = true;
            bakeCompleted();
        }
    }
}

namespace UnityEngine
{
    public static class LightmapSettings { public static object[] lightmaps => new object[1]; }
}

namespace Unity.AI.Navigation
{
    [Serializable, Saves(114, SavesAttribute.Script + "m_NavMeshData: &Object", Guid = "7a5ac11cc976e418e8d13136b07e1f52")]
    public class NavMeshSurface : MonoBehaviour
    {
        public Object navMeshData => (Object)this["m_NavMeshData"].Value;
    }
}

namespace Unity.AI.Navigation.Editor
{
    public class ScriptableSingleton<T> : ScriptableObject where T : new() { public static T instance => new T(); }

    /// <summary>It saves the data beside the scene, and marks that as changed (NavMeshAssetManager.cs of 2.0.13).</summary>
    class NavMeshAssetManager : ScriptableSingleton<NavMeshAssetManager>
    {
        public bool IsSurfaceBaking(NavMeshSurface surface) => Host.IsHeld;

        public void StartBakingSurfaces(Object[] surfaces)
        {
            foreach (var surface in surfaces)
            {
                var path = Path.ChangeExtension(surface.State.Place.Path, null) + " NavMesh.asset";
                World.Now.WriteAsset(path, "");
                surface["m_NavMeshData"].Value = UnityEditor.AssetDatabase.LoadMainAssetAtPath(path);
                surface.State.Place.IsDirty = true;
            }
        }
    }
}
