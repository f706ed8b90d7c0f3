"""Everything about the cars in the scene."""

from dataclasses import dataclass

from scenewright import Component, Editor, GameObject, ToolError, Vector3, tool

CAR = "Patrol"
"""The component that makes an object a car. Its `waypoints` are a list of position and wait."""


@dataclass
class Waypoint:
    """One stop on a patrol route."""

    position: Vector3
    """Where to stand."""
    wait: float = 0
    """Seconds before moving on."""


@dataclass
class CarInfo:
    """A car and its current state."""

    id: str
    """The car's object id. Pass it to get_game_object."""
    name: str
    """Its name in the hierarchy."""
    position: Vector3
    """Where it is in the world."""
    speed: float
    """In units per second."""
    stops: int
    """How many stops its patrol route has."""


@tool.read_only
def find_cars(editor: Editor, query: str = "", limit: int = 20, offset: int = 0) -> dict[str, object]:
    """Find cars by name. Returns each car's id, which you pass to get_car for details.

    Args:
        query: Part of the car's name, in any case. Empty matches everything.
        limit: How many cars to return. Default 20, max 100.
        offset: How many to skip.
    """
    cars = [found for found in editor.scene.find_all(query, component=CAR) if found.component(CAR)]
    page = cars[max(offset, 0) :][: max(min(limit, 100), 0)]
    return {"total": len(cars), "showing": len(page), "cars": page}


@tool.read_only
def get_car(car: GameObject) -> CarInfo:
    """Show one car: where it is, how fast it goes and how long its route is.

    Args:
        car: From find_cars.
    """
    patrol = _patrol_of(car)
    return CarInfo(car.id, car.name, car.position, patrol["speed"], len(patrol["waypoints"]))


@tool
def set_patrol(car: GameObject, waypoints: list[Waypoint]) -> str:
    """Give a car a patrol route, in place of the one that it has.

    Args:
        car: From find_cars.
        waypoints: The stops, in order.
    """
    _patrol_of(car)["waypoints"] = waypoints
    return f"{car.name} now patrols {len(waypoints)} stops."


def _patrol_of(car: GameObject) -> Component:
    patrol = car.component(CAR)
    if patrol is None:
        raise ToolError(f"{car.path} has no {CAR} component, so it is no car. Find cars with find_cars.")
    return patrol
