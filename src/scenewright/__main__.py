"""`python -m scenewright` is the `scenewright` command."""

from scenewright.cli import main

main()
