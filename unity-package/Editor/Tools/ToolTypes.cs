using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Scenewright
{
    /// <summary>Says what shape a C# type has, and makes a value of it from what Scenewright has already checked.</summary>
    static class ToolTypes
    {
        const BindingFlags Public = BindingFlags.Public | BindingFlags.Instance;

        /// <summary>The types that are a few numbers, with the names of those.</summary>
        public static readonly Dictionary<Type, string> Axes = new Dictionary<Type, string>
        {
            [typeof(Vector2)] = "xy", [typeof(Vector3)] = "xyz", [typeof(Vector4)] = "xyzw", [typeof(Quaternion)] = "xyzw",
            [typeof(Vector2Int)] = "xy", [typeof(Vector3Int)] = "xyz", [typeof(Color)] = "rgba",
        };

        static readonly Type[] Scalars = { typeof(string), typeof(decimal), typeof(Guid), typeof(DateTime), typeof(TimeSpan) };
        static readonly Type[] Lists = { typeof(List<>), typeof(IList<>), typeof(IReadOnlyList<>), typeof(ICollection<>), typeof(IEnumerable<>) };
        static readonly Type[] Maps = { typeof(Dictionary<,>), typeof(IDictionary<,>), typeof(IReadOnlyDictionary<,>) };
        static readonly string[] JsonNamespaces = { "Newtonsoft.Json.Linq", "System.Text.Json.Nodes" };

        public static string KindOf(Type type)
        {
            var generic = type.IsGenericType ? type.GetGenericTypeDefinition() : null;
            if (type.IsEnum) return "enum";
            if ((type.IsPrimitive && type != typeof(IntPtr) && type != typeof(UIntPtr)) || Scalars.Contains(type)) return "scalar";
            if (Axes.ContainsKey(type)) return "axes";
            if (typeof(Object).IsAssignableFrom(type)) return "object";
            if (type == typeof(object)) return "any";
            if (JsonNamespaces.Contains(type.Namespace)) return "json";
            if (generic == typeof(Nullable<>)) return "nullable";
            if ((type.IsArray && type.GetArrayRank() == 1) || Lists.Contains(generic)) return "list";
            if (Maps.Contains(generic) && type.GetGenericArguments()[0] == typeof(string)) return "map";
            var isPlain = !type.IsAbstract && !type.IsByRef && !type.IsPointer && !type.ContainsGenericParameters
                && !typeof(Delegate).IsAssignableFrom(type) && !typeof(IEnumerable).IsAssignableFrom(type)
                && !(type.Namespace + ".").StartsWith("System.", StringComparison.Ordinal);
            return isPlain ? "record" : "unsupported";
        }

        static Type Inner(Type type) => type.IsArray ? type.GetElementType() : type.GetGenericArguments().Last();

        /// <summary>A record's members go into `records`, once, so that one may hold its own kind.</summary>
        public static Map Describe(Type type, Map records, int depth = 0)
        {
            // A generic record can name ever larger types of its own kind.
            var kind = depth > 32 ? "unsupported" : KindOf(type);
            var described = new Map { ["kind"] = kind, ["name"] = type.Name, ["id"] = type.ToString() };
            if (kind == "enum") described["names"] = Enum.GetNames(type);
            if (kind == "enum") described["flags"] = type.IsDefined(typeof(FlagsAttribute), false);
            if (kind == "nullable" || kind == "list" || kind == "map") described["of"] = Describe(Inner(type), records, depth + 1);
            if (kind != "record" || records.ContainsKey(type.ToString())) return described;
            var record = new Map { ["makeable"] = type.IsValueType || type.GetConstructor(Type.EmptyTypes) != null, ["assembly"] = type.Assembly.GetName().Name };
            records[type.ToString()] = record;
            record["members"] = Members(type).Select(member => new Map
            {
                ["name"] = member.Name,
                ["key"] = KeyOf(member),
                ["in"] = member.DeclaringType.ToString(),
                ["type"] = Describe(TypeOf(member), records, depth + 1),
                ["required"] = Mark(member, "McpRequired", "RequiredMemberAttribute", "JsonRequiredAttribute") != null,
                ["settable"] = member is FieldInfo ? !((FieldInfo)member).IsInitOnly : ((PropertyInfo)member).GetSetMethod() != null,
            }).ToList();
            return described;
        }

        /// <summary>Public fields and properties, without those such as `normalized` that would lead on for ever.</summary>
        public static IEnumerable<MemberInfo> Members(Type type)
        {
            var isUnitys = (type.Namespace + ".").StartsWith("UnityEngine.", StringComparison.Ordinal) && type.IsValueType;
            var properties = type.GetProperties(Public).Where(each => each.GetGetMethod() != null && each.GetIndexParameters().Length == 0
                && !(isUnitys && each.PropertyType == type));
            return type.GetFields(Public).Cast<MemberInfo>().Concat(properties).Where(each => Mark(each, "JsonIgnoreAttribute", "ObsoleteAttribute") == null);
        }

        /// <summary>The name that a JSON library's attribute gives it, or null.</summary>
        public static string KeyOf(MemberInfo member) =>
            Mark(member, "JsonPropertyNameAttribute", "JsonPropertyAttribute")?.ConstructorArguments.FirstOrDefault().Value as string;

        public static object ValueOf(MemberInfo member, object owner) =>
            member is FieldInfo ? ((FieldInfo)member).GetValue(owner) : ((PropertyInfo)member).GetValue(owner);

        static Type TypeOf(MemberInfo member) => (member as FieldInfo)?.FieldType ?? ((PropertyInfo)member).PropertyType;

        // By name, so that the package depends on no JSON library.
        static CustomAttributeData Mark(MemberInfo member, params string[] names) =>
            member.CustomAttributes.FirstOrDefault(each => names.Contains(each.AttributeType.Name));

        public static object Make(Type type, object sent)
        {
            if (sent == null) return type.IsValueType ? Activator.CreateInstance(type) : null;
            switch (KindOf(type))
            {
                case "enum": return Enum.Parse(type, (string)sent);
                case "scalar": return Scalar(type, sent);
                case "axes":
                    var axis = type.Name.EndsWith("Int", StringComparison.Ordinal) ? typeof(int) : typeof(float);
                    return Activator.CreateInstance(type, ((List<object>)sent).Select(each => Scalar(axis, each)).ToArray());
                case "object":
                    var found = Objects.Referred((Map)sent);
                    if (found != null && !type.IsInstanceOfType(found)) throw new Refusal($"'{found.name}' is a {found.GetType().Name}, and the tool takes a {type.Name}.");
                    return found;
                case "any": return Json.Parse((string)sent);
                case "json":
                    var parse = type.GetMethods(BindingFlags.Public | BindingFlags.Static | BindingFlags.FlattenHierarchy)
                        .First(each => each.Name == "Parse" && each.GetParameters()[0].ParameterType == typeof(string) && each.GetParameters().Skip(1).All(rest => rest.IsOptional));
                    return parse.Invoke(null, parse.GetParameters().Select(each => each.Position == 0 ? sent : Type.Missing).ToArray());
                case "nullable": return Make(Inner(type), sent);
                case "list":
                    var items = (List<object>)sent;
                    var array = Array.CreateInstance(Inner(type), items.Count);
                    for (var at = 0; at < items.Count; at++) array.SetValue(Make(Inner(type), items[at]), at);
                    return type.IsArray ? array : Activator.CreateInstance(typeof(List<>).MakeGenericType(Inner(type)), new object[] { array });
                case "map":
                    var map = (IDictionary)Activator.CreateInstance(typeof(Dictionary<,>).MakeGenericType(type.GetGenericArguments()));
                    foreach (var entry in (Map)sent) map[entry.Key] = Make(Inner(type), entry.Value);
                    return map;
                default:
                    var record = Activator.CreateInstance(type);
                    foreach (var member in Members(type).Where(each => ((Map)sent).ContainsKey(each.Name)))
                    {
                        var value = Make(TypeOf(member), ((Map)sent)[member.Name]);
                        if (member is FieldInfo) ((FieldInfo)member).SetValue(record, value);
                        else ((PropertyInfo)member).SetValue(record, value);
                    }
                    return record;
            }
        }

        static object Scalar(Type type, object sent) =>
            type == typeof(Guid) ? Guid.Parse((string)sent)
            : type == typeof(DateTime) ? DateTime.Parse((string)sent, CultureInfo.InvariantCulture, DateTimeStyles.RoundtripKind)
            : type == typeof(TimeSpan) ? TimeSpan.FromTicks((long)sent)
            : type == typeof(decimal) ? decimal.Parse((string)sent, NumberStyles.Float, CultureInfo.InvariantCulture)
            : Convert.ChangeType(sent, type, CultureInfo.InvariantCulture);
    }
}
