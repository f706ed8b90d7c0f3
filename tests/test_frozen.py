"""`@frozen` against the dataclass that it stands in for."""

from dataclasses import dataclass, field, replace

import pytest

from scenewright.frozen import frozen


@pytest.mark.parametrize("decorate", [frozen, dataclass(frozen=True, slots=True)])
def test_it_compares_hashes_and_prints_as_a_frozen_dataclass_does(decorate):
    def declared():
        @decorate
        class Point:
            x: int
            notes: dict = field(default_factory=dict, hash=False)
            cache: int = field(default=0, compare=False, repr=False)

        return Point

    point = declared()(1)
    assert point == replace(point, cache=5) != replace(point, x=2)
    assert point != replace(point, notes={"a": 1}) and point != declared()(1)
    assert hash(point) == hash(replace(point, notes={"a": 1}))
    assert repr(point).endswith("Point(x=1, notes={})")
