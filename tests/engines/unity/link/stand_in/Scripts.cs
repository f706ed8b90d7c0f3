using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using StandIn;
using UnityEditor.Compilation;
using Assembly = System.Reflection.Assembly;

namespace StandIn
{
    /// <summary>Compiles the scripts in Editor folders for real. Any other fails to compile if it starts with #error.</summary>
    static class Scripts
    {
        public const string Name = "Assembly-CSharp-Editor";
        const string Built = "Library/" + Name + ".dll", BuiltFrom = "Library/built from";

        static Assembly loaded;

        public static string[] Files =>
            Directory.GetFiles("Assets", "*.cs", SearchOption.AllDirectories).Where(path => path.Contains("/Editor/")).OrderBy(path => path).ToArray();

        static string Text => string.Concat(Files.Select(File.ReadAllText));

        public static bool HaveChanged => Text != (File.Exists(BuiltFrom) ? File.ReadAllText(BuiltFrom) : "");

        public static IEnumerable<Type> Types => loaded?.GetTypes() ?? new Type[0];

        public static void Load() => loaded = File.Exists(Built) ? Assembly.Load(File.ReadAllBytes(Built)) : null;

        public static CompilerMessage[] Compile()
        {
            var errors = Directory.GetFiles("Assets", "*.cs").Where(path => File.ReadAllText(path).StartsWith("#error"))
                .Select(path => new CompilerMessage { file = path, line = 1, message = File.ReadAllText(path) }).ToArray();
            if (errors.Length > 0 || !HaveChanged) return errors;
            if (Files.Length == 0) File.Delete(Built);
            else errors = RunCompiler();
            if (errors.Length == 0) File.WriteAllText(BuiltFrom, Text);
            return errors;
        }

        static CompilerMessage[] RunCompiler()
        {
            var arguments = new[] { "-t:library", "-out:" + Built, "-r:" + typeof(Host).Assembly.Location, "-r:" + Host.PackagePath }.Concat(Files);
            var start = new ProcessStartInfo("mcs", string.Join(" ", arguments.Select(each => $"\"{each}\""))) { UseShellExecute = false, RedirectStandardError = true, RedirectStandardOutput = true };
            using (var compiler = Process.Start(start))
                return Regex.Matches(compiler.StandardError.ReadToEnd(), @"(.+)\((\d+),\d+\): error .*").Cast<Match>()
                    .Select(found => new CompilerMessage { file = found.Groups[1].Value, line = int.Parse(found.Groups[2].Value), message = found.Value }).ToArray();
        }
    }
}

namespace UnityEditor
{
    public static class TypeCache
    {
        public static IEnumerable<Type> GetTypesDerivedFrom<T>() => typeof(Host).Assembly.GetTypes().Where(typeof(T).IsAssignableFrom);

        // The scripting reference says that the order is undefined, and its example has private methods.
        public static IEnumerable<MethodInfo> GetMethodsWithAttribute<T>() =>
            Scripts.Types.SelectMany(type => type.GetMethods(Host.Any | BindingFlags.DeclaredOnly)).Where(each => each.IsDefined(typeof(T), false)).Reverse();
    }
}

namespace UnityEditor.Compilation
{
    public enum CompilerMessageType { Error }
    public struct CompilerMessage { public CompilerMessageType type; public string message, file; public int line; }
    public class Assembly { public string name; public string[] sourceFiles; }

    public static class CompilationPipeline
    {
        public static event Action<object> compilationStarted, compilationFinished;
        public static event Action<string, CompilerMessage[]> assemblyCompilationFinished;

        public static Assembly[] GetAssemblies() => new[] { new Assembly { name = Scripts.Name, sourceFiles = Scripts.Files } };

        internal static void CompileWhatChanged()
        {
            var haveChanged = Scripts.HaveChanged;
            var errors = Scripts.Compile();
            if (errors.Length == 0 && !World.Now.CompilationFailed && !haveChanged) return;
            compilationStarted(null);
            assemblyCompilationFinished("Assembly-CSharp.dll", errors);
            World.Now.CompilationFailed = errors.Length > 0;
            compilationFinished(null);
            Host.WantsReload = errors.Length == 0;
        }
    }
}

namespace Newtonsoft.Json
{
    public class JsonIgnoreAttribute : Attribute { }
    public class JsonPropertyAttribute : Attribute { public JsonPropertyAttribute(string propertyName) { } }
}

namespace Newtonsoft.Json.Linq
{
    public class JObject
    {
        string text;
        public static JObject Parse(string json) => new JObject { text = json };
        public override string ToString() => text;
    }
}
