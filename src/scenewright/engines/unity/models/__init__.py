"""What Unity's importer makes of a model file: its objects, its sub-assets and their ids."""
