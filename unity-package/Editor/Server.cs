using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor;

namespace Scenewright
{
    /// <summary>Starts Scenewright by the command that `scenewright link` recorded. The link works without it.</summary>
    static class Server
    {
        const string StartedKey = "Scenewright.Started";

        static string CommandFile => Path.Combine(Descriptor.Folder, "command.json");

        public static bool IsRecorded => File.Exists(CommandFile);

        /// <summary>What the server that Unity started last said of itself, or null.</summary>
        public static string Status
        {
            get
            {
                try { return File.ReadAllText(Path.Combine(Descriptor.Folder, "server.txt")); }
                catch (IOException) { return null; }
            }
        }

        /// <summary>Once a session. The program ends at once if the user has turned auto-start off.</summary>
        public static void StartWithUnity()
        {
            if (SessionState.GetBool(StartedKey, false) || !IsRecorded) return;
            SessionState.SetBool(StartedKey, true);
            Run("start");
        }

        public static void OpenPage() => Run("page");

        static void Run(string purpose)
        {
            try
            {
                var recorded = (Map)Json.Parse(File.ReadAllText(CommandFile));
                var command = recorded.Items("command").Cast<string>().ToList();
                var arguments = command.Skip(1).Concat(new[] { "link", Descriptor.Project, "--from-unity", purpose });
                var start = new ProcessStartInfo(command[0], string.Join(" ", arguments.Select(Quoted)))
                {
                    UseShellExecute = false,
                    CreateNoWindow = true,
                };
                if (recorded.Has("home")) start.EnvironmentVariables["SCENEWRIGHT_HOME"] = recorded.Text("home");
                Process.Start(start)?.Dispose();
            }
            catch (Exception error)
            {
                UnityEngine.Debug.LogWarning($"Scenewright could not be started ({error.Message}). Run `scenewright link` in the project again.");
            }
        }

        static string Quoted(string argument) => "\"" + Regex.Replace(argument, @"(\\*)(""|\z)", found =>
            found.Groups[1].Value + found.Groups[1].Value + (found.Groups[2].Length > 0 ? "\\\"" : "")) + "\"";
    }
}
