"""The open s&box editor, reached through the engine's own sbox-cli."""
