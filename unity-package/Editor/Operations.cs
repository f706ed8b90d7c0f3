using System;
using System.Collections.Generic;
using System.Linq;
using System.Net.Sockets;
using UnityEditor;

namespace Scenewright
{
    /// <summary>A request that cannot be met, in words for whoever made it.</summary>
    public sealed class Refusal : Exception
    {
        public readonly string Kind;

        public Refusal(string message, string kind = "refused") : base(message) { Kind = kind; }
    }

    /// <summary>All that can be asked of the main thread.</summary>
    static class Operations
    {
        const string Prefix = "Scenewright.Outcome.", Clients = "Scenewright.Clients";
        const int MostClients = 64;

        static readonly Dictionary<string, Func<Map, object>> Table = new Dictionary<string, Func<Map, object>>
        {
            ["look"] = Hierarchy.Look,
            ["tree"] = request => Hierarchy.Tree(Hierarchy.Named(request.Text("scene")), request),
            ["read"] = request => Values.Bodies(request.Items("objects")),
            ["links"] = Values.Links,
            ["removed"] = Edits.Removed,
            ["outcome"] = Outcome,
            ["set"] = Values.Set,
            ["revert"] = Values.Revert,
            ["create"] = Edits.Create,
            ["instantiate"] = Edits.Instantiate,
            ["duplicate"] = Edits.Duplicate,
            ["destroy"] = Edits.Destroy,
            ["move"] = Edits.Move,
            ["add"] = Edits.Add,
            ["unpack"] = Edits.Unpack,
            ["restore"] = Edits.Restore,
            ["end"] = UndoGroup.End,
            ["replay"] = UndoGroup.Replay,
            ["select"] = Commands.Select,
            ["open"] = Commands.Open,
            ["save"] = Commands.Save,
            ["unsaved"] = Commands.Unsaved,
            ["import"] = Commands.Import,
            ["menu"] = Commands.Menu,
            ["reload"] = Commands.Reload,
            ["picture"] = Pictures.Take,
            ["compilation"] = Logs.Compilation,
            ["play"] = Play.Change,
            ["member"] = Play.Member,
            ["fields"] = Tagged.Fields,
            ["hold"] = Controls.Hold,
            ["connect"] = PrefabAssets.Connect,
            ["apply"] = PrefabAssets.Apply,
            ["prefab"] = PrefabAssets.Tree,
            ["start"] = Jobs.Start,
            ["cancel"] = Jobs.Cancel,
            ["targets"] = Build.Targets,
            ["tools"] = ProjectTools.List,
            ["tool"] = ProjectTools.Call,
            ["resume"] = ProjectTools.Resume,
            ["quit"] = Resident.Quit,
        };
        static readonly string[] WritesDuringJobs = { "cancel", "quit" };

        /// <summary>A request with a `number` is a write: it runs at most once, and its reply outlasts a reload.</summary>
        public static string Run(TcpClient connection, Map request)
        {
            string client = null, reply;
            long number = 0;
            try
            {
                if (request.Has("number"))
                {
                    number = request.Whole("number");
                    if (number <= Last(request.Text("client")).Whole("number"))
                        return Listener.Error("refused", "This write was made or withdrawn before.");
                    client = request.Text("client");
                }
                if (!Table.TryGetValue(request.Text("op"), out var operation))
                    return Listener.Error("unknown", request.Text("op"));
                if (client != null && Jobs.IsRunning && !WritesDuringJobs.Contains(request.Text("op")))
                    throw new Refusal(Jobs.Running.Text("id"), "job");
                if (request.Has("group")) UndoGroup.Join(request, connection);
                else if (client != null) UndoGroup.Leave(request.Text("op") == "end" || request.Text("op") == "select");
                reply = Json.Write(new Map { ["ok"] = operation(request) });
            }
            catch (Refusal refusal)
            {
                reply = Listener.Error(refusal.Kind, refusal.Message);
            }
            catch (Exception error)
            {
                var cause = error.GetBaseException();
                reply = Listener.Error("failed", $"{cause.GetType().Name}: {cause.Message}");
            }
            if (client != null) Remember(client, number, reply);
            return reply;
        }

        // A write that has not run by now never will, so the answer stays true.
        static object Outcome(Map request)
        {
            var last = Last(request.Text("client"));
            if (last.Whole("number") == request.Whole("of")) return last["reply"];
            Remember(request.Text("client"), request.Whole("of"), null);
            return null;
        }

        static Map Last(string client) => (Map)Json.Parse(SessionState.GetString(Prefix + client, "{\"number\":0}"));

        static void Remember(string client, long number, string reply)
        {
            SessionState.SetString(Prefix + client, $"{{\"number\":{number},\"reply\":{reply ?? "null"}}}");
            var clients = SessionState.GetString(Clients, "").Split(' ').Where(each => each != client).ToList();
            clients.Add(client);
            if (clients.Count > MostClients)
            {
                SessionState.EraseString(Prefix + clients[0]);
                clients.RemoveAt(0);
            }
            SessionState.SetString(Clients, string.Join(" ", clients));
        }
    }
}
