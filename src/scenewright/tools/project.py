"""Jobs across the whole project: check it, search every scene and prefab, compare with git, and refactor."""
