// Compiles assemblies that may refer to earlier ones as source, and prints the faults of those that are checked.
// Unity's reference source does not build by itself, but its declarations are whole, and only they are needed.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

record Unit(string Name, string[] Files, string[] Symbols, string[] References, bool IsChecked);
record Plan(string[] Framework, Unit[] Units);

static class Compile
{
    static int Main()
    {
        var plan = JsonSerializer.Deserialize<Plan>(Console.In.ReadToEnd(), JsonSerializerOptions.Web);
        var framework = plan.Framework.Select(path => (MetadataReference)MetadataReference.CreateFromFile(path)).ToList();
        var made = new Dictionary<string, MetadataReference>();
        var faults = 0;
        foreach (var unit in plan.Units)
        {
            var language = new CSharpParseOptions(unit.IsChecked ? LanguageVersion.CSharp9 : LanguageVersion.Latest, preprocessorSymbols: unit.Symbols);
            var trees = unit.Files.Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), language, path));
            var options = new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: !unit.IsChecked);
            var compilation = CSharpCompilation.Create(unit.Name, trees, framework.Concat(unit.References.Select(name => made[name])), options);
            made[unit.Name] = compilation.ToMetadataReference();
            if (!unit.IsChecked) continue;
            var found = compilation.GetDiagnostics().Where(each => each.Severity >= DiagnosticSeverity.Warning).ToList();
            found.ForEach(Console.WriteLine);
            Console.WriteLine($"{unit.Name}: {unit.Files.Length} files, {found.Count} errors and warnings.");
            faults += found.Count;
        }
        return faults == 0 ? 0 : 1;
    }
}
