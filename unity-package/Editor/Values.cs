using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Scenewright
{
    /// <summary>Serialized properties, in the shape in which a file saves them: maps, lists, references and text.</summary>
    sealed class Values
    {
        const string Size = ".Array.size", Hash = ".Hash";
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
        static readonly double NegativeZero = BitConverter.Int64BitsToDouble(long.MinValue);
        // The rows of the hierarchy tell these, and they can be long.
        static readonly string[] Structure = { "m_Children", "m_Component", "m_Father", "m_GameObject" };
        // The kinds whose children are the members that a file has. By name, since each version of Unity has more.
        static readonly HashSet<string> Structs = new HashSet<string>
        {
            "Generic", "Color", "LayerMask", "RenderingLayerMask", "Vector2", "Vector3", "Vector4", "Vector2Int", "Vector3Int", "Quaternion",
            "Rect", "RectInt", "Bounds", "BoundsInt", "AnimationCurve", "Gradient", "ExposedReference", "ManagedReference",
        };

        readonly List<string> overridden = new List<string>();
        readonly List<string[]> unread = new List<string[]>();
        readonly HashSet<long> managed = new HashSet<long>();

        /// <summary>Null for an object that has been destroyed.</summary>
        public static object Bodies(IEnumerable<object> handles) =>
            handles.Select(Objects.OrNull).Select(each => each == null ? null : new Values().Body(each)).ToList();

        Map Body(Object target)
        {
            var body = new Map();
            using (var serialized = new SerializedObject(target))
            {
                var field = serialized.GetIterator();
                for (var more = field.Next(true); more; more = field.Next(false))
                    if (!Structure.Contains(field.name)) Put(body, field);
            }
            return new Map { ["body"] = body, ["overridden"] = overridden, ["unread"] = unread };
        }

        void Put(Map members, SerializedProperty member)
        {
            var value = Read(member);
            if (value != null) members[member.name] = value;
        }

        static bool IsLeaf(SerializedProperty property) =>
            !Structs.Contains(property.propertyType.ToString()) || !(property.isArray || property.hasChildren);

        object Read(SerializedProperty property)
        {
            if (IsLeaf(property))
            {
                if (property.prefabOverride) overridden.Add(property.propertyPath);
                var leaf = Leaf(property);
                // A struct with no members has nothing to miss.
                if (leaf == null && !Structs.Contains(property.propertyType.ToString())) unread.Add(new[] { property.propertyPath, property.propertyType.ToString() });
                return leaf;
            }
            if (property.isArray)
            {
                if (property.prefabOverride && property.FindPropertyRelative(Size.Substring(1)).prefabOverride)
                    overridden.Add(property.propertyPath + Size);
                var items = new List<object>();
                var count = property.arraySize;
                for (var item = count == 0 ? null : property.GetArrayElementAtIndex(0); items.Count < count; item.Next(false))
                    items.Add(Read(item) ?? "");
                return items;
            }
            if (IsMetAgain(property)) return new Map { ["rid"] = property.managedReferenceId.ToString(Invariant) };
            var members = new Map();
            var member = property.Copy();
            for (var more = member.Next(true); more && member.depth > property.depth; more = member.Next(false))
                Put(members, member);
            return members;
        }

        // [SerializeReference] objects may refer to each other in a ring.
        bool IsMetAgain(SerializedProperty property) =>
            property.propertyType == SerializedPropertyType.ManagedReference && !managed.Add(property.managedReferenceId);

        static object Leaf(SerializedProperty property)
        {
            switch (property.propertyType)
            {
                case SerializedPropertyType.String: return property.stringValue;
                case SerializedPropertyType.ObjectReference: return Objects.Reference(property);
                case SerializedPropertyType.Hash128: return new Map { ["Hash"] = property.hash128Value.ToString() };
                case SerializedPropertyType.Boolean: return property.boolValue ? "1" : "0";
                case SerializedPropertyType.Float:
                    var isDouble = property.numericType == SerializedPropertyNumericType.Double;
                    // Mono neither prints nor parses the sign of a zero.
                    if (BitConverter.DoubleToInt64Bits(isDouble ? property.doubleValue : property.floatValue) == long.MinValue) return "-0";
                    return (isDouble ? property.doubleValue.ToString("R", Invariant) : Shortest(property.floatValue)).Replace('E', 'e');
                case SerializedPropertyType.Integer:
                case SerializedPropertyType.Enum:
                case SerializedPropertyType.Character:
                case SerializedPropertyType.ArraySize:
                case SerializedPropertyType.FixedBufferSize:
                    var isUnsigned = property.numericType == SerializedPropertyNumericType.UInt64;
                    return isUnsigned ? property.ulongValue.ToString(Invariant) : property.longValue.ToString(Invariant);
                default: return null;
            }
        }

        /// <summary>As a file has it. Mono's "R" goes from seven digits straight to nine.</summary>
        public static string Shortest(float number) =>
            new[] { "G7", "G8" }.Select(format => number.ToString(format, Invariant))
                .FirstOrDefault(text => float.TryParse(text, NumberStyles.Float, Invariant, out var again) && again == number) ?? number.ToString("G9", Invariant);

        /// <summary>`changes` holds an object's handle with its pairs of a propertyPath and a leaf. Answers with the bodies.</summary>
        public static object Set(Map request)
        {
            var changes = request.Items("changes").Cast<List<object>>().ToList();
            foreach (var change in changes)
                using (var serialized = new SerializedObject(Objects.Get<Object>(change[0])))
                {
                    foreach (List<object> pair in (List<object>)change[1]) Write(serialized, (string)pair[0], pair[1]);
                    serialized.ApplyModifiedProperties();
                }
            return Bodies(changes.Select(change => change[0]));
        }

        public static SerializedProperty Find(SerializedObject serialized, string path)
        {
            var property = serialized.FindProperty(path);
            if (property == null)
                throw new Refusal($"In Unity, {serialized.targetObject.GetType().Name} has no property {path}. If its script has changed, see compile_status.");
            return property;
        }

        static void Write(SerializedObject serialized, string path, object value)
        {
            var hash = path.EndsWith(Hash, StringComparison.Ordinal) ? serialized.FindProperty(path.Substring(0, path.Length - Hash.Length)) : null;
            if (hash?.propertyType == SerializedPropertyType.Hash128)
            {
                hash.hash128Value = Hash128.Parse((string)value);
                return;
            }
            var isSize = path.EndsWith(Size, StringComparison.Ordinal);
            var property = Find(serialized, isSize ? path.Substring(0, path.Length - Size.Length) : path);
            var type = property.propertyType;
            var text = value as string;
            if (isSize) property.arraySize = int.Parse(text, Invariant);
            else if (type == SerializedPropertyType.ObjectReference)
            {
                var target = Objects.Referred((Map)value);
                property.objectReferenceValue = target;
                if (property.objectReferenceValue != target) throw new Refusal($"Unity does not take a {target.GetType().Name} for {path}.");
            }
            else if (type == SerializedPropertyType.String) property.stringValue = text;
            else if (property.isArray && text == "") property.arraySize = 0;
            else if (!IsLeaf(property) || Leaf(property) == null) throw new Refusal($"{path} cannot be set while Unity has the scene open.");
            else if (type == SerializedPropertyType.Boolean) property.boolValue = text != "0";
            else if (property.numericType == SerializedPropertyNumericType.Double) property.doubleValue = text == "-0" ? NegativeZero : double.Parse(text, Invariant);
            else if (type == SerializedPropertyType.Float) property.floatValue = text == "-0" ? (float)NegativeZero : float.Parse(text, Invariant);
            else if (property.numericType == SerializedPropertyNumericType.UInt64) property.ulongValue = ulong.Parse(text, Invariant);
            else property.longValue = long.Parse(text, Invariant);
        }

        public static object Revert(Map request)
        {
            foreach (string path in request.Items("paths"))
                using (var serialized = new SerializedObject(Objects.Get<Object>(request["object"])))
                    PrefabUtility.RevertPropertyOverride(Find(serialized, path), InteractionMode.UserAction);
            return null;
        }

        /// <summary>Every reference from a component of a scene to an object of it, as holder, propertyPath and target.</summary>
        public static object Links(Map request)
        {
            var links = new List<object>();
            var roots = Hierarchy.Named(request.Text("scene")).GetRootGameObjects();
            foreach (var component in Hierarchy.Walk(roots).SelectMany(each => each.GetComponents<Component>()))
                if (component != null && !(component is Transform))
                    using (var serialized = new SerializedObject(component))
                        new Values().AddLinks(serialized.GetIterator(), Objects.Handle(component), links);
            return links;
        }

        void AddLinks(SerializedProperty property, long holder, List<object> links)
        {
            for (var enters = true; property.Next(enters);)
            {
                enters = !IsLeaf(property) && !IsMetAgain(property);
                if (property.propertyType != SerializedPropertyType.ObjectReference || property.name == "m_GameObject") continue;
                var target = property.objectReferenceValue;
                if (target != null && (target is GameObject || target is Component) && !EditorUtility.IsPersistent(target))
                    links.Add(new object[] { holder, property.propertyPath, Objects.Handle(target) });
            }
        }
    }
}
