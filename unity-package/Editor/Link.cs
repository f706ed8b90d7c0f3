using System;
using System.Collections.Concurrent;
using System.Diagnostics;
using System.IO;
using System.Net.Sockets;
using System.Threading;
using UnityEditor;
using UnityEditor.MPE;
using UnityEngine;

namespace Scenewright
{
    /// <summary>Starts and stops the listener, and runs its requests on the main thread.</summary>
    [InitializeOnLoad]
    static class Link
    {
        // An editor in the background ticks seldom, so one tick waits a moment for the rest of a call.
        const int LingerMilliseconds = 15, TickMilliseconds = 200, WakeMilliseconds = 50;

        sealed class Queued
        {
            public readonly ManualResetEventSlim Done = new ManualResetEventSlim();
            public TcpClient Client;
            public Map Request;
            public string Reply;
            int isTaken;

            /// <summary>True once: for the main thread that runs it, or for the one that gives it up.</summary>
            public bool Take() => Interlocked.Exchange(ref isTaken, 1) == 0;
        }

        static readonly BlockingCollection<Queued> Queue = new BlockingCollection<Queued>();
        static long lastTick = Stopwatch.GetTimestamp();
        static volatile string playState = "stopped";
        static bool isTicking;

        public static Listener Listener { get; private set; }
        public static string Fault { get; private set; }

        static Link()
        {
            if (!IsTheMainEditor()) return;
            Logs.Follow();
            Jobs.Load();
            EditorApplication.update += Tick;
            AssemblyReloadEvents.beforeAssemblyReload += () => Stop(() => Descriptor.Write(Listener, "reloading"));
            EditorApplication.quitting += Quit;
            // Not at the first tick: an editor in the background may have none until a request wakes it.
            Start();
        }

        // Import workers, the standalone profiler and the clones of Multiplayer Play Mode run this code too.
        static bool IsTheMainEditor() =>
            (!Application.isBatchMode || Resident.IsOn) && !AssetDatabase.IsAssetImportWorkerProcess()
            && ProcessService.level != ProcessLevel.Secondary && !Application.dataPath.Contains("/Library/VP/");

        static void Start()
        {
            try
            {
                Listener = new Listener(Descriptor.Project, Answer);
                Descriptor.Write(Listener, "ready");
                Pump.Run(true);
                if (!Resident.IsOn) Server.StartWithUnity();
            }
            catch (Exception error)
            {
                Fault = error.Message;
                UnityEngine.Debug.LogError($"The Scenewright link could not start: {Fault}");
            }
        }

        public static void Quit()
        {
            Play.RestoreBackgroundSetting();
            Stop(Descriptor.Delete);
        }

        static void Stop(Action announce)
        {
            if (Listener == null) return;
            Pump.Run(false);
            UndoGroup.AllowReloads();
            Logs.Keep();
            try { announce(); }
            finally
            {
                Listener.Close();
                while (Queue.TryTake(out var queued)) queued.Done.Set();
            }
        }

        // A window that a request opens may run the editor's loop inside it.
        static void Tick()
        {
            if (Listener == null || isTicking) return;
            isTicking = true;
            try { Work(); }
            finally
            {
                isTicking = false;
                Pump.Run(Play.IsBusy || Jobs.IsRunning || ProjectTools.IsBusy || UndoGroup.IsSettling || Commands.AwaitsReload);
            }
        }

        static void Work()
        {
            Interlocked.Exchange(ref lastTick, Stopwatch.GetTimestamp());
            playState = Play.State;
            if (EditorApplication.isPlaying != EditorApplication.isPlayingOrWillChangePlaymode) return;
            UndoGroup.TakeInUnitysOwn();
            Resident.Advance();
            Play.Advance();
            Controls.Advance();
            Jobs.Advance();
            ProjectTools.Advance();
            UndoGroup.DropIfAbandoned(Listener);
            var clock = Stopwatch.StartNew();
            for (var wait = 0; clock.ElapsedMilliseconds < TickMilliseconds && Queue.TryTake(out var queued, wait);)
            {
                if (!queued.Take()) continue;
                queued.Reply = Operations.Run(queued.Client, queued.Request);
                if (!queued.Request.Flag("glance")) Resident.NoteUse();
                playState = Play.State;
                queued.Done.Set();
                if (EditorApplication.isPlaying != EditorApplication.isPlayingOrWillChangePlaymode) break;
                wait = LingerMilliseconds;
            }
            UndoGroup.Seal();
        }

        // On a connection's thread, so that a blocked editor can still say that it is blocked.
        static string Answer(TcpClient client, Map request)
        {
            var idle = (Stopwatch.GetTimestamp() - Interlocked.Read(ref lastTick)) / (double)Stopwatch.Frequency;
            if (request.Text("op") == "job") return "{\"ok\":" + Jobs.Stored + "}";
            if (request.Text("op") == "ping")
            {
                Pump.Wake();
                return Json.Write(new Map { ["ok"] = new Map { ["sinceTick"] = idle, ["playState"] = playState } });
            }
            if (request.Text("op") == "logs")
                return Json.Write(new Map { ["ok"] = Logs.After(request.Whole("after")) });
            var within = request.Number("within");
            var queued = new Queued { Client = client, Request = request };
            var clock = Stopwatch.StartNew();
            Queue.Add(queued);
            do
            {
                Pump.Wake();
                if (clock.Elapsed.TotalSeconds > within && queued.Take()) return Listener.Error("busy", "It was not started.");
            } while (!queued.Done.Wait(WakeMilliseconds));
            if (queued.Reply == null) throw new IOException("The editor is reloading.");
            return queued.Reply;
        }
    }
}
