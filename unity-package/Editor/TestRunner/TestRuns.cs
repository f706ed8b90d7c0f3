using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEditor.TestTools.TestRunner.Api;
using UnityEngine;

namespace Scenewright
{
    /// <summary>Runs the project's tests. Its assembly is compiled only where the Test Framework is installed.</summary>
    [InitializeOnLoad]
    sealed class TestRuns : IErrorCallbacks, IJobKind
    {
        const double SecondsToCleanUp = 10;

        static readonly TestRunnerApi Api = ScriptableObject.CreateInstance<TestRunnerApi>();
        static readonly MethodInfo IsRunActive = typeof(TestRunnerApi).GetMethod("IsRunActive", BindingFlags.Static | BindingFlags.NonPublic | BindingFlags.Public);

        double lastBusy = EditorApplication.timeSinceStartup;

        // A run outlasts reloads, and its callbacks do not.
        static TestRuns()
        {
            var runs = new TestRuns();
            Api.hideFlags = HideFlags.HideAndDontSave;
            Api.RegisterCallbacks(runs);
            Jobs.Add("tests", runs);
        }

        public void Begin(Map job)
        {
            var filter = new Filter { testMode = job.Text("mode") == "PlayMode" ? TestMode.PlayMode : TestMode.EditMode };
            if (job.Has("pattern")) filter.groupNames = new[] { job.Text("pattern") };
            job["scenes"] = Jobs.OpenScenes();
            Jobs.Store();
            lastBusy = EditorApplication.timeSinceStartup;
            Api.Execute(new ExecutionSettings(filter));
        }

        // The results come before play has stopped, the scenes are back and the run's edits are undone.
        public void Watch(Map job)
        {
            var isActive = IsRunActive == null ? !job.Has("outcome") : (bool)IsRunActive.Invoke(null, null);
            if (isActive || EditorApplication.isPlaying) lastBusy = EditorApplication.timeSinceStartup;
            else if (job.Has("outcome") && Jobs.OpenScenes() == job.Text("scenes")) End(job);
            else if (EditorApplication.timeSinceStartup - lastBusy > SecondsToCleanUp) End(job);
        }

        static void End(Map job)
        {
            var outcome = job.Has("outcome") ? job["outcome"] : "The run ended without results. read_console may say why.";
            job.Remove("outcome");
            Jobs.End(outcome is string ? "failed" : "done", outcome);
        }

        public void Cancel() => EditorApplication.isPlaying = false;

        public void RunFinished(ITestResultAdaptor result)
        {
            var tests = Leaves(result).Select(each => new Map
            {
                ["name"] = each.FullName,
                ["status"] = each.TestStatus.ToString(),
                ["message"] = each.Message,
                ["stack"] = each.StackTrace,
            });
            Note(new Map { ["tests"] = tests.ToList(), ["seconds"] = result.Duration });
        }

        public void OnError(string message) => Note(message);

        // A person's own runs are reported here too.
        void Note(object outcome)
        {
            if (Jobs.Running?.Text("kind") != "tests") return;
            lastBusy = EditorApplication.timeSinceStartup;
            Jobs.Running["outcome"] = outcome;
            Jobs.Store();
        }

        static IEnumerable<ITestResultAdaptor> Leaves(ITestResultAdaptor result) =>
            result.Test.IsSuite ? result.Children.SelectMany(Leaves) : new[] { result };

        public void RunStarted(ITestAdaptor tests) { }
        public void TestStarted(ITestAdaptor test) { }
        public void TestFinished(ITestResultAdaptor result) { }
    }
}
