using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace Scenewright
{
    /// <summary>Changes to the hierarchy, all through Undo. The group gets its name when it is sealed.</summary>
    static class Edits
    {
        const string Step = "Scenewright";

        static readonly List<Component> LackingData = new List<Component>();

        static Transform Parent(Map request) => request.Has("parent") ? Objects.Get<GameObject>(request["parent"]).transform : null;

        public static object Create(Map request)
        {
            var scene = Hierarchy.Named(request.Text("scene"));
            var parent = Parent(request);
            GameObject made;
            if (request.Has("primitive"))
                made = GameObject.CreatePrimitive((PrimitiveType)Enum.Parse(typeof(PrimitiveType), request.Text("primitive"), true));
            else if (parent is RectTransform)
                made = new GameObject("", typeof(RectTransform)) { layer = parent.gameObject.layer };
            else
                made = new GameObject();
            made.name = request.Text("name");
            SceneManager.MoveGameObjectToScene(made, scene);
            return Placed(made, parent);
        }

        public static object Instantiate(Map request)
        {
            var scene = Hierarchy.Named(request.Text("scene"));
            var parent = Parent(request);
            var prefab = AssetDatabase.LoadMainAssetAtPath(request.Text("prefab")) as GameObject;
            if (prefab == null) throw new Refusal($"Unity has not imported {request["prefab"]}. compile_status with refresh has it look.");
            return Placed((GameObject)PrefabUtility.InstantiatePrefab(prefab, scene), parent);
        }

        static Map Placed(GameObject made, Transform parent)
        {
            made.transform.SetParent(parent, false);
            made.transform.SetAsLastSibling();
            Undo.RegisterCreatedObjectUndo(made, Step);
            return Hierarchy.Part(made, true);
        }

        // Object.Instantiate would cut the copy off from its prefabs.
        public static object Duplicate(Map request)
        {
            var original = Objects.Get<GameObject>(request["object"]);
#if UNITY_6000_0_OR_NEWER
            var copy = GameObjectUtility.DuplicateGameObject(original);
#else
            var selected = Selection.objects;
            Selection.activeGameObject = original;
            Unsupported.DuplicateGameObjectsUsingPasteboard();
            var copy = Selection.activeGameObject;
            Selection.objects = selected;
#endif
            if (copy == null || copy == original) throw new Refusal($"Unity did not copy '{original.name}'.");
            Undo.SetSiblingIndex(copy.transform, Siblings(copy) - 1, Step);
            using (var serialized = new SerializedObject(copy))
            {
                serialized.FindProperty("m_Name").stringValue = original.name;
                serialized.ApplyModifiedProperties();
            }
            return Hierarchy.Part(copy, true);
        }

        static int Siblings(GameObject target) =>
            target.transform.parent == null ? target.scene.rootCount : target.transform.parent.childCount;

        public static object Destroy(Map request)
        {
            var target = Objects.Get<Object>(request["object"]);
            Undo.DestroyObjectImmediate(target);
            if (target != null) throw new Refusal("Unity did not remove it. read_console says why.");
            return null;
        }

        /// <summary>Answers with the sibling index that it got.</summary>
        public static object Move(Map request)
        {
            var target = Objects.Get<GameObject>(request["object"]);
            var parent = Parent(request);
            if (target.transform.parent != parent) Undo.SetTransformParent(target.transform, parent, request.Flag("keepWorld"), Step);
            if (target.transform.parent != parent) throw new Refusal("Unity did not move it. read_console says why.");
            var last = Siblings(target) - 1;
            Undo.SetSiblingIndex(target.transform, request.Has("index") ? (int)Math.Min(request.Whole("index"), last) : last, Step);
            return target.transform.GetSiblingIndex();
        }

        public static object Add(Map request)
        {
            var target = Objects.Get<GameObject>(request["object"]);
            var types = TypeCache.GetTypesDerivedFrom<Component>();
            foreach (string name in request.Items("types"))
            {
                var type = types.FirstOrDefault(each => each.FullName == name);
                if (type == null) throw new Refusal($"Unity has no component {name}. If its script is new, see compile_status.");
                var added = Undo.AddComponent(target, type);
                if (added == null) throw new Refusal($"Unity did not add {name}. read_console says why.");
                if (added is Light || added is Camera) LackingData.Add(added);
            }
            return Hierarchy.Part(target, false);
        }

        /// <summary>As a call ends. URP's inspectors would add these in an undo step of their own, which would stand in our way.</summary>
        public static void AddPipelineData(bool isKept)
        {
            var isUniversal = UnityEngine.Rendering.GraphicsSettings.currentRenderPipeline?.GetType().Name == "UniversalRenderPipelineAsset";
            foreach (var each in LackingData.Where(each => isKept && isUniversal && each != null))
            {
                var name = $"UnityEngine.Rendering.Universal.UniversalAdditional{each.GetType().Name}Data";
                var type = TypeCache.GetTypesDerivedFrom<Component>().FirstOrDefault(known => known.FullName == name);
                if (type != null && !each.gameObject.GetComponents<Component>().Any(type.IsInstanceOfType)) Undo.AddComponent(each.gameObject, type);
            }
            LackingData.Clear();
        }

        public static object Unpack(Map request)
        {
            var mode = request.Flag("completely") ? PrefabUnpackMode.Completely : PrefabUnpackMode.OutermostRoot;
            PrefabUtility.UnpackPrefabInstance(Objects.Get<GameObject>(request["object"]), mode, InteractionMode.UserAction);
            return null;
        }

        /// <summary>What an instance removes from its prefab, as the object that lacks it and a reference into the prefab.</summary>
        public static object Removed(Map request)
        {
            var root = Objects.Get<GameObject>(request["object"]);
            var removed = new List<object>();
            foreach (var each in PrefabUtility.GetRemovedComponents(root))
                removed.Add(new object[] { Objects.Handle(each.containingInstanceGameObject), Objects.Reference(each.assetComponent) });
            foreach (var each in PrefabUtility.GetRemovedGameObjects(root))
                removed.Add(new object[] { Objects.Handle(each.parentOfRemovedGameObjectInInstance), Objects.Reference(each.assetGameObject) });
            return removed;
        }

        public static object Restore(Map request)
        {
            var owner = Objects.Get<GameObject>(request["object"]);
            var part = Objects.Referred((Map)request["part"]);
            if (part is GameObject) PrefabUtility.RevertRemovedGameObject(owner, (GameObject)part, InteractionMode.UserAction);
            else PrefabUtility.RevertRemovedComponent(owner, (Component)part, InteractionMode.UserAction);
            return null;
        }
    }
}
