using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text;
using UnityEngine;
using Object = UnityEngine.Object;

namespace StandIn
{
    /// <summary>An open scene or an imported asset, and its file's text.</summary>
    [Serializable]
    class Place
    {
        public readonly GameObject Top = new GameObject(true);
        public List<Object> Loose = new List<Object>();
        public string Path, ReadFrom;
        /// <summary>Only an asset has one.</summary>
        public string Guid;
        public bool IsDirty, IsStale;
        /// <summary>What Unity logs as it loads the file.</summary>
        public List<string> Complaints = new List<string>();

        public Place(string path)
        {
            Path = path;
            Top.State.Place = this;
        }

        public static Place Untitled()
        {
            var place = new Place("");
            place.Loose.Add(new RenderSettings { State = { Place = place } });
            return place;
        }

        public void SaveAsset()
        {
            System.IO.File.WriteAllText(Path, ReadFrom = Write());
            IsDirty = false;
        }

        public List<Object> Members => Loose.Concat(Top.Members().Skip(1)).ToList();
        public Object Find(long address) => Members.Find(each => each.Address == address);

        /// <summary>An object that was here before keeps its instance id.</summary>
        public Place Read(string text, Dictionary<long, Object> known = null)
        {
            known = known ?? Members.ToDictionary(each => each.Address);
            foreach (var each in Members.Concat(known.Values)) each.State.IsAlive = false;
            Top.State.Children.Clear();
            Loose.Clear();
            Complaints.Clear();
            ReadFrom = text;
            Func<Type, long, Object> make = (type, address) =>
            {
                if (known.TryGetValue(address, out var old) && old.GetType() == type) old.Reset();
                else (old = World.Make(type)).IsSaved = true;
                old.State.Place = this;
                return old;
            };
            var documents = Yaml.Documents(text);
            var objects = new Dictionary<long, Object>();
            var instances = documents.Where(each => each.Key == "PrefabInstance").ToDictionary(each => long.Parse(each.Text), each =>
                new Instance(World.Now.Asset(each["m_SourcePrefab"]["guid"].Text), long.Parse(each.Text), make) { IsSaved = true });
            foreach (var each in instances) objects[each.Key] = each.Value.Root.transform;
            var own = new List<Yaml>();
            foreach (var document in documents)
            {
                var id = long.Parse(document.Text);
                var name = document.Key == "MonoBehaviour" ? Resolve(document["m_Script"], objects)?.name : document.Key;
                if (instances.TryGetValue(document["m_PrefabInstance"].FileId, out var within))
                    objects[id] = within.Part(document["m_CorrespondingSourceObject"].FileId);
                else if (name != null && World.Classes.TryGetValue(name, out var type))
                {
                    (objects[id] = make(type, id)).FileId = id;
                    own.Add(document);
                }
                else if (name == null) Complaints.Add("The referenced script (Unknown) on this Behaviour is missing!");
            }
            foreach (var document in own)
            {
                var made = objects[long.Parse(document.Text)];
                Fill(made.State.Fields, document, objects);
                if (made is Component) ((GameObject)objects[document["m_GameObject"].FileId]).Add((Component)made);
                else if (!(made is GameObject)) Loose.Add(made);
                made.OnValidate();
            }
            Link(documents, own, instances, objects);
            return this;
        }

        void Link(List<Yaml> documents, List<Yaml> own, Dictionary<long, Instance> instances, Dictionary<long, Object> objects)
        {
            Func<Yaml, GameObject> owner = reference => reference.FileId == 0 ? Top : objects[reference.FileId].State.Owner;
            var transforms = own.FindAll(each => each.Key.EndsWith("Transform"));
            foreach (var each in transforms) objects[long.Parse(each.Text)].State.Owner.Attach(owner(each["m_Father"]));
            foreach (var each in documents.Where(each => each.Key == "PrefabInstance"))
            {
                var instance = instances[long.Parse(each.Text)];
                instance.Root.Attach(owner(each["m_Modification"]["m_TransformParent"]));
                instance.Modify(each["m_Modification"], reference => Resolve(reference, objects));
            }
            foreach (var listed in documents.SelectMany(each => each["m_Children"].Items.Concat(each["m_Roots"].Items)))
                if (objects.ContainsKey(listed.FileId)) owner(listed).Attach(owner(listed).State.Owner);
        }

        static Object Resolve(Yaml reference, Dictionary<long, Object> objects) =>
            reference["guid"].Text != "" ? World.Now.Asset(reference["guid"].Text)?.Find(reference.FileId)
            : objects.TryGetValue(reference.FileId, out var found) ? found : null;

        static void Fill(Field field, Yaml saved, Dictionary<long, Object> objects)
        {
            if (field.RefersTo != null)
            {
                field.Value = Resolve(saved, objects);
                if (field.Value != null || saved["guid"].Text == "" || World.Now.Paths.ContainsKey(saved["guid"].Text)) return;
                World.Now.Missing.Add(new[] { saved["guid"].Text, saved["fileID"].Text });
                field.MissingId = World.Now.Missing.Count;
            }
            else if (field.Members == null) field.Parse(saved.Text);
            else if (field.Example != null)
            {
                field.Resize(saved.Items.Count);
                for (var at = 0; at < saved.Items.Count; at++) Fill(field.Members[at], saved.Items[at], objects);
            }
            else
                foreach (var member in saved.Items)
                    if (field[member.Key] != null && member.Key != "m_Children") Fill(field[member.Key], member, objects);
        }

        public string Write()
        {
            var documents = new SortedDictionary<long, string>();
            Func<Object, string> refer = target => Refer(target, documents);
            foreach (var each in Members)
                if (each.State.Instance == null) documents[each.FileId] = Header(each, "") + Body(Linked(each), "  ", refer);
                else if (each.State.Instance.Root == each) documents[each.State.Instance.FileId] = each.State.Instance.Write(refer);
            var roots = Top.Children.Select(root => $"\n  - {{fileID: {root.State.Instance?.FileId ?? root.transform.FileId}}}");
            if (!Path.EndsWith(".prefab"))
                documents[long.MaxValue] = $"--- !u!1660057539 &{long.MaxValue}\nSceneRoots:\n  m_ObjectHideFlags: 0\n  m_Roots:{Listed(roots)}\n";
            return "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n" + string.Concat(documents.Values);
        }

        public static string Listed(IEnumerable<string> lines) => lines.Any() ? string.Concat(lines) : " []";

        static string Header(Object target, string mark) =>
            $"--- !u!{target.GetType().GetCustomAttribute<SavesAttribute>(false).ClassId} &{target.Address}{mark}\n"
            + (target is MonoBehaviour ? "MonoBehaviour" : target.GetType().Name) + ":\n";

        string Refer(Object target, SortedDictionary<long, string> documents)
        {
            if (target == null) return "{fileID: 0}";
            var guid = target.State.Place.Guid;
            if (guid != null && target.State.Place != this) return $"{{fileID: {target.Address}, guid: {guid}, type: {(guid.StartsWith("00000000") ? 0 : target is Material ? 2 : 3)}}}";
            if (target.State.Instance != null)
                documents[target.Address] = Header(target, " stripped") + $"  m_CorrespondingSourceObject: {Refer(target.State.Source, documents)}\n"
                    + $"  m_PrefabInstance: {{fileID: {target.State.Instance.FileId}}}\n  m_PrefabAsset: {{fileID: 0}}\n";
            return $"{{fileID: {target.Address}}}";
        }

        /// <summary>Its fields, with those that tell its place.</summary>
        static Field Linked(Object target)
        {
            var fields = target.State.Fields.Clone();
            Func<string, Object, Field> link = (name, to) => new Field { Name = name, RefersTo = "Object", Value = to };
            if (target is Component) fields["m_GameObject"].Value = target.State.Owner;
            if (target is GameObject)
                fields["m_Component"].Members = ((GameObject)target).GetComponents<Component>()
                    .Select(each => new Field { Members = new List<Field> { link("component", each) } }).ToList();
            if (!(target is Transform)) return fields;
            fields["m_Father"].Value = ((Transform)target).parent;
            fields["m_Children"].Members = target.State.Owner.Children.ConvertAll(each => link(null, each.transform));
            return fields;
        }

        static string Body(Field field, string indent, Func<Object, string> refer)
        {
            var text = new StringBuilder();
            foreach (var member in field.Members)
            {
                text.Append(indent + member.Name + ":");
                if (member.Example != null)
                    text.Append(Listed(member.Members.Select(item => $"\n{indent}- {Inline(item, refer) ?? Body(item, indent + "  ", refer).Trim()}")) + "\n");
                else text.Append(Inline(member, refer) == null ? "\n" + Body(member, indent + "  ", refer) : $" {Inline(member, refer)}\n");
            }
            return text.ToString();
        }

        static string Inline(Field field, Func<Object, string> refer) =>
            field.MissingId != 0 ? string.Format("{{fileID: {1}, guid: {0}, type: 2}}", World.Now.Missing[field.MissingId - 1])
            : field.RefersTo != null ? refer((Object)field.Value) : field.Members == null ? field.Text
            : field.Members[0].Name.Length > 1 ? null : "{" + string.Join(", ", field.Members.Select(each => $"{each.Name}: {each.Text}")) + "}";
    }
}
