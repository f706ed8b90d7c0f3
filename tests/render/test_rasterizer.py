"""The renderer alone, held to formulas."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scenewright.formats import shapes
from scenewright.render.camera import Camera
from scenewright.render.items import Environment, Gradient, Item, Light, Material, Texture
from scenewright.render.renderer import Renderer

BLACK = Gradient.flat((0, 0, 0))
DARK = Environment(sky=BLACK, ambient=BLACK, linear=False)
EYE = Camera(np.zeros(3), np.identity(3), 90)
FLAT = Camera(np.zeros(3), np.identity(3), height=2)
WALL = shapes.rectangle((2, 0, 0), (0, 2, 0))


def item(mesh=WALL, at=(0, 0, 1), scale=1, **material):
    matrix = np.identity(4)
    matrix[:3, :3] *= scale
    matrix[:3, 3] = at
    return Item(mesh, (Material(**{"lit": False} | material),), matrix, "")


def draw(*items, camera=FLAT, lights=(), environment=DARK, size=64, antialias=False):
    return Renderer().render(items, lights, environment, camera, size, size, antialias=antialias)


def checkers(side):
    pixels = np.full((side, side, 4), 255, np.uint8)
    pixels[np.indices((side, side)).sum(axis=0) % 2 == 0] = 0
    return pixels


def test_a_floor_that_passes_behind_the_camera_is_clipped_and_keeps_its_depth():
    drawn = draw(item(shapes.rectangle((2000, 0, 0), (0, 0, 2000)), (0, -1, 0)), camera=EYE)
    assert (drawn.items[:32] == -1).all() and (drawn.items[32:] == 0).all()
    assert drawn.nearness[32:, 9] == pytest.approx((np.arange(32) + 0.5) / 32, rel=1e-4)


def test_a_blended_surface_is_blended_once_even_along_its_diagonal():
    image = draw(item(color=(1, 0, 0, 0.4), blending="blend"), item(at=(0, 0, 2), color=(0, 0, 1, 1))).image
    assert (image == (102, 0, 153)).all()


def test_blended_surfaces_are_drawn_from_far_to_near():
    near, far = item(color=(1, 0, 0, 0.6), blending="blend"), item(at=(0, 0, 2), color=(0, 1, 0, 1), blending="blend")
    assert (draw(near, far).image == (153, 102, 0)).all()


def test_a_cut_out_shows_and_picks_what_is_behind_its_holes():
    drawn = draw(item(texture=Texture(checkers(2), smooth=False), blending="cutout"), item(at=(0, 0, 2)))
    assert drawn.items[16::32, 16::32].tolist() == [[1, 0], [0, 1]]


def test_a_distant_texture_is_averaged_rather_than_aliased():
    assert np.abs(draw(item(texture=Texture(checkers(512))), size=50).image - 127.5).max() < 2


def test_antialiasing_greys_an_edge_that_halves_a_pixel():
    assert draw(item(at=(1 + 1 / 64, 0, 1)), antialias=True).image[9, 31:34, 0].tolist() == [0, 128, 255]


def test_a_sphere_is_lit_by_the_cosine_of_its_smooth_normal():
    sun = Light("directional", (1, 1, 1), 1, np.zeros(3), np.array([0.0, 0, 1]))
    row = draw(item(shapes.sphere(1), (0, 0, 3), lit=True), lights=[sun]).image[32, 8:56, 0]
    assert row == pytest.approx(255 * np.sqrt(1 - ((np.arange(8, 56) - 31.5) / 32) ** 2), abs=4)


@pytest.mark.parametrize(("kind", "reach"), [("point", 0.6), ("spot", 0.8 * np.tan(np.radians(20)))])
def test_a_light_ends_at_its_range_or_its_cone(kind, reach):
    lamp = Light(kind, (1, 1, 1), 400, np.array([0, 0, 0.2]), np.array([0.0, 0, 1]), 1, (19, 20))
    lit = draw(item(lit=True), lights=[lamp]).image[32, :, 0] > 0
    assert lit.sum() == pytest.approx(64 * reach, abs=1.5)


def test_a_mirrored_mesh_still_shows_its_outside():
    assert draw(item(shapes.box(), (0, 0, 3), scale=[-1, 1, 1])).nearness[32, 32] == pytest.approx(-2.5)


def test_a_mesh_with_an_index_out_of_range_never_reaches_a_kernel():
    with pytest.raises(ValueError, match="outside"):
        draw(item(shapes.mesh_of(np.identity(3), [0, 1, 3])))


@settings(max_examples=60)
@given(st.lists(st.floats(width=32), min_size=7, max_size=7), st.sampled_from(["opaque", "cutout", "blend"]))
def test_no_number_in_one_item_spoils_the_picture_of_another(numbers, blending):
    sun = Light("directional", (1, 1, 1), 1, np.zeros(3), np.array([0.6, 0, 0.8]), shadow=1)
    with np.errstate(all="ignore"):
        look = {"texture": Texture(checkers(4)), "tiling": (numbers[6],) * 4, "blending": blending, "lit": True}
        odd = item(shapes.box(), numbers[:3], numbers[3:6], **look)
    drawn = draw(odd, item(at=(0, 0, 0.2)), camera=EYE, lights=[sun], size=16)
    assert set(drawn.items.ravel()) <= {0, 1}
