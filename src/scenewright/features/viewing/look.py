"""How a picture is to be drawn."""

from scenewright.frozen import frozen


@frozen
class Look:
    width: int
    height: int
    labels: bool = False
    colliders: bool = False
    antialias: bool = True
