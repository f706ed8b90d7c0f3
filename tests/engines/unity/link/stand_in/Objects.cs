using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using StandIn;
using UnityEngine.SceneManagement;
using Matrix = System.Numerics.Matrix4x4;

namespace StandIn
{
    using UnityEngine;

    /// <summary>All of an object that Undo swaps. The lists keep what was destroyed, so that it can come back.</summary>
    [Serializable]
    class State
    {
        public bool IsAlive = true;
        public Field Fields;
        public Place Place;
        public GameObject Owner;
        public List<GameObject> Children = new List<GameObject>();
        public List<Component> Components = new List<Component>();
        public Instance Instance;
        public Object Source;
        public List<string> Overrides = new List<string>();

        public State Clone()
        {
            var copy = (State)MemberwiseClone();
            copy.Fields = Fields.Clone();
            copy.Children = Children.ToList();
            copy.Components = Components.ToList();
            copy.Overrides = Overrides.ToList();
            return copy;
        }
    }
}

namespace UnityEngine
{
    public enum HideFlags { None, HideAndDontSave = 61 }
    public enum PrimitiveType { Cube, Sphere }

    public struct EntityId
    {
        internal ulong Value;
        public static ulong ToULong(EntityId id) => id.Value;
        public static EntityId FromULong(ulong value) => new EntityId { Value = value };
    }

    [Serializable]
    public class Object
    {
        static readonly Dictionary<Type, Field> Defaults = new Dictionary<Type, Field>();

        internal readonly int Id = -World.Now.Objects.Count - 1;
        internal long FileId = World.Now.NewFileId();
        internal bool IsSaved;
        internal State State;

        public Object()
        {
            World.Now.Objects.Add(this);
            Reset();
        }

        internal void Reset()
        {
            if (!Defaults.ContainsKey(GetType()))
                Defaults[GetType()] = Field.Described(Yaml.Flow("{" + GetType().GetCustomAttribute<SavesAttribute>(false).Fields + "}"));
            State = new State { Fields = Defaults[GetType()].Clone() };
        }

        internal State Live => State.IsAlive ? State : throw new InvalidOperationException("The object has been destroyed.");
        internal Field this[string field] => Live.Fields[field];
        internal virtual void OnValidate() { }

        /// <summary>Play mode dissolves the instances in a scene.</summary>
        internal Instance Instance => World.Now.IsPlaying && State.Place?.Guid == null ? null : State.Instance;

        /// <summary>The id by which another file knows it.</summary>
        internal long Address => State.Instance == null ? FileId : (State.Instance.FileId ^ State.Source.Address) & long.MaxValue;

        internal void Override(string path)
        {
            if (State.Instance != null && !State.Overrides.Contains(path)) State.Overrides.Add(path);
        }

        /// <summary>It and all on and below it.</summary>
        internal List<Object> Members(List<Object> members = null)
        {
            members = members ?? new List<Object>();
            if (!State.IsAlive) return members;
            members.Add(this);
            foreach (var each in State.Components) each.Members(members);
            foreach (var each in State.Children) each.Members(members);
            return members;
        }

        public virtual string name { get { return (string)this["m_Name"]?.Value ?? ""; } set { this["m_Name"].Value = value; } }
        public HideFlags hideFlags { get { return (HideFlags)(long)this["m_ObjectHideFlags"].Value; } set { this["m_ObjectHideFlags"].Value = (long)value; } }
        public int GetInstanceID() => Id;
        public EntityId GetEntityId() => EntityId.FromULong(0xFEDCBA98UL << 32 | (uint)Id);
        public static T[] FindObjectsOfType<T>() => World.Now.InScenes<T>().ToArray();
        public static void DestroyImmediate(Object target) => target.Members().ForEach(each => each.State.IsAlive = false);
        public static void DontDestroyOnLoad(Object target) => ((GameObject)target).Attach(World.Now.Undying.Top);

        static bool IsGone(Object target) => ReferenceEquals(target, null) || !target.State.IsAlive;
        public static bool operator ==(Object one, Object other) => ReferenceEquals(one, other) || (IsGone(one) && IsGone(other));
        public static bool operator !=(Object one, Object other) => !(one == other);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => Id;
    }

    [Serializable, Saves(1, SavesAttribute.Common + "serializedVersion: 6, m_Component: [{component: &Component}], m_Layer: 0, m_Name: '', "
        + "m_TagString: '', m_Icon: &Object, m_NavMeshLayer: 0, m_StaticEditorFlags: 0, m_IsActive: true")]
    public class GameObject : Object
    {
        internal GameObject(bool isBare) { }

        public GameObject() : this("New Game Object") { }

        public GameObject(string name, params Type[] components)
        {
            this.name = name;
            this["m_TagString"].Value = "Untagged";
            Attach(World.Now.Scenes[0].Top);
            Add(components.FirstOrDefault() ?? typeof(Transform));
        }

        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            var made = new GameObject(type.ToString());
            made.Add(typeof(MeshFilter))["m_Mesh"].Value = World.Now.Asset(World.BuiltIn).Find(type == PrimitiveType.Cube ? 10202 : 10207);
            var materials = made.Add(typeof(MeshRenderer))["m_Materials"];
            materials.Resize(1);
            materials.Members[0].Value = World.Now.Asset(World.Extra).Find(10303);
            made.Add(type == PrimitiveType.Cube ? typeof(BoxCollider) : typeof(SphereCollider));
            return made;
        }

        internal List<GameObject> Children => Live.Children.FindAll(each => each != null);

        internal void Attach(GameObject parent, int index = int.MaxValue)
        {
            State.Owner?.State.Children.Remove(this);
            var next = parent.Children.ElementAtOrDefault(index);
            parent.State.Children.Insert(next == null ? parent.State.Children.Count : parent.State.Children.IndexOf(next), this);
            State.Owner = parent;
            foreach (var each in Members()) each.State.Place = parent.State.Place;
        }

        internal Component Add(Type type) => Add((Component)Activator.CreateInstance(type));

        internal Component Add(Component component)
        {
            State.Components.Insert(component is Transform ? 0 : State.Components.Count, component);
            component.State.Owner = this;
            component.State.Place = State.Place;
            if (component is MonoBehaviour) component["m_Script"].Value = UnityEditor.MonoScript.FromMonoBehaviour((MonoBehaviour)component);
            return component;
        }

        public Transform transform => GetComponent<Transform>();
        public Scene scene => new Scene { Place = Live.Place };
        public bool activeSelf => (bool)this["m_IsActive"].Value;
        public string tag => (string)this["m_TagString"].Value;
        public int layer { get { return (int)(long)this["m_Layer"].Value; } set { this["m_Layer"].Value = (long)value; } }
        public T AddComponent<T>() where T : Component => (T)Add(typeof(T));
        public Component AddComponent(Type type) => Add(type);
        public T GetComponent<T>() => GetComponents<T>().FirstOrDefault();
        public T[] GetComponents<T>() => Live.Components.FindAll(each => each != null).OfType<T>().ToArray();
        public T[] GetComponentsInChildren<T>(bool includeInactive) => Members().OfType<T>().ToArray();
    }

    [Serializable]
    public class Component : Object
    {
        public GameObject gameObject => Live.Owner;
        public Transform transform => gameObject.transform;
        public override string name => gameObject.name;
    }

    [Serializable]
    public class Behaviour : Component
    {
        public bool enabled { get { return (bool)this["m_Enabled"].Value; } set { this["m_Enabled"].Value = value; } }
        public bool isActiveAndEnabled => enabled && gameObject.activeSelf;
    }

    [Serializable]
    public class MonoBehaviour : Behaviour
    {
        internal virtual void Update() { }
    }

    [Serializable, Saves(4, SavesAttribute.Component + "serializedVersion: 2, " + SavesAttribute.Pose)]
    public class Transform : Component
    {
        GameObject Above => gameObject.State.Owner;

        public Vector3 localPosition
        {
            get { return new Vector3(Get("m_LocalPosition")[0], Get("m_LocalPosition")[1], Get("m_LocalPosition")[2]); }
            set { Put("m_LocalPosition", value.x, value.y, value.z); }
        }

        public Transform parent => Above.transform;
        public int childCount => gameObject.Children.Count;
        public int GetSiblingIndex() => Above.Children.IndexOf(gameObject);
        public void SetAsLastSibling() => gameObject.Attach(Above);
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) => Put("m_LocalPosition", position.x, position.y, position.z);

        public void SetParent(Transform parent, bool worldPositionStays)
        {
            var before = ToWorld();
            gameObject.Attach(parent == null ? State.Place.Top : parent.gameObject);
            if (!worldPositionStays) return;
            Matrix.Invert(parent == null ? Matrix.Identity : parent.ToWorld(), out var inverse);
            Matrix.Decompose(before * inverse, out var scale, out var turn, out var position);
            Put("m_LocalPosition", position.X, position.Y, position.Z);
            Put("m_LocalRotation", turn.X, turn.Y, turn.Z, turn.W);
            Put("m_LocalScale", scale.X, scale.Y, scale.Z);
        }

        internal float[] Get(string field) => this[field].Members.ConvertAll(each => (float)each.Value).ToArray();

        internal void Put(string field, params float[] axes)
        {
            for (var at = 0; at < axes.Length; at++)
            {
                this[field].Members[at].Value = axes[at];
                Override(field + "." + "xyzw"[at]);
            }
        }

        Matrix ToWorld()
        {
            float[] at = Get("m_LocalPosition"), turn = Get("m_LocalRotation"), scale = Get("m_LocalScale");
            return Matrix.CreateScale(scale[0], scale[1], scale[2])
                * Matrix.CreateFromQuaternion(new System.Numerics.Quaternion(turn[0], turn[1], turn[2], turn[3]))
                * Matrix.CreateTranslation(at[0], at[1], at[2]) * (parent == null ? Matrix.Identity : parent.ToWorld());
        }
    }
}
