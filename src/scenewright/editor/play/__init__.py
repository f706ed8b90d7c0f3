"""Play mode with no engine: physics and animators over a copy of the scene that is never saved."""
