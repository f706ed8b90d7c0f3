"""Plain data in and out: bodies to poses and contacts."""
