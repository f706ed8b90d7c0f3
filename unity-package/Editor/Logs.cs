using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEngine;

namespace Scenewright
{
    /// <summary>The latest console messages and the compiler's, kept across reloads.</summary>
    static class Logs
    {
        const string EntriesKey = "Scenewright.Logs", CompilerKey = "Scenewright.Compiler";
        const int MostEntries = 1000, MostCompilerMessages = 200, LongestText = 4000;

        static readonly Queue<Map> Entries = new Queue<Map>();
        static long count;
        // EditorApplication.isCompiling can stay true for as long as the game plays.
        static bool isCompiling;

        public static void Follow()
        {
            foreach (var entry in Stored(EntriesKey)) Entries.Enqueue(entry);
            count = Entries.Count == 0 ? 0 : Entries.Last().Whole("number");
            Application.logMessageReceivedThreaded += Add;
            CompilationPipeline.compilationStarted += _ => isCompiling = true;
            CompilationPipeline.compilationFinished += _ => isCompiling = false;
            CompilationPipeline.assemblyCompilationFinished += Compiled;
        }

        public static void Keep()
        {
            lock (Entries) SessionState.SetString(EntriesKey, Json.Write(Entries));
        }

        /// <summary>From any thread.</summary>
        public static object After(long number)
        {
            lock (Entries) return Entries.Where(entry => entry.Whole("number") > number).ToList();
        }

        public static object Compilation(Map request) => new Map
        {
            ["compiling"] = isCompiling || Commands.AwaitsReload,
            ["failed"] = EditorUtility.scriptCompilationFailed,
            ["messages"] = Stored(CompilerKey).ToList(),
        };

        static IEnumerable<Map> Stored(string key) => ((List<object>)Json.Parse(SessionState.GetString(key, "[]"))).Cast<Map>();

        static string Short(string text) => text == null || text.Length <= LongestText ? text ?? "" : text.Substring(0, LongestText);

        static void Add(string message, string stack, LogType type)
        {
            lock (Entries)
            {
                Entries.Enqueue(new Map { ["number"] = ++count, ["type"] = type.ToString(), ["message"] = Short(message), ["stack"] = Short(stack) });
                if (Entries.Count > MostEntries) Entries.Dequeue();
            }
        }

        static void Compiled(string assembly, CompilerMessage[] messages)
        {
            var added = messages.Select(each => new Map
            {
                ["assembly"] = assembly,
                ["type"] = each.type.ToString(),
                ["message"] = Short(each.message),
                ["file"] = each.file,
                ["line"] = each.line,
            });
            var all = Stored(CompilerKey).Where(each => each.Text("assembly") != assembly).Concat(added);
            SessionState.SetString(CompilerKey, Json.Write(all.OrderBy(each => each.Text("type") != "Error").Take(MostCompilerMessages)));
        }
    }
}
