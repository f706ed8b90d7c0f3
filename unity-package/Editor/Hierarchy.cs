using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Security.Cryptography;
using System.Text;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace Scenewright
{
    /// <summary>What the editor has open, and the objects in it.</summary>
    static class Hierarchy
    {
        static readonly Dictionary<Type, string> ScriptClasses = new Dictionary<Type, string>();
        static Scene undying;

        static PrefabStage Stage => PrefabStageUtility.GetCurrentPrefabStage();

        public static bool IsStage(Scene scene) => Stage != null && Stage.scene == scene;

        public static string PathOf(Scene scene)
        {
            if (IsStage(scene)) return Stage.assetPath;
            return !string.IsNullOrEmpty(scene.path) ? scene.path : !string.IsNullOrEmpty(scene.name) ? scene.name : "Untitled";
        }

        public static IEnumerable<Scene> Scenes()
        {
            for (var index = 0; index < SceneManager.sceneCount; index++)
                if (SceneManager.GetSceneAt(index).isLoaded) yield return SceneManager.GetSceneAt(index);
            if (Stage != null) yield return Stage.scene;
            if (EditorApplication.isPlaying) yield return Undying();
        }

        public static Scene Named(string path)
        {
            foreach (var scene in Scenes())
                if (PathOf(scene) == path) return scene;
            throw new Refusal($"Unity no longer has {path} open. Call again.");
        }

        // Only an object that is in the DontDestroyOnLoad scene leads to it.
        static Scene Undying()
        {
            if (undying.IsValid()) return undying;
            var probe = new GameObject("Scenewright");
            Object.DontDestroyOnLoad(probe);
            undying = probe.scene;
            Object.DestroyImmediate(probe);
            return undying;
        }

        /// <summary>The editor's state; with `scene`, also the tree of that one if it is open. "" is the active one.</summary>
        public static object Look(Map request)
        {
            var active = Stage != null ? Stage.scene : SceneManager.GetActiveScene();
            var selected = Selection.gameObjects.Where(each => !EditorUtility.IsPersistent(each));
            var look = new Map
            {
                ["scenes"] = Scenes().Select(each => new Map { ["path"] = PathOf(each), ["dirty"] = each.isDirty }).ToList(),
                ["active"] = PathOf(active),
                ["selection"] = selected.OrderBy(each => each != Selection.activeGameObject)
                    .Select(each => new object[] { PathOf(each.scene), Objects.Handle(each) }).ToList(),
                ["play"] = Play.Describe(),
                ["job"] = Jobs.IsRunning ? new[] { Jobs.Running["id"], Jobs.Running["scene"] } : null,
                ["resident"] = Resident.IsOn,
                ["draws"] = SystemInfo.graphicsDeviceType != UnityEngine.Rendering.GraphicsDeviceType.Null,
            };
            foreach (var scene in Scenes())
                if (request.Has("scene") && (request.Text("scene") == "" ? scene == active : PathOf(scene) == request.Text("scene")))
                    look["tree"] = Tree(scene, request);
            return look;
        }

        /// <summary>Without its rows if its `stamp` is among the `known`. Change events come too late to rely on.</summary>
        public static Map Tree(Scene scene, Map request)
        {
            var roots = IsStage(scene) ? new[] { Stage.prefabContentsRoot } : scene.GetRootGameObjects();
            var members = new List<Object>();
            var tree = new Map { ["path"] = PathOf(scene), ["rows"] = Rows(roots, true, members), ["settings"] = Settings(scene) };
            // Saving gives objects their ids, and playing may change them.
            var text = $"{scene.isDirty}{EditorApplication.isPlaying}{Json.Write(tree)}";
            string stamp;
            using (var hash = SHA256.Create()) stamp = Convert.ToBase64String(hash.ComputeHash(Encoding.UTF8.GetBytes(text)));
            if (request.Items("known").Contains(stamp)) tree = new Map { ["path"] = PathOf(scene) };
            else tree["ids"] = Ids(members);
            tree["stamp"] = stamp;
            return tree;
        }

        /// <summary>One object, and all below it if `deep`, as an edit answers with them.</summary>
        public static Map Part(GameObject top, bool deep)
        {
            var members = new List<Object>();
            return new Map { ["rows"] = Rows(new[] { top }, deep, members), ["ids"] = Ids(members) };
        }

        public static IEnumerable<GameObject> Walk(IEnumerable<GameObject> tops) =>
            tops.SelectMany(top => top.GetComponentsInChildren<Transform>(true)).Select(each => each.gameObject);

        /// <summary>The components of a class in all open scenes, without the prefab in Prefab Mode.</summary>
        public static IEnumerable<T> InScenes<T>() where T : Component =>
            Walk(Scenes().Where(each => !IsStage(each)).SelectMany(each => each.GetRootGameObjects())).SelectMany(each => each.GetComponents<T>());

        static List<object> Rows(GameObject[] tops, bool deep, List<Object> members)
        {
            var rows = new List<object>();
            foreach (var each in deep ? Walk(tops) : tops)
            {
                var components = each.GetComponents<Component>();
                var present = components.Where(component => component != null).ToList();
                members.Add(each);
                members.AddRange(present);
                var parent = each.transform.parent;
                var isRoot = PrefabUtility.IsAnyPrefabInstanceRoot(each);
                rows.Add(new object[]
                {
                    Objects.Handle(each), parent == null ? 0 : Objects.Handle(parent.gameObject),
                    each.name, each.activeSelf, each.tag, each.layer,
                    (uint)GameObjectUtility.GetStaticEditorFlags(each), (int)each.hideFlags,
                    InstanceOf(each), isRoot ? PrefabUtility.GetPrefabAssetPathOfNearestInstanceRoot(each) : null,
                    components.Length - present.Count,
                    present.Select(part => new object[] { Objects.Handle(part), ClassOf(part), Switch(part), InstanceOf(part) }).ToList(),
                });
            }
            return rows;
        }

        /// <summary>The root of the outermost prefab instance that it comes from, or 0.</summary>
        static long InstanceOf(Object part)
        {
            var root = PrefabUtility.IsPartOfPrefabInstance(part) ? PrefabUtility.GetOutermostPrefabInstanceRoot(part) : null;
            return root == null ? 0 : Objects.Handle(root);
        }

        static int Switch(Component component) =>
            component is Behaviour ? (((Behaviour)component).enabled ? 1 : 0) : EditorUtility.GetObjectEnabled(component);

        /// <summary>Unity's own by name, and a script as "name guid fileID".</summary>
        static string ClassOf(Component component)
        {
            var type = component.GetType();
            if (!(component is MonoBehaviour)) return type.Name;
            if (ScriptClasses.TryGetValue(type, out var known)) return known;
            var script = Objects.Reference(MonoScript.FromMonoBehaviour((MonoBehaviour)component));
            var saved = script.Has("guid") ? $"{script["guid"]} {Json.Write(script["fileID"])}" : " 0";
            return ScriptClasses[type] = $"{type.Namespace}.{type.Name} {saved}";
        }

        static List<object> Ids(List<Object> members)
        {
            var ids = new GlobalObjectId[members.Count];
            GlobalObjectId.GetGlobalObjectIdsSlow(members.ToArray(), ids);
            return ids.Select(id => (object)new[] { (long)id.targetPrefabId, (long)id.targetObjectId }).ToList();
        }

        // Unity gives out those of the active scene only.
        static Map Settings(Scene scene)
        {
            var settings = new Map();
            if (scene != SceneManager.GetActiveScene()) return settings;
            settings["RenderSettings"] = Objects.Handle(Unsupported.GetRenderSettings());
            var getter = typeof(LightmapEditorSettings).GetMethod("GetLightmapSettings", BindingFlags.Static | BindingFlags.NonPublic);
            if (getter != null) settings["LightmapSettings"] = Objects.Handle((Object)getter.Invoke(null, null));
            return settings;
        }
    }
}
