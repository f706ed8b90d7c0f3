"""Dress a level with props."""

import random
from typing import Annotated

from scenewright import Angles, Editor, Field, GameObject, ToolError, Vector3, tool

TRIES_PER_PROP = 50


@tool
def scatter_props(
    editor: Editor,
    prop: GameObject,
    center: Vector3,
    size: Vector3,
    count: Annotated[int, Field(ge=1, le=1000)] = 10,
    spacing: float = 0,
    seed: int = 0,
) -> dict[str, object]:
    """Scatter copies of an object at random inside a box, each turned to a random heading.

    Returns the new object that groups them. The same seed gives the same layout, so try one with a dry run.

    Args:
        prop: The rock, tree or prefab instance to copy.
        center: The middle of the box, in the world.
        size: The box's extent. Give 0 for the up axis to keep the copies at one height.
        count: How many copies.
        spacing: The least distance between two copies.
        seed: Picks the layout.
    """
    dice = random.Random(seed)
    places: list[Vector3] = []
    for _ in range(count * TRIES_PER_PROP):
        place = center + size * Vector3(*(dice.uniform(-0.5, 0.5) for _ in range(3)))
        if all((place - other).length >= spacing for other in places):
            places.append(place)
        if len(places) == count:
            break
    else:
        raise ToolError(f"Only {len(places)} of {count} fit {spacing:g} apart. Enlarge size, or lower spacing.")

    group = editor.scene.create(f"{prop.name} scatter", position=center)
    upright = prop.angles
    for number, place in enumerate(places, 1):
        copy = prop.duplicate(f"{prop.name} {number}")
        copy.move_to(group)
        copy.set_transform(place, Angles(upright.pitch, dice.uniform(0, 360), upright.roll), world=True)
        editor.progress(number, count)
    return {"group": group, "count": count}
