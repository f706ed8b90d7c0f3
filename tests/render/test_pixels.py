"""Decoding the images that textures are made from."""

import io

import numpy as np
import OpenEXR
import pytest
from PIL import Image

from scenewright.errors import BadFile
from scenewright.formats.pixels import read_pixels
from tests.pictures import png

PIXELS = np.arange(64, dtype=np.uint8).reshape(4, 4, 4) * 4


def test_a_tiff_keeps_the_alpha_that_photoshop_leaves_unspecified():
    file = io.BytesIO()
    Image.frombytes("RGBX", (4, 4), PIXELS.tobytes()).save(file, "TIFF")
    assert (read_pixels(file.getvalue(), "a.tif", 16) == PIXELS).all()


def test_a_png_with_a_bad_checksum_on_its_colour_profile_is_read():
    sound = png(PIXELS)
    assert (read_pixels(sound[:33] + b"\0\0\0\1iCCPx\0\0\0\0" + sound[33:], "a.png", 16) == PIXELS).all()


def test_an_exr_is_brought_from_linear_light(tmp_path):
    OpenEXR.File({}, {"RGB": np.full((2, 2, 3), [0, 0.214, 9], np.float32)}).write(str(tmp_path / "a.exr"))
    assert read_pixels((tmp_path / "a.exr").read_bytes(), "a.exr", 16)[0, 0] == pytest.approx([0, 128, 255, 255], abs=2)


def test_a_large_image_is_shrunk_without_blackening_what_is_transparent():
    assert read_pixels(png(np.full((8, 4, 4), [9, 99, 199, 0])), "a.png", 4).tolist() == [[[9, 99, 199, 0]] * 2] * 4


def test_an_image_that_is_cut_short_names_itself():
    with pytest.raises(BadFile, match=r"a\.png is a corrupt image"):
        read_pixels(png(PIXELS)[:50], "a.png", 16)
