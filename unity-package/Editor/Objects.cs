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
        static long Held(SerializedProperty reference) => (long)EntityId.ToULong(reference.objectReferenceEntityIdValue);
        static bool IsSaved(long handle, out string guid, out long id) => AssetDatabase.TryGetGUIDAndLocalFileIdentifier(EntityId.FromULong((ulong)handle), out guid, out id);
#else
#pragma warning disable 618 // Unity 6.3 calls these obsolete, and has no way yet to make an EntityId of a long.
        public static long Handle(Object target) => target.GetInstanceID();
        static Object Find(long handle) => EditorUtility.InstanceIDToObject((int)handle);
        static long Held(SerializedProperty reference) => reference.objectReferenceInstanceIDValue;
        static bool IsSaved(long handle, out string guid, out long id) => AssetDatabase.TryGetGUIDAndLocalFileIdentifier((int)handle, out guid, out id);
#pragma warning restore 618
#endif

        public static Object OrNull(object handle) => handle == null ? null : Find((long)handle);

        public static T Get<T>(object handle) where T : Object
        {
            var found = OrNull(handle) as T;
            if (found == null) throw new Refusal("The object no longer exists in Unity. Look at the scene again.");
            return found;
        }

        /// <summary>What a property refers to. One that is missing reads as null in Unity, and still has its handle.</summary>
        public static Map Reference(SerializedProperty property)
        {
            var target = property.objectReferenceValue;
            if (target != null || Held(property) == 0) return Reference(target);
            if (!IsSaved(Held(property), out var guid, out var id) || guid.Trim('0') == "") return new Map { ["fileID"] = Held(property) };
            return new Map { ["fileID"] = id, ["guid"] = guid, ["type"] = 2 };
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
