using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine;
using Object = UnityEngine.Object;

namespace StandIn
{
    /// <summary>Undoing and redoing both swap `Other` with the target's state. A change of selection has no target.</summary>
    [Serializable]
    class Record
    {
        public int Group;
        public string Name;
        public Object Target;
        public State Other;

        public void Swap()
        {
            if (ReferenceEquals(Target, null)) return;
            var now = Target.State;
            Target.State = Other;
            Other = now;
            now.Place.IsDirty = true;
            if (now.Place.Guid != null) World.Now.UndoneAssets.Add(now.Place);
        }
    }
}

namespace UnityEditor
{
    /// <summary>It takes back only what it was told of, so an edit that the package fails to record stays.</summary>
    public class Undo
    {
        static World W => World.Now;

        internal static void Record(Object target, string name)
        {
            W.Records.RemoveRange(W.Done, W.Records.Count - W.Done);
            W.Records.Add(new Record { Group = W.Group, Name = name, Target = target, Other = target?.State.Clone() });
            W.Done++;
            if (target?.State.Place != null && !W.IsPlaying) target.State.Place.IsDirty = true;
        }

        internal static void GetUndoList(List<string> undoList, out int undoCursor)
        {
            undoList.AddRange(W.Records.GroupBy(each => each.Group).Select(group =>
                W.GroupNames.TryGetValue(group.Key, out var name) ? name : group.First().Name));
            undoCursor = W.Records.Take(W.Done).Select(each => each.Group).Distinct().Count() - 1;
        }

        public static void RecordObject(Object target, string name) => Record(target, name);
        public static int GetCurrentGroup() => W.Group;
        public static void IncrementCurrentGroup() => W.Group++;
        public static void FlushUndoRecordObjects() { }

        public static void SetCurrentGroupName(string name)
        {
            W.GroupNames[W.Group] = name;
            // As reported of Unity, even if the group is empty.
            if (!W.Records.Exists(each => each.Group == W.Group || each.Name == name || (W.GroupNames.TryGetValue(each.Group, out var given) && given == name)))
                W.Scenes[0].IsDirty = true;
        }

        public static void CollapseUndoOperations(int groupIndex)
        {
            foreach (var each in W.Records) each.Group = Math.Min(each.Group, groupIndex);
            if (W.GroupNames.TryGetValue(W.Group, out var name)) W.GroupNames[groupIndex] = name;
        }

        static void UndoDownTo(int group)
        {
            while (W.Done > 0 && W.Records[W.Done - 1].Group >= group) W.Records[--W.Done].Swap();
            W.Group++;
            SaveAssets();
        }

        // Undoing an apply writes the prefab again (UndoRedoPerformed in PrefabUtility.cs).
        static void SaveAssets()
        {
            foreach (var each in W.UndoneAssets.Distinct()) each.SaveAsset();
            W.UndoneAssets.Clear();
        }

        public static void RevertAllDownToGroup(int group)
        {
            UndoDownTo(group);
            W.Records.RemoveAll(each => each.Group >= group);
        }

        public static void PerformUndo() => UndoDownTo(W.Done == 0 ? 0 : W.Records[W.Done - 1].Group);

        public static void PerformRedo()
        {
            var group = W.Records.ElementAtOrDefault(W.Done)?.Group;
            while (W.Done < W.Records.Count && W.Records[W.Done].Group == group) W.Records[W.Done++].Swap();
            SaveAssets();
        }

        public static void RegisterCreatedObjectUndo(Object made, string name)
        {
            if (W.ForgetsCreation) return;
            foreach (var each in made.Members())
            {
                Record(each, name);
                W.Records.Last().Other.IsAlive = false;
            }
        }

        public static void DestroyObjectImmediate(Object target)
        {
            foreach (var each in target.Members()) Record(each, "Destroy Object");
            Object.DestroyImmediate(target);
        }

        public static Component AddComponent(GameObject target, Type type)
        {
            var replaced = type == typeof(RectTransform) ? target.transform : null;
            var added = target.Add(type);
            RegisterCreatedObjectUndo(added, "Add " + type.Name);
            if (replaced != null) DestroyObjectImmediate(replaced);
            return added;
        }

        public static void SetTransformParent(Transform target, Transform parent, bool worldPositionStays, string name)
        {
            var owner = target.gameObject;
            foreach (var each in new Object[] { target, owner, owner.State.Owner, parent?.gameObject ?? owner.State.Place.Top }) Record(each, name);
            target.SetParent(parent, worldPositionStays);
        }

        public static void SetSiblingIndex(Transform target, int siblingIndex, string name)
        {
            Record(target.gameObject.State.Owner, name);
            target.gameObject.Attach(target.gameObject.State.Owner, siblingIndex);
        }
    }

    public static class Selection
    {
        public static Object[] objects
        {
            get { return World.Now.Selection.Where(each => each != null).ToArray(); }
            set
            {
                if (!value.SequenceEqual(objects)) Undo.Record(null, value.Length == 0 ? "Clear Selection" : $"{L10n.Tr("Select")} {value[0].name} (GameObject)");
                World.Now.Selection = value;
            }
        }

        public static GameObject activeGameObject { get { return objects.FirstOrDefault() as GameObject; } set { objects = new Object[] { value }; } }

        public static GameObject[] gameObjects
        {
            get
            {
                Host.MayReload();
                return objects.OfType<GameObject>().Reverse().ToArray();
            }
        }
    }

    public static class GameObjectUtility
    {
        public static StaticEditorFlags GetStaticEditorFlags(GameObject target) => (StaticEditorFlags)(long)target["m_StaticEditorFlags"].Value;

        public static GameObject DuplicateGameObject(GameObject original)
        {
            var copies = Instance.Copy(original.Members(), each => World.Make(each.GetType()));
            var copy = (GameObject)copies[original];
            copy.Attach(original.State.Owner, original.transform.GetSiblingIndex() + 1);
            foreach (var old in copies.Keys.Where(each => each.Instance?.Root == each).Select(each => each.Instance))
            {
                var instance = new Instance(old.Prefab);
                foreach (var part in old.Parts.Where(copies.ContainsKey)) instance.Adopt(copies[part], part.State.Source, part.State.Overrides.ToList());
            }
            copy.name += " (1)";
            Undo.RegisterCreatedObjectUndo(copy, "Paste " + original.name);
            return copy;
        }
    }

    public enum StaticEditorFlags { }

    public static class Unsupported
    {
        public static void DuplicateGameObjectsUsingPasteboard() => Selection.activeGameObject = GameObjectUtility.DuplicateGameObject(Selection.activeGameObject);
        public static Object GetRenderSettings() => World.Now.Scenes[0].Loose[0];
    }
}
