"""Telling whether two files show the same picture.

HEIF and AVIF are turned upright by their own rotation and into sRGB by their own profile. Other formats are judged by
their bare pixels, since not every reader heeds either, unless they are asked for `as_shown`. What is transparent is
seen on white, or on black if the whole drawing would vanish on white.
"""

import math

from PIL import Image, ImageChops, ImageColor, ImageStat

from dshm_e2e.core import Failed
from dshm_e2e.phone.pictures import reading

THUMBNAIL_SIZE = (24, 24)
# Out of 255, for any one channel of any one cell. Re-encoding stays far below it, and a turn or a flip far above.
CELL_TOLERANCE = 24
BRIGHTNESS_TOLERANCE = 10
SHAPE_TOLERANCE = 0.01
NARROW_PX = 128

# Text, thin lines and a night photo are lost in a thumbnail, so the brightness of smaller cells is compared too.
DETAIL_CELLS = 40_000
# Scaling may move an edge by a pixel, which must be a small part of a cell.
DETAIL_CELL_PX = 6
DETAIL_CELL_TOLERANCE = 96
# The differences may spread by this share of the original's own spread, and by what rounding adds.
DETAIL_SHARE = 0.5
DETAIL_ROUNDING = 0.6

CORNER_COLOURS = ("red", "lime", "blue", "yellow")
"""Clockwise from the top left, as the photo is meant to be seen."""


def thumbnail(file: bytes, *, as_shown: bool = False) -> bytes:
    picture, _ = reading.read(file, as_shown=as_shown)
    return _cells(_on(_ground(picture), picture))


def alike(one: bytes, other: bytes) -> bool:
    """Compares two thumbnails, or any two runs of RGB values."""
    return _distance(one, other) <= CELL_TOLERANCE


def expect_same(file: bytes, original: bytes) -> None:
    """The picture that a viewer shows for `original`, the same way up, in whatever size and format.

    A `file` in another format must show it in its bare pixels. Transparency may be kept, or be white.
    """
    header = reading.header(file)
    converted = header.format not in (reading.header(original).format, *reading.ALWAYS_AS_SHOWN)
    if converted and (orientation := reading.orientation(header)) != 1:
        raise Failed(f"The converted picture asks to be turned (orientation {orientation}), and not all readers will")
    (got, size), (wanted, original_size) = (
        reading.read(file, as_shown=not converted),
        reading.read(original, as_shown=True),
    )
    _expect_shape(size, original_size)
    for ground in ("white", "black") if _is_transparent(got) else (_ground(wanted),):
        seen, meant = _on(ground, got), _on(ground, wanted)
        _expect_colours(_cells(seen), _cells(meant))
        _expect_detail(seen, meant)


def corners(file: bytes) -> tuple[str, ...]:
    """The colour of each corner, clockwise from the top left: its name if it is one of `CORNER_COLOURS`."""
    return _corners(thumbnail(file))


def _expect_shape(size: tuple[int, int], original: tuple[int, int]) -> None:
    long = original.index(max(original))
    short_side = original[1 - long] * size[long] / original[long]
    # The short side of a narrow picture is rounded by more than the tolerance.
    if abs(size[1 - long] - short_side) >= max(1, short_side * SHAPE_TOLERANCE):
        raise Failed(f"A picture of {original[0]}x{original[1]} became one of {size[0]}x{size[1]}")


def _expect_colours(seen: bytes, meant: bytes) -> None:
    if (distance := _distance(seen, meant)) > CELL_TOLERANCE:
        raise Failed(
            f"The picture's colours are off by up to {distance} of 255. "
            f"Its corners were {_corners(meant)} and are {_corners(seen)}"
        )
    if abs(shift := (sum(seen) - sum(meant)) / len(meant)) > BRIGHTNESS_TOLERANCE:
        raise Failed(f"The picture's colours are off: all of it is {'lighter' if shift > 0 else 'darker'}")


def _expect_detail(seen: Image.Image, meant: Image.Image) -> None:
    width, height = min(seen.size, meant.size)
    cell_px = max(DETAIL_CELL_PX, math.sqrt(width * height / DETAIL_CELLS))
    grid = (math.ceil(width / cell_px), math.ceil(height / cell_px))
    ours, theirs = (picture.convert("L").resize(grid, Image.Resampling.BILINEAR) for picture in (seen, meant))
    [spread], [error] = ImageStat.Stat(theirs).stddev, ImageStat.Stat(ImageChops.subtract(ours, theirs, 1, 128)).stddev
    worst = max(ImageChops.difference(ours, theirs).tobytes())
    if error > spread * DETAIL_SHARE + DETAIL_ROUNDING or worst > DETAIL_CELL_TOLERANCE:
        raise Failed(
            f"The picture's detail is lost or different. Its brightness varied by {spread:.1f} of 255, "
            f"and is now off by {error:.1f}, in one place by {worst}"
        )


def _is_transparent(picture: Image.Image) -> bool:
    return min(picture.getchannel("A").tobytes()) < 255


def _ground(picture: Image.Image) -> str:
    vanishes = picture.getbbox() and min(_on("white", picture).tobytes()) >= 255 - CELL_TOLERANCE
    return "black" if vanishes else "white"


def _on(ground: str, picture: Image.Image) -> Image.Image:
    return Image.alpha_composite(Image.new("RGBA", picture.size, ground), picture).convert("RGB")


def _cells(picture: Image.Image) -> bytes:
    # Pillow gives a pixel wholly to one cell, which skews cells that are only a few pixels wide.
    width, height = (side * THUMBNAIL_SIZE[0] if side < NARROW_PX else side for side in picture.size)
    return (
        picture.resize((width, height), Image.Resampling.NEAREST).resize(THUMBNAIL_SIZE, Image.Resampling.BOX).tobytes()
    )


def _corners(thumbnail: bytes) -> tuple[str, ...]:
    cells = Image.frombytes("RGB", THUMBNAIL_SIZE, thumbnail)
    right, bottom = cells.width - 1, cells.height - 1
    places = ((0, 0), (right, 0), (right, bottom), (0, bottom))
    return tuple(_colour_name(cells.crop((x, y, x + 1, y + 1)).tobytes()) for x, y in places)


def _distance(one: bytes, other: bytes) -> int:
    return max(abs(a - b) for a, b in zip(one, other, strict=True))


def _colour_name(rgb: bytes) -> str:
    return next((name for name in CORNER_COLOURS if alike(rgb, bytes(ImageColor.getrgb(name)))), f"#{rgb.hex()}")
