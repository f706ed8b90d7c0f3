"""An image's size and channels, from its header. The format is told by the content, since suffixes lie."""

import struct
from io import BytesIO

from PIL import BmpImagePlugin, GifImagePlugin, JpegImagePlugin, PngImagePlugin, TgaImagePlugin, TiffImagePlugin

from scenewright.formats.faults import Corrupt, reading
from scenewright.frozen import frozen
from scenewright.regexes import regex

# Not Image.open, which refuses the largest textures that engines allow. TGA has no signature, so it comes last.
_PILLOW_FORMATS = (
    PngImagePlugin.PngImageFile,
    JpegImagePlugin.JpegImageFile,
    TiffImagePlugin.TiffImageFile,
    GifImagePlugin.GifImageFile,
    BmpImagePlugin.BmpImageFile,
    TgaImagePlugin.TgaImageFile,
)
_PNG = b"\x89PNG\r\n\x1a\n"
_PSD_MODES = {0: ("1", 1), 2: ("P", 1), 3: ("RGB", 3), 4: ("CMYK", 4), 9: ("LAB", 3)}
_HDR_SIZE = regex(rb"\n[-+]([XY]) (\d{1,9}) [-+][XY] (\d{1,9})\r?\n")


@frozen
class ImageHeader:
    format: str
    width: int
    height: int
    mode: str
    """The channels, as Pillow names them: RGB, RGBA, L, P, CMYK..."""
    has_alpha: bool
    """Whether there is an alpha channel or a transparent colour, not whether any pixel uses it."""


def read_image_header(data: bytes, name: str) -> ImageHeader:
    with reading(data, name, "image"):
        try:
            header = {b"8BPS": _psd, b"v/1\x01": _exr, b"#?RA": _hdr, b"#?RG": _hdr}.get(data[:4], _by_pillow)(data)
        except (struct.error, ValueError, RuntimeError):
            raise Corrupt("its header is cut short or malformed") from None
        if header.width <= 0 or header.height <= 0:
            raise Corrupt("it has no pixels")
        return header


def without_png_metadata(data: bytes) -> bytes:
    """A PNG with only the chunks that make its pixels, or any other image as it is.

    Pillow refuses a whole file over a faulty metadata chunk, which real projects' textures have.
    """
    if not data.startswith(_PNG):
        return data
    kept, at = bytearray(_PNG), len(_PNG)
    while at + 12 <= len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        if kind in (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"):
            kept += data[at : at + size + 12]
        at += size + 12
    return bytes(kept)


def _by_pillow(data: bytes) -> ImageHeader:
    data = without_png_metadata(data)
    for opener in _PILLOW_FORMATS:
        try:
            image = opener(BytesIO(data))
        except Exception:  # Pillow's plugins raise many kinds of error for bytes that are not theirs.
            continue
        mode = image.mode
        if isinstance(image, TiffImagePlugin.TiffImageFile) and mode == "RGB" and image.tag_v2.get(338):
            mode = "RGBA"  # Photoshop saves alpha as an "unspecified" extra sample, which Pillow drops.
        return ImageHeader(str(image.format), *image.size, mode, mode == "RGBA" or image.has_transparency_data)
    raise Corrupt("it has no readable PNG, JPEG, TGA, PSD, TIFF, EXR, HDR, GIF or BMP header")


def _psd(data: bytes) -> ImageHeader:
    """A PSD's header. Pillow opens neither 16-bit files nor PSB."""
    channels, height, width, _depth, color_mode = struct.unpack_from(">HIIHH", data, 12)
    mode, color_channels = _PSD_MODES.get(color_mode, ("L", 1))
    alpha = channels > color_channels
    return ImageHeader("PSD", width, height, mode + "A" * (alpha and mode in ("RGB", "L")), alpha)


def _exr(data: bytes) -> ImageHeader:
    import OpenEXR  # type: ignore[import-not-found]

    header = OpenEXR.File(BytesIO(data), header_only=True).header()
    (left, top), (right, bottom) = (corner.tolist() for corner in header["dataWindow"])
    channels = {each.name.rpartition(".")[2] for each in header["channels"]}
    alpha = "A" in channels
    mode = ("RGB" if len(channels) - alpha > 1 else "L") + "A" * alpha
    return ImageHeader("EXR", right - left + 1, bottom - top + 1, mode, alpha)


def _hdr(data: bytes) -> ImageHeader:
    if not (size := _HDR_SIZE.search(data, 0, 65536)):
        raise ValueError
    width, height = (size[3], size[2]) if size[1] == b"Y" else (size[2], size[3])
    return ImageHeader("HDR", int(width), int(height), "RGB", has_alpha=False)
