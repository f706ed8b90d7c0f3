"""What a tool is: how it is declared, described, bound, found and loaded. Knows no engine and no socket."""
