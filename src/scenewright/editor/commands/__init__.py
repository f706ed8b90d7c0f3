"""The C# expressions that run_editor_command answers. Each is looked up in a table: nothing is evaluated."""
