using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using StandIn;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    /// <summary>What writes a prefab's file. Where PrefabUtility.cs of 2022.3 shows a dialog, this throws.</summary>
    public static partial class PrefabUtility
    {
        public static GameObject LoadPrefabContents(string path)
        {
            var loaded = (GameObject)AssetDatabase.LoadMainAssetAtPath(path);
            loaded.State.Place.Complaints.ForEach(Debug.LogWarning);
            return loaded;
        }

        public static void UnloadPrefabContents(GameObject root) { }

        /// <summary>Undo frees the object and leaves the asset, as the scripting reference says of this method.</summary>
        public static GameObject SaveAsPrefabAssetAndConnect(GameObject root, string path, InteractionMode interaction, out bool success)
        {
            var members = root.Members();
            var draft = new Place(path);
            var copies = CopiesForPrefab(members, new Dictionary<Object, Object>());
            ((GameObject)copies[root]).Attach(draft.Top);
            copies[root].name = Path.GetFileNameWithoutExtension(path);
            World.Now.WriteAsset(path, draft.Write());
            var instance = new Instance(AssetDatabase.LoadMainAssetAtPath(path).State.Place);
            foreach (var each in members) Adopt(instance, each, instance.Prefab.Find(copies[each].FileId));
            root.Override("m_Name");
            return (success = true) ? instance.Prefab.Top.Children[0] : null;
        }

        public static void ApplyPropertyOverride(SerializedProperty property, string path, InteractionMode interaction)
        {
            var part = property.Owner.targetObject;
            var applied = part.State.Fields.Find(property.propertyPath).Field.Clone();
            applied.Redirect(SourcesOf(part.Instance));
            if (applied.Rows().Any(row => row.Value is Object && !EditorUtility.IsPersistent((Object)row.Value)))
                throw new InvalidOperationException("Dialog: Cannot apply reference to object in scene");
            Undo.Record(part, "Apply Prefab property override");
            Undo.Record(part.State.Source, "Apply Prefab property override");
            var field = part.State.Source.State.Fields.Find(property.propertyPath).Field;
            field.Value = applied.Value;
            field.Members = applied.Members;
            part.State.Overrides.RemoveAll(property.Covers);
            part.Instance.Prefab.SaveAsset();
        }

        public static void ApplyAddedComponent(Component added, string path, InteractionMode interaction) => ApplyAdded(added);
        public static void ApplyAddedGameObject(GameObject added, string path, InteractionMode interaction) => ApplyAdded(added);
        public static void ApplyRemovedComponent(GameObject owner, Component source, InteractionMode interaction) => ApplyRemoved(owner, source);
        public static void ApplyRemovedGameObject(GameObject owner, GameObject source, InteractionMode interaction) => ApplyRemoved(owner, source);

        static Dictionary<Object, Object> SourcesOf(Instance instance) => instance.Parts.Where(each => each.State.Source != null).Distinct().ToDictionary(each => each, each => each.State.Source);

        static void ApplyAdded(Object added)
        {
            var instance = added.State.Owner.Instance;
            var holder = (GameObject)added.State.Owner.State.Source;
            var members = added.Members();
            var copies = CopiesForPrefab(members, SourcesOf(instance));
            if (added is Component) holder.Add((Component)copies[added]);
            else ((GameObject)copies[added]).Attach(holder);
            Undo.RegisterCreatedObjectUndo(copies[added], "Apply Added");
            foreach (var each in members) Adopt(instance, each, copies[each]);
            instance.Prefab.SaveAsset();
        }

        static void ApplyRemoved(GameObject owner, Object source)
        {
            foreach (var part in source.Members().Select(each => owner.Instance.Part(each.Address)))
            {
                Undo.Record(part, "Apply Removed");
                part.State.Source = null;
            }
            Undo.DestroyObjectImmediate(source);
            owner.Instance.Prefab.SaveAsset();
        }

        static Dictionary<Object, Object> CopiesForPrefab(List<Object> members, Dictionary<Object, Object> known)
        {
            var copies = Instance.Copy(members, each => World.Make(each.GetType()));
            foreach (var copy in copies.Values)
            {
                copy.State.Fields.Redirect(known);
                foreach (var row in copy.State.Fields.Rows())
                    if (row.Value is Object && !copies.ContainsValue((Object)row.Value) && !EditorUtility.IsPersistent((Object)row.Value)) row.Field.Value = null;
            }
            return copies;
        }

        static void Adopt(Instance instance, Object part, Object source)
        {
            Undo.Record(part, "Connect Prefab");
            var loose = part.State.Fields.Rows().Where(row => row.Field.RefersTo != null && row.Value != null && !row.Path.StartsWith("m_") && source.State.Fields.Find(row.Path).Value == null);
            instance.Adopt(part, source, loose.Select(row => row.Path).ToList());
        }
    }
}
