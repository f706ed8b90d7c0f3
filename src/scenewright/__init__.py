"""Scenewright: read and edit Unity and s&box projects through tools."""
