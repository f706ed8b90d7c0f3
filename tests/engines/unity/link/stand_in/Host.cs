using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Serialization.Formatters.Binary;
using System.Threading;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;

namespace StandIn
{
    /// <summary>The editor's process. A reload unloads the whole AppDomain, threads and statics included, as in Unity.</summary>
    static class Host
    {
        public const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;
        const string CommandFile = "Library/command", HoldFile = "Library/hold";

        public static readonly AutoResetEvent Signal = new AutoResetEvent(false);
        public static string Role, PackagePath;
        public static int Locks;
        public static bool WantsReload;
        static readonly List<string> Drawn = new List<string>();
        static Assembly package;
        static Thread main;
        static bool isUnloading;

        static World W => World.Now;

        public static bool IsHeld => File.Exists(HoldFile);

        /// <summary>Takes the package's assembly, and then the process's role and a scene, or Unity's own flags.</summary>
        static void Main(string[] arguments)
        {
            if (!AppDomain.CurrentDomain.IsDefaultAppDomain())
            {
                Run(arguments);
                return;
            }
            PackagePath = arguments[0];
            if (Batch.IsOn) Batch.Start();
            else new Thread(() => { Console.In.ReadToEnd(); System.Diagnostics.Process.GetCurrentProcess().Kill(); }) { IsBackground = true }.Start();
            object world = null;
            do
            {
                var domain = AppDomain.CreateDomain("Scripts");
                domain.SetData("world", world);
                domain.ExecuteAssembly(typeof(Host).Assembly.Location, arguments);
                world = domain.GetData("world");
                AppDomain.Unload(domain);
                while (File.Exists(HoldFile) && !File.Exists(HoldFile + " no reloads")) Thread.Sleep(5);
            } while (world != null);
        }

        static void Run(string[] arguments)
        {
            CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
            main = Thread.CurrentThread;
            PackagePath = arguments[0];
            Role = Batch.IsOn ? "batch" : arguments[1];
            var saved = (byte[])AppDomain.CurrentDomain.GetData("world");
            AppDomain.CurrentDomain.SetData("world", null);
            if (saved == null) Reset(Batch.IsOn ? null : arguments[2]);
            else World.Now = (World)new BinaryFormatter().Deserialize(new MemoryStream(saved));
            package = Assembly.LoadFrom(arguments[0]);
            Scripts.Load();
            var hasPackage = !Batch.IsOn || Directory.Exists("Packages/com.scenewright.link");
            foreach (var type in package.GetTypes().Where(each => hasPackage && each.IsDefined(typeof(InitializeOnLoadAttribute))))
                RuntimeHelpers.RunClassConstructor(type.TypeHandle);
            while (!isUnloading)
            {
                if (Signal.WaitOne(4) || !W.IsUnfocused || Batch.IsOn) Tick();
                if (W.IsPlaying != W.WillPlay)
                {
                    W.SwitchPlay();
                    WantsReload |= W.IsPlaying && !W.KeepsDomain;
                }
                if (WantsReload && Locks == 0) Unload();
                if (isUnloading || !File.Exists(CommandFile)) continue;
                var words = File.ReadAllText(CommandFile).Split('\t');
                File.Delete(CommandFile);
                Console.WriteLine(Obey(words));
                if (words[0] == "quit") return;
            }
            if (Locks != 0) throw new InvalidOperationException("Reloads were left locked.");
            W.Reloads++;
            var stream = new MemoryStream();
            new BinaryFormatter().Serialize(stream, W);
            AppDomain.CurrentDomain.SetData("world", stream.ToArray());
        }

        // Without the focus, a game runs only with Run In Background, and only as the editor ticks (unity-cli-loop#1712, #2029).
        static void Tick()
        {
            if (W.IsPlaying && !W.IsPaused && !W.IsFrozen && (W.RunsInBackground || !W.IsUnfocused)) EditorApplication.Step();
            EditorApplication.update?.Invoke();
            W.DrawInspector();
            W.PrefabStage.AutoSave();
        }

        /// <summary>Batch mode starts on an untitled scene, and never has the focus.</summary>
        static void Reset(string scene)
        {
            var before = World.Now;
            World.Now = new World { IsUnfocused = Batch.IsOn };
            W.Scan();
            if (scene == null) W.Scenes.Add(Place.Untitled());
            else EditorSceneManager.OpenScene(scene, OpenSceneMode.Single);
            if (before != null) W.Session = before.Session;
        }

        static void Unload()
        {
            if (!isUnloading) AssemblyReloadEvents.Announce();
            isUnloading = true;
        }

        /// <summary>Called in the middle of reads and writes. A reload that starts here loses their reply.</summary>
        public static void MayReload()
        {
            if (W.ReloadIn > 0 && --W.ReloadIn == 0) Unload();
        }

        public static T OnMainThread<T>(T value) => Thread.CurrentThread == main ? value : throw new InvalidOperationException("Not on the main thread.");

        public static bool Draw(string text)
        {
            Drawn.Add(text);
            return W.Session.Remove("press " + text);
        }

        public static bool Click(string path)
        {
            if (path == "Test/Dialog") Block();
            var item = package.GetTypes().SelectMany(type => type.GetMethods(Any)).FirstOrDefault(each => each.GetCustomAttribute<MenuItem>()?.Path == path);
            item?.Invoke(null, null);
            return item != null || path == "Test/Dialog";
        }

        public static void Block()
        {
            while (File.Exists(HoldFile)) Thread.Sleep(5);
        }

        static GameObject Named(string name) => W.Open.SelectMany(each => each.Members).OfType<GameObject>().First(each => each.name == name);

        /// <summary>What a test does in a person's place, or asks.</summary>
        static object Obey(string[] words)
        {
            switch (words[0])
            {
                case "reset": Reset(words[1]); break;
                case "set": typeof(World).GetField(words[1]).SetValue(W, Convert.ChangeType(words[2], typeof(World).GetField(words[1]).FieldType)); break;
                case "get": return typeof(World).GetField(words[1]).GetValue(W);
                case "devices": return string.Join("\t", UnityEngine.InputSystem.InputSystem.Devices.Select(each => each.Layout));
                case "later": W.Started -= TimeSpan.FromSeconds(int.Parse(words[1])); break;
                case "pending": return ((System.Collections.ICollection)package.GetType("Scenewright.ProjectTools").GetField("Pending", Any).GetValue(null)).Count;
                case "locks": return Locks;
                case "reload": WantsReload = true; break;
                case "quit": EditorApplication.Quit(); break;
                case "block": Console.WriteLine(); Block(); break;
                case "open": EditorSceneManager.OpenScene(words[1], words.Length > 2 ? OpenSceneMode.Additive : OpenSceneMode.Single); break;
                case "stage": PrefabStageUtility.OpenPrefab(words[1]); break;
                case "untitle": W.Scenes[0].Path = ""; break;
                case "mirror": File.WriteAllText(W.Scenes[0].Path, W.Scenes[0].Write()); break;
                case "soil": AssetDatabase.LoadMainAssetAtPath(words[1]).State.Place.IsDirty = true; break;
                case "dirty": return W.Open.Any(each => each.IsDirty);
                case "names": return string.Join("\t", W.Open.SelectMany(each => each.Members).OfType<GameObject>().Select(each => each.name));
                case "log": Application.Log(words[2], (LogType)Enum.Parse(typeof(LogType), words[1])); break;
                case "undo": Undo.PerformUndo(); break;
                case "redo": Undo.PerformRedo(); break;
                case "selected": return string.Join("\t", Selection.objects.Select(each => each.name));
                case "select":
                    Selection.objects = words.Skip(1).Select(Named).ToArray();
                    Undo.IncrementCurrentGroup();
                    break;
                case "rename":
                    Undo.Record(Named(words[1]), "Rename " + words[1]);
                    Named(words[1]).name = words[2];
                    Undo.IncrementCurrentGroup();
                    break;
                case "history":
                    var names = new List<string>();
                    Undo.GetUndoList(names, out var cursor);
                    return string.Join("\t", names.Take(cursor + 1));
                case "window":
                    Drawn.Clear();
                    if (words.Length > 1) W.Session["press " + words[1]] = true;
                    Click("Window/Scenewright");
                    return string.Join("\t", Drawn);
                case "ready": break;
                default: throw new ArgumentException(words[0]);
            }
            return "";
        }
    }
}
