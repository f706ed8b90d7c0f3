"""What a C# file declares, read with tree-sitter. Start at `reader.read_csharp`, or for a project at `codebase`."""
