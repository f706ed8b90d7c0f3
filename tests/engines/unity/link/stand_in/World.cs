using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using StandIn;
using UnityEditor;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace StandIn
{
    /// <summary>What Unity keeps on its native side, and so all that outlasts a reload.</summary>
    [Serializable]
    class World
    {
        public const string BuiltIn = "0000000000000000e000000000000000", Extra = "0000000000000000f000000000000000";
        public static readonly Dictionary<string, Type> Classes =
            typeof(World).Assembly.GetTypes().Where(typeof(Object).IsAssignableFrom).ToDictionary(each => each.Name);
        public static World Now;

        public List<Object> Objects = new List<Object>();
        public List<Place> Scenes = new List<Place>();
        public Place Stage, Undying;
        public Object[] Selection = { };
        public Dictionary<string, object> Session = new Dictionary<string, object>();
        public Dictionary<string, string> Paths = new Dictionary<string, string>();
        public Dictionary<string, Place> Assets = new Dictionary<string, Place>();
        public List<Record> Records = new List<Record>();
        public Dictionary<int, string> GroupNames = new Dictionary<int, string>();
        public int Done, Group, Frame, Reloads, ReloadIn, AutoSaves;
        public bool RunsInBackground, IsFrozen, IsUniversal, InspectsColliders, IsTranslated, SavesStage;
        public List<string> Held = new List<string>();
        public List<Place> UndoneAssets = new List<Place>();
        /// <summary>References to assets that are not there, each as its guid and fileID.</summary>
        public List<string[]> Missing = new List<string[]>();
        public UnityEditor.SceneManagement.PrefabStage PrefabStage = new UnityEditor.SceneManagement.PrefabStage();
        public bool IsPlaying, WillPlay, IsPaused, KeepsDomain, IsUnfocused, CompilationFailed, ForgetsCreation;
        public DateTime Started = DateTime.UtcNow;
        long lastFileId = 5000000000;
        List<Record> beforePlay;

        // Far apart, so that no two pairs give the same address inside an instance.
        public long NewFileId() => lastFileId = (lastFileId * 6364136223846793005 + 1442695040888963407) & (long.MaxValue >> 1);

        public static Object Make(Type type) => type == typeof(GameObject) ? new GameObject(true) : (Object)Activator.CreateInstance(type);

        public IEnumerable<Place> Open => Scenes.Concat(new[] { Stage }).Where(each => each != null);

        public IEnumerable<T> InScenes<T>() => Scenes.SelectMany(each => each.Members).OfType<T>();

        /// <summary>With null for its text, a folder.</summary>
        public void WriteAsset(string path, string text)
        {
            if (text == null) Directory.CreateDirectory(path);
            else File.WriteAllText(path, text);
            File.WriteAllText(path + ".meta", $"fileFormatVersion: 2\nguid: {Guid.NewGuid():N}\n");
            Scan();
        }

        /// <summary>An inspector adds what its component lacks as it first draws it: UniversalRenderPipelineSerializedLight does.</summary>
        public void DrawInspector()
        {
            foreach (var shown in Selection.OfType<GameObject>().Where(each => each != null))
            {
                var lacks = IsUniversal && shown.GetComponent<Light>() != null ? typeof(UnityEngine.Rendering.Universal.UniversalAdditionalLightData)
                    : InspectsColliders && shown.GetComponent<BoxCollider>() != null ? typeof(SphereCollider) : null;
                if (lacks == null || shown.GetComponents<Component>().Any(lacks.IsInstanceOfType)) continue;
                Undo.AddComponent(shown, lacks);
                Undo.IncrementCurrentGroup();
            }
        }

        public void Scan()
        {
            Paths = new Dictionary<string, string> { [BuiltIn] = "Library/unity default resources", [Extra] = "Resources/unity_builtin_extra" };
            foreach (var each in Classes.Values.Where(each => each.GetCustomAttribute<SavesAttribute>(false)?.Guid != null))
                Paths[each.GetCustomAttribute<SavesAttribute>(false).Guid] = $"Assets/{each.Name}.cs";
            foreach (var script in Directory.GetFiles("Assets", "*Probe.cs", SearchOption.AllDirectories).Where(path => !File.Exists(path + ".meta")))
                File.WriteAllText(script + ".meta", $"fileFormatVersion: 2\nguid: {new string('9', 32)}\n");
            foreach (var meta in Directory.GetFiles("Assets", "*.meta", SearchOption.AllDirectories))
                Paths[File.ReadLines(meta).First(line => line.StartsWith("guid: ")).Substring(6)] = meta.Substring(0, meta.Length - 5).Replace('\\', '/');
        }

        public Place Asset(string guid)
        {
            if (!Paths.TryGetValue(guid, out var path)) return null;
            if (Assets.TryGetValue(guid, out var asset) && !asset.IsStale) return asset;
            var isNew = asset == null;
            asset = Assets[guid] = asset ?? new Place(path) { Guid = guid };
            asset.IsStale = false;
            asset.Path = path;
            if (path.EndsWith(".prefab") || path.EndsWith(".mat")) return asset.Read(File.ReadAllText(path));
            if (!isNew) return asset;
            foreach (var id in guid == BuiltIn ? new[] { 10102, 10202, 10207 } : guid == Extra ? new[] { 10303, 10304, 10905 } : new[] { 11500000 })
            {
                asset.Loose.Add(Make(id == 10102 ? typeof(Font) : id < 10300 ? typeof(Mesh) : id < 10900 ? typeof(Material) : id == 10905 ? typeof(Sprite) : typeof(MonoScript)));
                asset.Loose.Last().FileId = id;
                asset.Loose.Last().name = Path.GetFileNameWithoutExtension(path);
                asset.Loose.Last().State.Place = asset;
            }
            return asset;
        }

        /// <summary>Instances follow their prefabs. A scene's own file is not read again.</summary>
        public void Import(IEnumerable<string> paths)
        {
            var changed = Assets.Values.Where(each => paths.Contains(each.Path)).ToList();
            var merged = Scenes.Where(scene => changed.Exists(each => each.Path.EndsWith(".prefab"))).ToList();
            var texts = merged.ConvertAll(each => each.Write());
            var known = merged.ConvertAll(scene => scene.Members.ToDictionary(each => each.Address));
            changed.ForEach(each => each.IsStale = true);
            for (var at = 0; at < merged.Count; at++) merged[at].Read(texts[at], known[at]);
        }

        public void Forget(Func<Record, bool> which)
        {
            Done -= Records.Take(Done).Count(which);
            Records.RemoveAll(each => which(each));
        }

        public void SwitchPlay()
        {
            IsPlaying = WillPlay;
            EditorApplication.AnnouncePlayMode();
            Held.Clear();
            Frame = 0;
            if (IsPlaying)
            {
                // With what was destroyed, which an undo after play brings back.
                beforePlay = Objects.Where(each => Scenes.Contains(each.State.Place))
                    .Select(each => new Record { Target = each, Other = each.State.Clone() }).ToList();
                Undying = new Place("DontDestroyOnLoad");
                Session["group at play"] = ++Group;
                return;
            }
            foreach (var each in Scenes.SelectMany(scene => scene.Members).ToList()) each.State.IsAlive = false;
            foreach (var each in beforePlay) each.Target.State = each.Other;
            Forget(each => each.Group >= (int)Session["group at play"]);
            Undying = null;
        }
    }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        internal Place Place;

        public string path => Place == World.Now.Stage ? "" : Place.Path;
        public string name => Path.GetFileNameWithoutExtension(Place.Path);
        public bool isDirty => Place.IsDirty;
        public bool isLoaded => true;
        public int rootCount => Place.Top.Children.Count;
        public bool IsValid() => Place != null && (Place == World.Now.Undying || World.Now.Open.Contains(Place));
        public GameObject[] GetRootGameObjects() => Place.Top.Children.ToArray();
        public static bool operator ==(Scene one, Scene other) => one.Place == other.Place;
        public static bool operator !=(Scene one, Scene other) => one.Place != other.Place;
        public override bool Equals(object other) => other is Scene && this == (Scene)other;
        public override int GetHashCode() => Place.GetHashCode();
    }

    public static class SceneManager
    {
        public static int sceneCount => World.Now.Scenes.Count;
        public static Scene GetSceneAt(int index) => new Scene { Place = World.Now.Scenes[index] };
        public static Scene GetActiveScene() => GetSceneAt(0);
        public static void MoveGameObjectToScene(GameObject target, Scene scene) => target.Attach(scene.Place.Top);
    }
}

namespace UnityEditor.SceneManagement
{
    public enum OpenSceneMode { Single, Additive }

    public static class EditorSceneManager
    {
        public static Scene OpenScene(string path, OpenSceneMode mode)
        {
            var opened = new Place(path).Read(File.ReadAllText(path));
            opened.Complaints.ForEach(Debug.LogWarning);
            if (mode == OpenSceneMode.Single) World.Now.Open.ToList().ForEach(each => CloseScene(new Scene { Place = each }, true));
            World.Now.Scenes.Add(opened);
            return new Scene { Place = opened };
        }

        public static bool CloseScene(Scene scene, bool removeScene)
        {
            World.Now.Forget(each => each.Other == null || each.Other.Place == scene.Place);
            scene.Place.Members.ForEach(each => each.State.IsAlive = false);
            if (World.Now.Stage == scene.Place) World.Now.Stage = null;
            return World.Now.Scenes.Remove(scene.Place);
        }

        internal static void ClearSceneDirtiness(Scene scene) => scene.Place.IsDirty = false;

        public static bool SaveScene(Scene scene, string path = null, bool saveAsCopy = false)
        {
            File.WriteAllText(path ?? scene.Place.Path, scene.Place.Write());
            if (saveAsCopy) return true;
            foreach (var each in scene.Place.Members)
            {
                each.IsSaved = true;
                if (each.Instance != null) each.Instance.IsSaved = true;
            }
            scene.Place.IsDirty = false;
            return true;
        }
    }
}

namespace UnityEditor
{
    [Serializable, Saves(115, "m_Name: ''")]
    public class MonoScript : Object
    {
        public static MonoScript FromMonoBehaviour(MonoBehaviour behaviour) =>
            (MonoScript)AssetDatabase.LoadMainAssetAtPath(World.Now.Paths.Values.FirstOrDefault(path => path.EndsWith($"/{behaviour.GetType().Name}.cs")));
    }

    /// <summary>An object has none until it is saved, which is the worse of what Unity might do.</summary>
    public struct GlobalObjectId
    {
        public ulong targetObjectId, targetPrefabId;

        public static void GetGlobalObjectIdsSlow(Object[] objects, GlobalObjectId[] ids)
        {
            for (var at = 0; at < objects.Length; at++)
            {
                var each = objects[at];
                // A part of an asset goes by its fileID there (the scripting reference on targetPrefabId).
                if (each.State.Place.Guid != null) ids[at].targetObjectId = (ulong)each.Address;
                if (each.State.Place.Guid != null || !(each.State.Instance?.IsSaved ?? each.IsSaved)) continue;
                ids[at].targetObjectId = (ulong)(each.Instance == null ? each : each.State.Source).Address;
                ids[at].targetPrefabId = (ulong)(each.Instance?.FileId ?? 0);
            }
        }
    }

    public static class AssetDatabase
    {
        static Place At(string path) => World.Now.Asset(AssetPathToGUID(path));

        public static bool IsAssetImportWorkerProcess() => Host.Role == "worker";
        public static string GUIDToAssetPath(string guid) => World.Now.Paths.TryGetValue(guid, out var path) ? path : "";
        public static string AssetPathToGUID(string path) => World.Now.Paths.FirstOrDefault(each => each.Value == path).Key ?? "";
        public static Object[] LoadAllAssetsAtPath(string path) => At(path)?.Members.ToArray() ?? new Object[0];
        public static Object LoadMainAssetAtPath(string path) => LoadAllAssetsAtPath(path).FirstOrDefault();
        public static bool IsMainAssetAtPathLoaded(string path) => World.Now.Assets.ContainsKey(AssetPathToGUID(path));
        public static bool IsNativeAsset(Object target) => target is Material;
        public static void ImportAsset(string path) => World.Now.Import(new[] { path });

        public static string GetAssetPath(Object target) => target?.State.Place?.Guid == null ? "" : target.State.Place.Path;
        public static bool IsValidFolder(string path) => Directory.Exists(path);
        public static void CreateFolder(string parent, string name) => World.Now.WriteAsset($"{parent}/{name}", null);
        public static bool TryGetGUIDAndLocalFileIdentifier(EntityId id, out string guid, out long localId) => TryGetGUIDAndLocalFileIdentifier((int)id.Value, out guid, out localId);

        public static bool TryGetGUIDAndLocalFileIdentifier(int instanceID, out string guid, out long localId)
        {
            var missing = World.Now.Missing.ElementAtOrDefault(instanceID - 1);
            localId = long.Parse(missing?[1] ?? "0");
            return (guid = missing?[0]) != null;
        }

        public static void DeleteAsset(string path)
        {
            if (Directory.Exists(path)) Directory.Delete(path, true);
            else File.Delete(path);
            File.Delete(path + ".meta");
            World.Now.Scan();
        }

        public static void Refresh()
        {
            World.Now.Scan();
            World.Now.Import(World.Now.Assets.Values.Where(each => !File.Exists(each.Path) || File.ReadAllText(each.Path) != each.ReadFrom).Select(each => each.Path).ToList());
            Compilation.CompilationPipeline.CompileWhatChanged();
        }

        public static bool TryGetGUIDAndLocalFileIdentifier(Object target, out string guid, out long localId)
        {
            localId = target.Address;
            return (guid = target.State.Place.Guid) != null;
        }
    }
}
