using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace StandIn
{
    [Serializable]
    class Instance
    {
        public long FileId = World.Now.NewFileId();
        public Place Prefab;
        public GameObject Root;
        public bool IsSaved;
        /// <summary>Those that it removes too.</summary>
        public List<Object> Parts = new List<Object>();

        public Instance(Place prefab) { Prefab = prefab; }

        public Instance(Place prefab, long fileId, Func<Type, long, Object> make) : this(prefab)
        {
            FileId = fileId;
            var copies = Copy(prefab.Top.Children[0].Members(), each => make(each.GetType(), (fileId ^ each.Address) & long.MaxValue));
            foreach (var each in copies) Adopt(each.Value, each.Key, new List<string>());
        }

        public void Adopt(Object part, Object source, List<string> overrides)
        {
            part.State.Instance = this;
            part.State.Source = source;
            part.State.Overrides = overrides;
            Parts.Add(part);
            if (source == Prefab.Top.Children[0]) Root = (GameObject)part;
        }

        /// <summary>Plain objects that refer to each other as the originals do.</summary>
        public static Dictionary<Object, Object> Copy(List<Object> members, Func<Object, Object> make)
        {
            var copies = members.ToDictionary(each => each, make);
            foreach (var each in members)
            {
                var copy = copies[each];
                (copy.State.Fields = each.State.Fields.Clone()).Redirect(copies);
                if (each == members[0]) continue;
                if (each is Component) ((GameObject)copies[each.State.Owner]).Add((Component)copy);
                else ((GameObject)copy).Attach((GameObject)copies[each.State.Owner]);
            }
            return copies;
        }

        public Object Part(long address) => Parts.Find(each => each.State.Source?.Address == address);
        public IEnumerable<Object> Removed => Parts.Where(each => each == null && each.State.Owner != null && each.State.Source != null);

        public void Modify(Yaml saved, Func<Yaml, Object> resolve)
        {
            foreach (var change in saved["m_Modifications"].Items)
            {
                var part = Part(change["target"].FileId);
                var row = part?.State.Fields.Find(change["propertyPath"].Text);
                if (row == null) continue;
                if (row.IsSize) row.Field.Resize(int.Parse(change["value"].Text));
                else if (row.Field.RefersTo != null) row.Field.Value = resolve(change["objectReference"]);
                else row.Field.Parse(change["value"].Text);
                part.Override(row.Path);
            }
            foreach (var removed in saved["m_RemovedComponents"].Items.Concat(saved["m_RemovedGameObjects"].Items))
                if (Part(removed.FileId) != null) Object.DestroyImmediate(Part(removed.FileId));
        }

        public string Write(Func<Object, string> refer)
        {
            var alive = Parts.Distinct().Where(each => each != null && each.State.Instance == this).ToList();
            var changes =
                from part in alive
                from row in part.State.Overrides.Select(part.State.Fields.Find)
                where row != null
                select $"\n    - target: {refer(part.State.Source)}\n      propertyPath: {row.Path}\n"
                    + $"      value: {(row.IsSize ? row.Value.ToString() : row.Field.RefersTo == null ? row.Field.Text : "")}\n"
                    + $"      objectReference: {refer(row.Value as Object)}";
            Func<Object, Object, string> added = (to, what) => what.State.Instance == this ? ""
                : $"\n    - targetCorrespondingSourceObject: {refer(to.State.Source)}\n      insertIndex: -1\n      addedObject: {refer(what)}";
            var objects = alive.OfType<GameObject>().ToList();
            Func<IEnumerable<string>, string> listed = lines => Place.Listed(lines.Where(line => line != "").ToList());
            return $"--- !u!1001 &{FileId}\nPrefabInstance:\n  m_ObjectHideFlags: 0\n  serializedVersion: 2\n  m_Modification:\n    serializedVersion: 3\n"
                + $"    m_TransformParent: {refer(Root.transform.parent)}\n    m_Modifications:{listed(changes)}\n"
                + $"    m_RemovedComponents:{listed(Removed.OfType<Component>().Select(each => "\n    - " + refer(each.State.Source)))}\n"
                + $"    m_RemovedGameObjects:{listed(Removed.OfType<GameObject>().Select(each => "\n    - " + refer(each.State.Source)))}\n"
                + $"    m_AddedGameObjects:{listed(objects.SelectMany(each => each.Children.Select(child => added(each.transform, child.transform))))}\n"
                + $"    m_AddedComponents:{listed(objects.SelectMany(each => each.GetComponents<Component>().Select(part => added(each, part))))}\n"
                + $"  m_SourcePrefab: {{fileID: 100100000, guid: {Prefab.Guid}, type: 3}}\n";
        }
    }
}

namespace UnityEditor.SceneManagement
{
    public class RemovedComponent { public GameObject containingInstanceGameObject; public Component assetComponent; }
    public class RemovedGameObject { public GameObject parentOfRemovedGameObjectInInstance, assetGameObject; }

    [Serializable]
    public class PrefabStage
    {
        bool m_TemporarilyDisableAutoSave = false;

        /// <summary>On each tick of the stage, as HandleAutoSave in PrefabStage.cs.</summary>
        internal void AutoSave()
        {
            if (!World.Now.SavesStage || m_TemporarilyDisableAutoSave || World.Now.Stage?.IsDirty != true) return;
            World.Now.AutoSaves++;
            PrefabUtility.SaveAsPrefabAsset(prefabContentsRoot, assetPath, out var isSaved);
        }

        public Scene scene => new Scene { Place = World.Now.Stage };
        public string assetPath => World.Now.Stage.Path;
        public GameObject prefabContentsRoot => World.Now.Stage.Top.Children[0];
        public void ClearDirtiness() => World.Now.Stage.IsDirty = false;
    }

    public static class PrefabStageUtility
    {
        public static PrefabStage GetCurrentPrefabStage() => World.Now.Stage == null ? null : World.Now.PrefabStage;
        public static void OpenPrefab(string path) => World.Now.Stage = new Place(path).Read(System.IO.File.ReadAllText(path));
    }

    public static class StageUtility
    {
        public static void GoToMainStage() => EditorSceneManager.CloseScene(World.Now.PrefabStage.scene, true);
    }
}

namespace UnityEditor
{
    public enum InteractionMode { AutomatedAction, UserAction }
    public enum PrefabUnpackMode { OutermostRoot, Completely }

    public static partial class PrefabUtility
    {
        static Instance RootOf(Object target) => target == null || target.Instance == null ? null
            : target.Instance.Root == target ? target.Instance : RootOf(target.State.Source);

        public static bool IsPartOfPrefabInstance(Object target) => target.Instance != null;
        public static bool IsPartOfPrefabAsset(Object target) => target.State.Place.Guid != null && target.State.Place.Path.EndsWith(".prefab");
        public static bool IsAnyPrefabInstanceRoot(GameObject target) => RootOf(target) != null;
        public static GameObject GetOutermostPrefabInstanceRoot(Object target) => target.Instance?.Root;
        public static string GetPrefabAssetPathOfNearestInstanceRoot(Object target) => RootOf(target).Prefab.Path;

        public static Object InstantiatePrefab(Object prefab, Scene scene)
        {
            var root = new Instance(prefab.State.Place, World.Now.NewFileId(), (type, address) => World.Make(type)).Root;
            root.Attach(scene.Place.Top);
            root.Override("m_Name");
            foreach (var field in new[] { "m_LocalPosition", "m_LocalRotation" }) root.transform.Put(field, root.transform.Get(field));
            return root;
        }

        public static void UnpackPrefabInstance(GameObject root, PrefabUnpackMode mode, InteractionMode interaction)
        {
            var nested = new Dictionary<Instance, Instance>();
            foreach (var part in root.Members().FindAll(each => each.Instance != null && (each.Instance == root.Instance || mode == PrefabUnpackMode.Completely)))
            {
                Undo.Record(part, "Unpack Prefab instance");
                var source = part.State.Source.State;
                part.State.Instance = null;
                part.IsSaved = false;
                if (source.Instance == null || mode == PrefabUnpackMode.Completely) continue;
                if (!nested.ContainsKey(source.Instance)) nested[source.Instance] = new Instance(source.Instance.Prefab);
                nested[source.Instance].Adopt(part, source.Source, source.Overrides.Union(part.State.Overrides).ToList());
            }
        }

        public static void RevertPropertyOverride(SerializedProperty property, InteractionMode interaction)
        {
            var part = property.Owner.targetObject;
            Undo.Record(part, "Revert Prefab property override");
            var original = part.State.Source.State.Fields.Find(property.propertyPath).Field.Clone();
            original.Redirect(SourcesOf(part.Instance).ToDictionary(each => each.Value, each => each.Key));
            var field = part.State.Fields.Find(property.propertyPath).Field;
            field.Value = original.Value;
            field.Members = original.Members;
            part.State.Overrides.RemoveAll(property.Covers);
        }

        public static List<RemovedComponent> GetRemovedComponents(GameObject root) => root.Instance.Removed.OfType<Component>()
            .Select(each => new RemovedComponent { containingInstanceGameObject = each.State.Owner, assetComponent = (Component)each.State.Source }).ToList();

        public static List<RemovedGameObject> GetRemovedGameObjects(GameObject root) => root.Instance.Removed.OfType<GameObject>()
            .Select(each => new RemovedGameObject { parentOfRemovedGameObjectInInstance = each.State.Owner, assetGameObject = (GameObject)each.State.Source }).ToList();

        public static void RevertRemovedComponent(GameObject owner, Component source, InteractionMode interaction) => Revive(owner, source);
        public static void RevertRemovedGameObject(GameObject owner, GameObject source, InteractionMode interaction) => Revive(owner, source);

        static void Revive(GameObject owner, Object source)
        {
            foreach (var part in source.Members().Select(each => owner.Instance.Part(each.Address)))
            {
                Undo.Record(part, "Revert Prefab removed object");
                part.State.IsAlive = true;
            }
        }

        public static GameObject SaveAsPrefabAsset(GameObject root, string path, out bool success)
        {
            success = EditorSceneManager.SaveScene(root.scene);
            AssetDatabase.ImportAsset(path);
            return (GameObject)AssetDatabase.LoadMainAssetAtPath(path);
        }
    }
}
