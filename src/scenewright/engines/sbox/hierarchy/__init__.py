"""The objects of a scene or prefab file with its instances expanded, and how changes to them are saved."""
