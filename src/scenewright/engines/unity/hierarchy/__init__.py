"""A scene or prefab as the editor shows it: instances expanded, overrides applied."""
