using System;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Scenewright
{
    /// <summary>Builds a player. That holds the main thread from start to end.</summary>
    sealed class Build : IJobKind
    {
        const int MostErrors = 25;

        /// <summary>The active target, and those whose module is installed.</summary>
        public static object Targets(Map request) => new Map
        {
            ["active"] = EditorUserBuildSettings.activeBuildTarget.ToString(),
            ["installed"] = Enum.GetValues(typeof(BuildTarget)).Cast<BuildTarget>().Distinct()
                .Where(each => each > 0 && BuildPipeline.IsBuildTargetSupported(BuildPipeline.GetBuildTargetGroup(each), each))
                .Select(each => each.ToString()).ToList(),
            ["scenes"] = EditorBuildSettings.scenes.Where(each => each.enabled).Select(each => each.path).ToList(),
        };

        public void Begin(Map job)
        {
            var target = (BuildTarget)Enum.Parse(typeof(BuildTarget), job.Text("target"));
            var report = BuildPipeline.BuildPlayer(new BuildPlayerOptions
            {
                scenes = job.Items("scenes").Cast<string>().ToArray(),
                locationPathName = job.Text("path"),
                target = target,
                targetGroup = BuildPipeline.GetBuildTargetGroup(target),
                options = job.Flag("development") ? BuildOptions.Development : BuildOptions.None,
            });
            var errors = report.steps.SelectMany(step => step.messages).Where(each => each.type == LogType.Error || each.type == LogType.Exception);
            Jobs.End("done", new Map
            {
                ["result"] = report.summary.result.ToString(),
                ["bytes"] = report.summary.totalSize,
                ["warnings"] = report.summary.totalWarnings,
                ["errors"] = errors.Select(each => each.content).Distinct().Take(MostErrors).ToList(),
            });
        }

        public void Watch(Map job) => throw new Refusal("Unity reloaded its scripts in the middle of the build.");

        public void Cancel() { }
    }
}
