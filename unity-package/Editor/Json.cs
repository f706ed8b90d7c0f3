using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Scenewright
{
    /// <summary>A JSON object. Asking for a member that is absent or of another type throws.</summary>
    public sealed class Map : Dictionary<string, object>
    {
        public bool Has(string key) => TryGetValue(key, out var value) && value != null;
        public bool Flag(string key) => Has(key) && (bool)this[key];
        public string Text(string key) => (string)this[key];
        public long Whole(string key) => (long)this[key];
        public double Number(string key) => Convert.ToDouble(this[key], CultureInfo.InvariantCulture);
        public List<object> Items(string key) => (List<object>)this[key];
    }

    /// <summary>JsonUtility cannot read or write maps, and a JSON package would be a dependency.</summary>
    public sealed class Json
    {
        const int MaxDepth = 64;
        readonly string text;
        int at;

        Json(string text) { this.text = text; }

        public static object Parse(string text)
        {
            var reader = new Json(text);
            var value = reader.Value(0);
            if (reader.Peek() != '\0') throw reader.Fault();
            return value;
        }

        public static string Write(object value) => Append(new StringBuilder(), value).ToString();

        static StringBuilder Append(StringBuilder json, object value)
        {
            if (value == null) return json.Append("null");
            if (value is bool) return json.Append((bool)value ? "true" : "false");
            if (value is string) return AppendText(json, (string)value);
            if (value is float || value is double)
            {
                var number = Convert.ToDouble(value);
                if (double.IsNaN(number) || double.IsInfinity(number)) return json.Append("null");
                return json.Append(number.ToString("R", CultureInfo.InvariantCulture));
            }
            var separator = "";
            if (value is Map)
            {
                json.Append('{');
                foreach (var member in (Map)value)
                {
                    Append(AppendText(json.Append(separator), member.Key).Append(':'), member.Value);
                    separator = ",";
                }
                return json.Append('}');
            }
            if (!(value is IEnumerable)) return json.Append(Convert.ToInt64(value).ToString(CultureInfo.InvariantCulture));
            json.Append('[');
            foreach (var item in (IEnumerable)value)
            {
                Append(json.Append(separator), item);
                separator = ",";
            }
            return json.Append(']');
        }

        static StringBuilder AppendText(StringBuilder json, string value)
        {
            json.Append('"');
            foreach (var letter in value)
            {
                if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\')
                    json.Append("\\u").Append(((int)letter).ToString("x4"));
                else
                    json.Append(letter);
            }
            return json.Append('"');
        }

        object Value(int depth)
        {
            if (depth > MaxDepth) throw Fault();
            if (Peek() == '"') return Text();
            if (Take('{'))
            {
                var map = new Map();
                while (!Take('}'))
                {
                    if (map.Count > 0 && !Take(',')) throw Fault();
                    var key = Text();
                    if (!Take(':')) throw Fault();
                    map[key] = Value(depth + 1);
                }
                return map;
            }
            if (!Take('[')) return Word();
            var items = new List<object>();
            while (!Take(']'))
            {
                if (items.Count > 0 && !Take(',')) throw Fault();
                items.Add(Value(depth + 1));
            }
            return items;
        }

        object Word()
        {
            var start = at;
            while (at < text.Length && (char.IsLetterOrDigit(text[at]) || "+-.".IndexOf(text[at]) >= 0)) at++;
            var word = text.Substring(start, at - start);
            if (word == "null") return null;
            if (word == "true" || word == "false") return word == "true";
            if (long.TryParse(word, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out var whole)) return whole;
            if (double.TryParse(word, NumberStyles.Float, CultureInfo.InvariantCulture, out var number)) return number;
            throw Fault();
        }

        string Text()
        {
            if (!Take('"')) throw Fault();
            var value = new StringBuilder();
            for (var letter = Next(); letter != '"'; letter = Next())
                value.Append(letter == '\\' ? Escaped() : letter);
            return value.ToString();
        }

        char Escaped()
        {
            var letter = Next();
            if (letter == 'u') return (char)Convert.ToInt32(new string(new[] { Next(), Next(), Next(), Next() }), 16);
            var index = "\"\\/bfnrt".IndexOf(letter);
            if (index < 0) throw Fault();
            return "\"\\/\b\f\n\r\t"[index];
        }

        char Next()
        {
            if (at >= text.Length) throw Fault();
            return text[at++];
        }

        char Peek()
        {
            while (at < text.Length && char.IsWhiteSpace(text[at])) at++;
            return at < text.Length ? text[at] : '\0';
        }

        bool Take(char letter)
        {
            if (Peek() != letter) return false;
            at++;
            return true;
        }

        FormatException Fault() => new FormatException($"It is not JSON at character {at}.");
    }
}
