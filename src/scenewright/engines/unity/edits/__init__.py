"""Changes to a scene or prefab, made as Unity would save them."""
