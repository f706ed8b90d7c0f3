"""What the rest of Scenewright sees of any engine."""
