using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Scenewright
{
    /// <summary>Any C# value as JSON. What is not null, a boolean or text is a list that starts with a tag.</summary>
    sealed class Tagged
    {
        const int DeepestResult = 16, MostValues = 200000, DeepestField = 3, MostFieldItems = 50;

        readonly bool readsFields;
        int count;

        Tagged(bool readsFields) { this.readsFields = readsFields; }

        /// <summary>What a tool returned. A texture is a picture here, and an asset's path further in.</summary>
        public static object Result(object value)
        {
            if (value is McpResult) return new object[] { "parts", ((McpResult)value).Parts.Select(Result).ToList() };
            if (value is Texture && (Texture)value != null) return Pictures.Of((Texture)value);
            return new Tagged(false).Of(value, 0);
        }

        /// <summary>A script's fields, private and static ones too. No getter is called, since one may do anything.</summary>
        public static object Fields(Map request) => new Tagged(true).Record(Objects.Get<Object>(request["object"]), 0);

        object Of(object value, int depth)
        {
            if (value == null || value is bool || value is string) return value;
            if (value is Object) return Reference((Object)value);
            var type = value.GetType();
            var kind = ToolTypes.KindOf(type);
            if (++count > MostValues) throw new Refusal($"The result has over {MostValues} values. Return fewer.");
            if (kind == "scalar") return Scalar(value);
            if (kind == "enum") return value.ToString();
            if (kind == "json") return new[] { "json", JsonText(value) };
            if (kind == "axes") return new object[] { "axes", type.Name, ToolTypes.Axes[type].Select(axis => Scalar(Axis(value, axis))).ToList() };
            if (!readsFields && depth > DeepestResult) throw new Refusal($"The result contains itself, or is over {DeepestResult} levels deep, at a {type.Name}.");
            if (readsFields && depth > DeepestField) return $"({type.Name})";
            // Going through any other sequence runs the game's code, and may use the sequence up.
            var isStored = type.IsArray || (type.Namespace ?? "").StartsWith("System.Collections", StringComparison.Ordinal);
            if (value is IEnumerable && (isStored || !readsFields)) return Sequence((IEnumerable)value, depth);
            if (kind == "record" || (!readsFields && type.IsValueType && type.IsGenericType)) return Record(value, depth);
            return readsFields ? $"({type.Name})" : value.ToString();
        }

        object Sequence(IEnumerable sequence, int depth)
        {
            var map = sequence as IDictionary;
            var items = (map?.Keys ?? sequence).Cast<object>().Take(readsFields ? MostFieldItems + 1 : MostValues + 1).ToList();
            var shown = items.Take(readsFields ? MostFieldItems : items.Count)
                .Select(each => map == null ? Of(each, depth + 1) : new[] { Convert.ToString(each, CultureInfo.InvariantCulture), Of(map[each], depth + 1) }).ToList();
            return new object[] { map == null ? "list" : "map", shown, shown.Count < items.Count };
        }

        object Record(object value, int depth)
        {
            var members = readsFields ? AllFields(value.GetType(), depth == 0) : ToolTypes.Members(value.GetType());
            return new object[] { "record", members.Select(each => new[] { each.Name, ToolTypes.KeyOf(each), Of(ToolTypes.ValueOf(each, value), depth + 1) }).ToList() };
        }

        static IEnumerable<MemberInfo> AllFields(Type type, bool withStatic)
        {
            var flags = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.DeclaredOnly | (withStatic ? BindingFlags.Static : 0);
            for (; type != null && type != typeof(MonoBehaviour) && type != typeof(Behaviour) && type != typeof(Component); type = type.BaseType)
                foreach (var field in type.GetFields(flags))
                    if (!field.IsLiteral) yield return field;
        }

        static object Axis(object value, char name) => ToolTypes.ValueOf(value.GetType().GetMember(name.ToString())[0], value);

        // Newtonsoft's ToString leaves the quotes off a lone string.
        static string JsonText(object node)
        {
            var lone = node.GetType().GetProperty("Value")?.GetValue(node);
            return lone is string || lone is bool ? Json.Write(lone) : node.GetType().GetMethod("ToJsonString")?.Invoke(node, new object[] { null }) as string ?? node.ToString();
        }

        static object Scalar(object value)
        {
            if (value is char || value is Guid) return value.ToString();
            if (value is float) return new[] { "number", Values.Shortest((float)value) };
            var text = ((IFormattable)value).ToString(value is DateTime ? "o" : value is double ? "R" : null, CultureInfo.InvariantCulture);
            return value is DateTime || value is TimeSpan ? (object)text : new[] { "number", text };
        }

        static object Reference(Object target)
        {
            if (target == null) return null;
            if (EditorUtility.IsPersistent(target)) return AssetDatabase.GetAssetPath(target);
            var owner = target as GameObject ?? (target as Component)?.gameObject;
            return new object[] { "object", target.GetType().Name, target.name, owner == null ? null : Hierarchy.PathOf(owner.scene), Objects.Handle(target) };
        }
    }
}
