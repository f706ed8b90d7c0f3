using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.TestTools.TestRunner.Api;
using UnityEngine;

namespace Scenewright
{
    /// <summary>Runs the project's tests. Its assembly is compiled only where the Test Framework is installed.</summary>
    [InitializeOnLoad]
    sealed class TestRuns : IErrorCallbacks
    {
        const string Key = "Scenewright.TestRun";
        static readonly TestRunnerApi Api = ScriptableObject.CreateInstance<TestRunnerApi>();

        // A run outlasts reloads, and its callbacks do not.
        static TestRuns()
        {
            Api.hideFlags = HideFlags.HideAndDontSave;
            Api.RegisterCallbacks(new TestRuns());
            Operations.Add("test", Start);
            Operations.Add("tested", request => Json.Parse(SessionState.GetString(Key, "null")));
        }

        static object Start(Map request)
        {
            var filter = new Filter { testMode = request.Flag("play") ? TestMode.PlayMode : TestMode.EditMode };
            if (request.Has("filter")) filter.groupNames = new[] { request.Text("filter") };
            SessionState.EraseString(Key);
            Api.Execute(new ExecutionSettings(filter));
            return null;
        }

        public void RunFinished(ITestResultAdaptor result)
        {
            var tests = Leaves(result).Select(each => new Map
            {
                ["name"] = each.FullName,
                ["status"] = each.TestStatus.ToString(),
                ["message"] = each.Message,
                ["stack"] = each.StackTrace,
            });
            SessionState.SetString(Key, Json.Write(new Map { ["tests"] = tests, ["seconds"] = result.Duration }));
        }

        public void OnError(string message) => SessionState.SetString(Key, Json.Write(new Map { ["error"] = message }));

        static IEnumerable<ITestResultAdaptor> Leaves(ITestResultAdaptor result) =>
            result.Test.IsSuite ? result.Children.SelectMany(Leaves) : new[] { result };

        public void RunStarted(ITestAdaptor tests) { }
        public void TestStarted(ITestAdaptor test) { }
        public void TestFinished(ITestResultAdaptor result) { }
    }
}
