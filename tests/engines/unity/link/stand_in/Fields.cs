using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using Object = UnityEngine.Object;

namespace StandIn
{
    /// <summary>A serialized value: a leaf, a struct with members, or an array whose items are like `Example`.</summary>
    [Serializable]
    class Field
    {
        static readonly float NegativeZero = (float)BitConverter.Int64BitsToDouble(long.MinValue);

        public string Name, RefersTo;
        public object Value;
        /// <summary>Where its shape does not tell it. A description gives it as `name@Kind`.</summary>
        public UnityEditor.SerializedPropertyType? Kind;
        /// <summary>The instance id that a reference to a missing asset still has.</summary>
        public int MissingId;
        public Field Example;
        public List<Field> Members;

        public Field this[string name] => Members.Find(each => each.Name == name);

        public static Field Described(Yaml example)
        {
            var field = new Field { Name = example.Key?.Split('@')[0] };
            if (example.Key != field.Name) field.Kind = (UnityEditor.SerializedPropertyType)Enum.Parse(typeof(UnityEditor.SerializedPropertyType), example.Key.Split('@')[1]);
            var text = example.Text;
            if (example.Items.Count > 0) field.Members = example.IsList ? new List<Field>() : example.Items.ConvertAll(Described);
            if (example.IsList) field.Example = Described(example.Items[0]);
            else if (field.Members != null) return field;
            else if (text.StartsWith("&")) field.RefersTo = text.Substring(1);
            else if (text == "true" || text == "false") field.Value = text == "true";
            else field.Value = text == "" ? "" : text == "double" ? 0d : text == "ulong" ? 0UL : text.Contains(".") ? float.Parse(text) : (object)long.Parse(text);
            return field;
        }

        public Field Clone()
        {
            var copy = (Field)MemberwiseClone();
            copy.Members = Members?.ConvertAll(each => each.Clone());
            return copy;
        }

        /// <summary>New items repeat the last, as in Unity.</summary>
        public void Resize(int size)
        {
            while (Members.Count < size) Members.Add((Members.LastOrDefault() ?? Example).Clone());
            Members.RemoveRange(size, Members.Count - size);
        }

        public void Parse(string text) => Value = Value is bool ? text != "0" : Value is float && text == "-0" ? NegativeZero : Convert.ChangeType(text, Value.GetType());

        public string Text => Value is bool ? ((bool)Value ? "1" : "0") : Value is string ? Yaml.Quoted((string)Value)
            : Value is float && (float)Value == 0 && 1 / (float)Value < 0 ? "-0"
            : Value is float || Value is double ? ((IFormattable)Value).ToString("R", null) : Value.ToString();

        /// <summary>In the order of SerializedProperty.Next, with the "Array" and "size" that Unity puts inside an array.</summary>
        public List<Row> Rows(string path = "", int depth = -1, List<Row> rows = null)
        {
            rows = rows ?? new List<Row>();
            rows.Add(new Row { Path = path, Depth = depth, Field = this });
            if (Example != null)
            {
                rows.Add(new Row { Path = path + ".Array", Depth = depth + 1, Field = this });
                rows.Add(new Row { Path = path + ".Array.size", Depth = depth + 2, Field = this, IsSize = true });
                for (var at = 0; at < Members.Count; at++) Members[at].Rows($"{path}.Array.data[{at}]", depth + 2, rows);
            }
            else if (RefersTo != null) rows.Add(new Row { Path = path + ".m_FileID", Depth = depth + 1, Field = new Field { Value = 0L } });
            // As in the type trees, these have other children than their saved text has members.
            else if (Kind >= UnityEditor.SerializedPropertyType.Hash128 && Kind != UnityEditor.SerializedPropertyType.RenderingLayerMask)
                rows.Add(new Row { Path = path + ".data[0]", Depth = depth + 1, Field = new Field { Value = 0L } });
            else if (Members != null)
                foreach (var member in Members)
                    if (member.Name != "serializedVersion") member.Rows(path == "" ? member.Name : path + "." + member.Name, depth + 1, rows);
            return rows;
        }

        public Row Find(string path) => Rows().Find(row => row.Path == path);

        public void Redirect(Dictionary<Object, Object> heirs)
        {
            if (Value is Object && heirs.TryGetValue((Object)Value, out var heir)) Value = heir;
            Members?.ForEach(each => each.Redirect(heirs));
        }
    }

    class Row
    {
        public string Path;
        public int Depth;
        public Field Field;
        public bool IsSize;

        public object Value => IsSize ? Field.Members.Count : Field.Kind == UnityEditor.SerializedPropertyType.Hash128 ? Field["Hash"].Value : Field.Value;
    }
}

namespace UnityEditor
{
    /// <summary>All 32 of 6000.7.</summary>
    public enum SerializedPropertyType
    {
        Generic = -1, Integer, Boolean, Float, String, Color, ObjectReference, LayerMask, Enum, Vector2, Vector3, Vector4, Rect, ArraySize, Character,
        AnimationCurve, Bounds, Gradient, Quaternion, ExposedReference, FixedBufferSize, Vector2Int, Vector3Int, RectInt, BoundsInt, ManagedReference,
        Hash128, RenderingLayerMask, EntityId, GUID, LoadableObjectId, LoadableSceneId,
    }

    public enum SerializedPropertyNumericType { Unknown, UInt64, Double }

    /// <summary>It works on a copy, which ApplyModifiedProperties stores through Undo.</summary>
    public class SerializedObject : IDisposable
    {
        internal readonly Field Copy;
        internal List<Row> Rows;

        public SerializedObject(Object target)
        {
            Host.MayReload();
            targetObject = target;
            Rows = (Copy = target.Live.Fields.Clone()).Rows();
        }

        public Object targetObject { get; }
        public SerializedProperty GetIterator() => new SerializedProperty { Owner = this };
        public void Dispose() => Rows = null;

        public SerializedProperty FindProperty(string path)
        {
            var at = Rows.FindIndex(row => row.Path == path);
            return at < 0 ? null : new SerializedProperty { Owner = this, At = at };
        }

        public void ApplyModifiedPropertiesWithoutUndo() => targetObject.State.Fields = Copy.Clone();

        public bool ApplyModifiedProperties()
        {
            var before = targetObject.Live.Fields.Rows().ToDictionary(row => row.Path, row => row.Value);
            var changed = Rows.FindAll(row => (row.IsSize || row.Field.Members == null || row.Field.Kind == SerializedPropertyType.Hash128) && !(before.TryGetValue(row.Path, out var old) && Equals(old, row.Value)));
            if (changed.Count == 0) return false;
            Undo.Record(targetObject, "Modified Property in " + targetObject.name);
            targetObject.State.Fields = Copy.Clone();
            foreach (var row in changed) targetObject.Override(row.Path);
            targetObject.OnValidate();
            return true;
        }
    }

    public class SerializedProperty
    {
        internal SerializedObject Owner;
        internal int At;

        Row Row => At < Owner.Rows.Count ? Owner.Rows[At] : throw new InvalidOperationException("The iterator has moved past all properties.");
        Field Field => Row.Field;

        public string propertyPath => Row.Path;
        public string name => Row.Path.Substring(Row.Path.LastIndexOf('.') + 1);
        public int depth => Row.Depth;
        public bool isArray => !Row.IsSize && (Field.Example != null || Field.Value is string);
        public bool hasChildren => !Row.IsSize && (isArray || Field.Members != null || Field.RefersTo != null);
        public long managedReferenceId => propertyType == SerializedPropertyType.ManagedReference ? At : throw new InvalidOperationException("It is not a managed reference.");
        public int objectReferenceInstanceIDValue => ((Object)Field.Value)?.Id ?? Field.MissingId;
        public UnityEngine.EntityId objectReferenceEntityIdValue => ((Object)Field.Value)?.GetEntityId() ?? UnityEngine.EntityId.FromULong((ulong)Field.MissingId);
        public UnityEngine.Hash128 hash128Value { get { return UnityEngine.Hash128.Parse((string)Field["Hash"].Value); } set { Field["Hash"].Value = value.ToString(); } }
        public bool prefabOverride => Owner.targetObject.Instance != null && Owner.targetObject.State.Overrides.Exists(Covers);
        internal bool Covers(string path) => (path + ".").StartsWith(Row.Path + ".", StringComparison.Ordinal);

        public SerializedPropertyType propertyType =>
            Row.IsSize ? SerializedPropertyType.ArraySize : Field.Kind != null ? Field.Kind.Value : Field.RefersTo != null ? SerializedPropertyType.ObjectReference
            : Field.Members != null ? SerializedPropertyType.Generic : Field.Value is string ? SerializedPropertyType.String
            : Field.Value is bool ? SerializedPropertyType.Boolean
            : Field.Value is float || Field.Value is double ? SerializedPropertyType.Float : SerializedPropertyType.Integer;

        public SerializedPropertyNumericType numericType =>
            Field.Value is double ? SerializedPropertyNumericType.Double : Field.Value is ulong ? SerializedPropertyNumericType.UInt64 : 0;

        // The casts throw where Unity would log that the type is wrong.
        void Put<T>(T value) => Field.Value = Field.Value is T ? value : throw new InvalidCastException(propertyPath);
        public string stringValue { get { return (string)Field.Value; } set { Put(value); } }
        public bool boolValue { get { return (bool)Field.Value; } set { Put(value); } }
        public float floatValue { get { return (float)Field.Value; } set { Put(value); } }
        public double doubleValue { get { return (double)Field.Value; } set { Put(value); } }
        public long longValue { get { return (long)Field.Value; } set { Put(value); } }
        public ulong ulongValue { get { return (ulong)Field.Value; } set { Put(value); } }

        public Object objectReferenceValue
        {
            get { return (Object)Field.Value == null ? null : (Object)Field.Value; }
            set
            {
                Field.Value = value != null && World.Classes[Field.RefersTo].IsInstanceOfType(value) ? value : null;
                Field.MissingId = 0;
            }
        }

        public int arraySize
        {
            get { return Field.Members.Count; }
            set { Field.Resize(value); Owner.Rows = Owner.Copy.Rows(); }
        }

        public SerializedProperty Copy() => (SerializedProperty)MemberwiseClone();
        public SerializedProperty FindPropertyRelative(string path) => Owner.FindProperty(propertyPath + "." + path);
        public SerializedProperty GetArrayElementAtIndex(int index) => FindPropertyRelative($"Array.data[{index}]");

        public bool Next(bool enterChildren)
        {
            var from = depth;
            do At++;
            while (!enterChildren && At < Owner.Rows.Count && depth > from);
            return At < Owner.Rows.Count;
        }
    }
}
