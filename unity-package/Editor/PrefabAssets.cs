using System.IO;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Scenewright
{
    /// <summary>Edits that change both an open scene and a prefab's file. Unity writes the file.</summary>
    static class PrefabAssets
    {
        const InteractionMode WithUndo = InteractionMode.UserAction;

        public static object Connect(Map request)
        {
            var path = request.Text("path");
            var target = Objects.Get<GameObject>(request["object"]);
            if (File.Exists(path)) throw new Refusal($"{path} has just been made by someone else. Call again.");
            MakeFolder(Above(path));
            UndoGroup.DeleteIfReverted(path);
            PrefabUtility.SaveAsPrefabAssetAndConnect(target, path, WithUndo, out var isSaved);
            if (!isSaved) throw new Refusal("Unity did not save the prefab. read_console says why.");
            return null;
        }

        static string Above(string path) => path.Substring(0, path.LastIndexOf('/'));

        static void MakeFolder(string path)
        {
            if (AssetDatabase.IsValidFolder(path)) return;
            MakeFolder(Above(path));
            UndoGroup.DeleteIfReverted(path);
            AssetDatabase.CreateFolder(Above(path), Path.GetFileName(path));
        }

        /// <summary>One override: a property's `path`, a removed `part`, or else the object itself, which was added.</summary>
        public static object Apply(Map request)
        {
            var target = Objects.Get<Object>(request["object"]);
            var prefab = request.Text("prefab");
            var part = request.Has("part") ? Objects.Referred((Map)request["part"]) : null;
            if (new FileInfo(prefab).IsReadOnly) throw new Refusal($"{prefab} is read-only. Check it out first.");
            if (request.Has("path"))
                using (var serialized = new SerializedObject(target))
                    PrefabUtility.ApplyPropertyOverride(Values.Find(serialized, request.Text("path")), prefab, WithUndo);
            else if (part is GameObject) PrefabUtility.ApplyRemovedGameObject((GameObject)target, (GameObject)part, WithUndo);
            else if (part != null) PrefabUtility.ApplyRemovedComponent((GameObject)target, (Component)part, WithUndo);
            else if (target is GameObject) PrefabUtility.ApplyAddedGameObject((GameObject)target, prefab, WithUndo);
            // Unity applies a particle system's renderer with it.
            else if (!PrefabUtility.IsPartOfPrefabInstance(target)) PrefabUtility.ApplyAddedComponent((Component)target, prefab, WithUndo);
            return null;
        }

        /// <summary>A prefab as Unity has imported it, in the form of a scene's tree.</summary>
        public static object Tree(Map request)
        {
            var root = AssetDatabase.LoadMainAssetAtPath(request.Text("prefab")) as GameObject;
            if (root == null) throw new Refusal("Unity could not import it.");
            // Loading its contents is what makes Unity log what is wrong with it.
            PrefabUtility.UnloadPrefabContents(PrefabUtility.LoadPrefabContents(request.Text("prefab")));
            return Hierarchy.Part(root, true);
        }
    }
}
