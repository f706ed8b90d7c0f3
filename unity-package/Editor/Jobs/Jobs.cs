using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine.SceneManagement;

namespace Scenewright
{
    /// <summary>A kind of long work. Each method is given the job, whose members outlast reloads.</summary>
    public interface IJobKind
    {
        void Begin(Map job);

        /// <summary>Each tick until the job has ended.</summary>
        void Watch(Map job);

        void Cancel();
    }

    /// <summary>Long work, one at a time. It begins after the reply has gone, and is polled beside the main thread.</summary>
    public static class Jobs
    {
        const string Key = "Scenewright.Job";

        static readonly Dictionary<string, IJobKind> Kinds = new Dictionary<string, IJobKind>
        {
            ["build"] = new Build(),
            ["lighting"] = new LightingBake(),
            ["navMesh"] = new NavMeshBake(),
        };
        static volatile string stored;
        static Map latest;

        /// <summary>The latest job as JSON, from any thread.</summary>
        internal static string Stored => stored;

        /// <summary>Null if none runs.</summary>
        public static Map Running => latest != null && latest.Text("state") == "running" ? latest : null;

        internal static bool IsRunning => Running != null;

        public static void Add(string name, IJobKind kind) => Kinds[name] = kind;

        internal static void Load() => latest = (Map)Json.Parse(stored = SessionState.GetString(Key, "null"));

        public static void Store() => SessionState.SetString(Key, stored = Json.Write(latest));

        public static string OpenScenes() => string.Join("\n", Hierarchy.Scenes().Select(Hierarchy.PathOf));

        internal static object Start(Map request)
        {
            if (!Kinds.ContainsKey(request.Text("kind"))) throw new Refusal(request.Text("kind"), "unknown");
            latest = (Map)request["job"];
            latest["kind"] = request["kind"];
            latest["state"] = "running";
            latest["scene"] = Hierarchy.PathOf(SceneManager.GetActiveScene());
            latest["began"] = EditorApplication.timeSinceStartup;
            Store();
            return null;
        }

        internal static object Cancel(Map request)
        {
            if (!IsRunning) return null;
            var kind = Kinds[latest.Text("kind")];
            End("cancelled", null);
            kind.Cancel();
            return null;
        }

        public static void End(string state, object result)
        {
            latest["state"] = state;
            latest["result"] = result;
            latest["seconds"] = EditorApplication.timeSinceStartup - latest.Number("began");
            Store();
        }

        internal static void Advance()
        {
            if (!IsRunning) return;
            try
            {
                var kind = Kinds[latest.Text("kind")];
                if (latest.Flag("isBegun")) kind.Watch(latest);
                else
                {
                    latest["isBegun"] = true;
                    Store();
                    kind.Begin(latest);
                }
            }
            catch (Exception error)
            {
                End("failed", error.GetBaseException().Message);
            }
        }
    }
}
