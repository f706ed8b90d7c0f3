using System;
using System.Collections.Generic;
using System.Linq;
using System.Net.Sockets;
using System.Reflection;
using UnityEditor;
using UnityEditorInternal;

namespace Scenewright
{
    /// <summary>Keeps the edits of one call in one undo group, across requests and reloads, and apart from a person's.</summary>
    static class UndoGroup
    {
        const string NameKey = "Scenewright.Group", IndexKey = "Scenewright.GroupIndex", TopKey = "Scenewright.GroupTop";
        const string StartKey = "Scenewright.GroupStart", MadeKey = "Scenewright.GroupAssets";
        const double SecondsToReturn = 60;
        const int TicksToSettle = 30;

        static readonly double LoadedAt = EditorApplication.timeSinceStartup;
        static TcpClient owner;
        static bool isUnsealed, holdsReloads;
        static string sealedName;
        static int settlingTicks;

        public static bool IsSettling => settlingTicks > 0;

        static string Name => SessionState.GetString(NameKey, "");
        static int Index => SessionState.GetInt(IndexKey, 0);
        static bool IsInterrupted => !isUnsealed && Top() != SessionState.GetString(TopKey, "");

        /// <summary>Before each edit.</summary>
        public static void Join(Map request, TcpClient connection)
        {
            var name = request.Text("group");
            if (request.Flag("first"))
            {
                // Editing calls hold the project's lock, so a group that is still open has lost its process.
                if (Name != "") Close(false);
                settlingTicks = 0;
                Traces.Begin(request.Flag("dryRun"));
                Undo.FlushUndoRecordObjects();
                Undo.IncrementCurrentGroup();
                SessionState.SetString(TopKey, Top());
                SessionState.SetString(StartKey, Top(true));
                SessionState.SetString(NameKey, name);
                SessionState.SetInt(IndexKey, Undo.GetCurrentGroup());
            }
            else if (name != Name) throw new Refusal("The connection was lost during the call, and Unity has closed its undo group. Call again.", "conflict");
            else if (IsInterrupted) throw new Refusal("Someone used Unity in the middle of the call, so it was stopped.", "conflict");
            if (!holdsReloads) EditorApplication.LockReloadAssemblies();
            holdsReloads = isUnsealed = true;
            owner = connection;
        }

        /// <summary>Before a write that is no edit. What it adds to the history is not the last call's, unless it `belongs`.</summary>
        public static void Leave(bool belongs)
        {
            Seal();
            if (!belongs) settlingTicks = 0;
        }

        /// <summary>Undo does not delete a new asset, so reverting the group has to.</summary>
        public static void DeleteIfReverted(string asset) => SessionState.SetString(MadeKey, asset + "\n" + SessionState.GetString(MadeKey, ""));

        /// <summary>An inspector may add a component as it first draws an object. While Unity lacks the focus, that is no person.</summary>
        public static void TakeInUnitysOwn()
        {
            if (!IsSettling) return;
            settlingTicks = InternalEditorUtility.isApplicationActive ? 0 : settlingTicks - 1;
            if (IsSettling && IsInterrupted && History(out var done).Take(done).Contains(sealedName)) Collapse();
        }

        /// <summary>Before the editor goes on, so that what a person does next is in a group of its own.</summary>
        public static void Seal()
        {
            if (!isUnsealed) return;
            isUnsealed = false;
            Undo.FlushUndoRecordObjects();
            // Naming a group that is empty marks the scene as changed.
            if (Top(true) == SessionState.GetString(StartKey, "")) return;
            sealedName = Name;
            settlingTicks = EditorApplication.isPlaying ? 0 : TicksToSettle;
            Collapse();
        }

        static void Collapse()
        {
            Undo.SetCurrentGroupName(sealedName);
            Undo.CollapseUndoOperations(Index);
            Undo.IncrementCurrentGroup();
            SessionState.SetString(TopKey, Top());
        }

        /// <summary>Answers `kept`, `empty`, `reverted`, or `stuck` where a person's edit is in the way of reverting.</summary>
        public static object End(Map request) => request.Text("name") == Name ? Close(request.Flag("keep")) : Remains(request.Text("name"));

        static string Remains(string name) => History(out var done).Take(done).Contains(name) ? "stuck" : "reverted";

        public static void DropIfAbandoned(Listener listener)
        {
            var isOwned = owner == null ? EditorApplication.timeSinceStartup - LoadedAt < SecondsToReturn : listener.IsConnected(owner);
            if (!isOwned && Name != "") Close(false);
        }

        public static void AllowReloads()
        {
            if (holdsReloads) EditorApplication.UnlockReloadAssemblies();
            holdsReloads = false;
        }

        static string Close(bool keep)
        {
            try
            {
                // Once more, to take in the selection that the call has made since.
                if (keep && !IsInterrupted) isUnsealed = true;
                Edits.AddPipelineData(keep && isUnsealed);
                Seal();
                if (keep) return History(out var done).Contains(Name) ? "kept" : "empty";
                if (IsInterrupted) return Remains(Name);
                settlingTicks = 0;
                Undo.RevertAllDownToGroup(Index);
                foreach (var asset in SessionState.GetString(MadeKey, "").Split('\n').Where(each => each != "")) AssetDatabase.DeleteAsset(asset);
                Traces.MarkClean();
                return "reverted";
            }
            finally
            {
                SessionState.EraseString(NameKey);
                SessionState.EraseString(MadeKey);
                Traces.End();
                AllowReloads();
            }
        }

        /// <summary>Undoes or redoes the named groups, or none of them. Answers with what is in the way.</summary>
        public static object Replay(Map request)
        {
            var isUndo = request.Flag("undo");
            var history = History(out var done);
            var ahead = isUndo ? history.Take(done).Reverse().ToList() : history.Skip(done).ToList();
            var count = 0;
            foreach (string name in request.Items("names"))
            {
                if (!history.Contains(name)) return new Map { ["forgotten"] = name };
                // Otherwise a person has done it already.
                if (!ahead.Contains(name)) continue;
                var other = ahead.Skip(count).TakeWhile(each => each != name).FirstOrDefault(each => !IsSelection(each));
                if (other != null) return new Map { ["behind"] = other };
                count = ahead.LastIndexOf(name) + 1;
            }
            for (var step = 0; step < count && !request.Flag("dry"); step++)
            {
                if (isUndo) Undo.PerformUndo();
                else Undo.PerformRedo();
            }
            return new Map();
        }

        static string Top(bool withSelections = false)
        {
            var edits = History(out var done).Take(done).Where(each => withSelections || !IsSelection(each)).ToList();
            return $"{EditorApplication.isPlaying} {edits.Count} {edits.LastOrDefault()}";
        }

        // A name that is not known here counts as a person's edit, which is the safe mistake.
        static bool IsSelection(string name) =>
            Spellings("Select").Any(each => name.StartsWith(each + " ", StringComparison.Ordinal))
            || Spellings("Selection Change").Concat(Spellings("Clear Selection")).Contains(name);

        static string[] Spellings(string english) => new[] { english, L10n.Tr(english) };

        /// <summary>The list in the Undo History window, oldest first, for which there is no public way to ask.</summary>
        static List<string> History(out int done)
        {
            var method = typeof(Undo).GetMethod("GetUndoList", BindingFlags.Static | BindingFlags.NonPublic | BindingFlags.Public);
            if (method == null) throw new Refusal("This version of Unity does not show its undo history. Update Scenewright.");
            var names = new List<string>();
            var arguments = new object[] { names, 0, false }.Take(method.GetParameters().Length).ToArray();
            method.Invoke(null, arguments);
            done = (int)arguments[1] + 1;
            return names;
        }
    }
}
