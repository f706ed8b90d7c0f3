using System.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Scenewright
{
    /// <summary>How messages name objects: by a handle that lasts for the editor's session, or as a file would.</summary>
    static class Objects
    {
#if UNITY_6000_4_OR_NEWER
        public static long Handle(Object target) => (long)EntityId.ToULong(target.GetEntityId());
        static Object Find(long handle) => EditorUtility.EntityIdToObject(EntityId.FromULong((ulong)handle));
#else
#pragma warning disable 618 // Unity 6.3 calls these obsolete, and has no way yet to make an EntityId of a long.
        public static long Handle(Object target) => target.GetInstanceID();
        static Object Find(long handle) => EditorUtility.InstanceIDToObject((int)handle);
#pragma warning restore 618
#endif

        public static Object OrNull(object handle) => handle == null ? null : Find((long)handle);

        public static T Get<T>(object handle) where T : Object
        {
            var found = OrNull(handle) as T;
            if (found == null) throw new Refusal("The object no longer exists in Unity. Look at the scene again.");
            return found;
        }

        /// <summary>A handle with a name and a type, or an asset as a file saves a reference to it.</summary>
        public static Map Reference(Object target)
        {
            if (target == null) return new Map { ["fileID"] = 0 };
            if (!EditorUtility.IsPersistent(target) || !AssetDatabase.TryGetGUIDAndLocalFileIdentifier(target, out string guid, out long id))
                return new Map { ["fileID"] = Handle(target), ["name"] = target.name, ["type"] = target.GetType().Name };
            var isBuiltIn = guid.StartsWith("0000000000000000", System.StringComparison.Ordinal);
            var isNative = AssetDatabase.IsNativeAsset(target) && !PrefabUtility.IsPartOfPrefabAsset(target);
            return new Map { ["fileID"] = id, ["guid"] = guid, ["type"] = isBuiltIn ? 0 : isNative ? 2 : 3 };
        }

        public static Object Referred(Map reference)
        {
            var id = reference.Whole("fileID");
            if (id == 0) return null;
            if (!reference.Has("guid")) return Get<Object>(id);
            var path = AssetDatabase.GUIDToAssetPath(reference.Text("guid"));
            // Loading all of a scene's assets logs an error.
            var candidates = path.EndsWith(".unity", System.StringComparison.OrdinalIgnoreCase)
                ? new[] { AssetDatabase.LoadMainAssetAtPath(path) }
                : AssetDatabase.LoadAllAssetsAtPath(path);
            var found = candidates.FirstOrDefault(each => each != null && Reference(each).Whole("fileID") == id);
            if (found == null)
                throw new Refusal($"Unity has not imported &{id} of '{path}' (guid {reference["guid"]}). compile_status with refresh has it look.");
            return found;
        }
    }
}
