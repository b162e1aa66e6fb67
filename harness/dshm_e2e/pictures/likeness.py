"""Telling whether two files show the same picture.

HEIF is turned upright by its own rotation and into sRGB by its own profile. Other formats are judged by their bare
pixels, since not every reader heeds either, unless they are asked for `as_shown`.
"""

import io

import pillow_heif
from PIL import Image, ImageCms, ImageColor, ImageOps

from dshm_e2e.errors import Failed

THUMBNAIL_SIZE = (24, 24)
# Out of 255, for any one channel of any one cell. Re-encoding stays far below it, and a turn or a flip far above.
CELL_TOLERANCE = 24
SHAPE_TOLERANCE = 0.01
PROFILE_MODES = {"GRAY": "L", "CMYK": "CMYK"}

CORNER_COLOURS = ("red", "lime", "blue", "yellow")
"""Clockwise from the top left, as the photo is meant to be seen."""

pillow_heif.register_heif_opener()


def thumbnail(file: bytes, *, as_shown: bool = False) -> bytes:
    picture = _open(file)
    if as_shown or picture.format == "HEIF":
        ImageOps.exif_transpose(picture, in_place=True)
        picture = _in_srgb(picture)
    return picture.convert("RGB").resize(THUMBNAIL_SIZE, Image.Resampling.BOX).tobytes()


def alike(one: bytes, other: bytes) -> bool:
    """Compares two thumbnails, or any two runs of RGB values."""
    return _distance(one, other) <= CELL_TOLERANCE


def expect_same(file: bytes, original: bytes) -> None:
    """The same picture the same way up, in whatever size and format."""
    (width, height), (original_width, original_height) = _open(file).size, _open(original).size
    if abs(width / height * original_height / original_width - 1) > SHAPE_TOLERANCE:
        raise Failed(f"A picture of {original_width}x{original_height} became one of {width}x{height}")
    if (distance := _distance(thumbnail(file), thumbnail(original))) > CELL_TOLERANCE:
        raise Failed(
            f"The picture's colours are off by up to {distance} of 255. "
            f"Its corners were {corners(original)} and are {corners(file)}"
        )


def corners(file: bytes) -> tuple[str, ...]:
    """The colour of each corner, clockwise from the top left: its name if it is one of `CORNER_COLOURS`."""
    cells = Image.frombytes("RGB", THUMBNAIL_SIZE, thumbnail(file))
    right, bottom = cells.width - 1, cells.height - 1
    places = ((0, 0), (right, 0), (right, bottom), (0, bottom))
    return tuple(_colour_name(cells.crop((x, y, x + 1, y + 1)).tobytes()) for x, y in places)


def _distance(one: bytes, other: bytes) -> int:
    return max(abs(a - b) for a, b in zip(one, other, strict=True))


def _in_srgb(picture: Image.Image) -> Image.Image:
    if not (profile := picture.info.get("icc_profile")):
        return picture
    own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
    mode = PROFILE_MODES.get(own.profile.xcolor_space.strip(), "RGB")
    return ImageCms.buildTransform(own, ImageCms.createProfile("sRGB"), mode, "RGB").apply(picture.convert(mode))


def _open(file: bytes) -> Image.Image:
    return Image.open(io.BytesIO(file))


def _colour_name(rgb: bytes) -> str:
    return next((name for name in CORNER_COLOURS if alike(rgb, bytes(ImageColor.getrgb(name)))), f"#{rgb.hex()}")
