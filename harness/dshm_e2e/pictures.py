"""Test photos, and telling whether two files show the same picture.

HEIF is turned upright by its own rotation. Nothing else is, so a JPEG is judged by its bare pixels.
"""

import io
import random
from pathlib import Path

import pillow_heif
from PIL import ExifTags, Image, ImageColor, ImageDraw

from dshm_e2e import cache
from dshm_e2e.errors import Broken, Failed

THUMBNAIL_SIZE = (24, 24)
# Out of 255, for any one channel of any one cell. Re-encoding stays far below it, and a turn or a flip far above.
CELL_TOLERANCE = 24
SHAPE_TOLERANCE = 0.01

PHOTO_SIZE = (3024, 4032)
PHOTO_MIN_BYTES = 5_000_000
CORNER_COLOURS = ("red", "lime", "blue", "yellow")
"""Clockwise from the top left, as the photo is meant to be seen."""

ROTATED_CLOCKWISE = 6

pillow_heif.register_heif_opener()


def thumbnail(file: bytes) -> bytes:
    return _open(file).convert("RGB").resize(THUMBNAIL_SIZE, Image.Resampling.BOX).tobytes()


def alike(one: bytes, other: bytes) -> bool:
    """Compares two thumbnails, or any two runs of RGB values."""
    return all(abs(a - b) <= CELL_TOLERANCE for a, b in zip(one, other, strict=True))


def expect_same(file: bytes, original: bytes) -> None:
    """The same picture the same way up, in whatever size and format."""
    (width, height), (original_width, original_height) = _open(file).size, _open(original).size
    if abs(width / height * original_height / original_width - 1) > SHAPE_TOLERANCE:
        raise Failed(f"A picture of {original_width}x{original_height} became one of {width}x{height}")
    if not alike(thumbnail(file), thumbnail(original)):
        raise Failed(f"The picture has changed. Its corners were {corners(original)} and are {corners(file)}")


def corners(file: bytes) -> tuple[str, ...]:
    """The colour of each corner, clockwise from the top left: its name if it is one of `CORNER_COLOURS`."""
    cells = Image.frombytes("RGB", THUMBNAIL_SIZE, thumbnail(file))
    right, bottom = cells.width - 1, cells.height - 1
    places = ((0, 0), (right, 0), (right, bottom), (0, bottom))
    return tuple(_colour_name(cells.crop((x, y, x + 1, y + 1)).tobytes()) for x, y in places)


def phone_photo() -> bytes:
    """A 12 MP HEIC as a phone held upright stores it: in 512 px tiles, on its side, with a rotation.

    It is noise, since a picture that compresses badly makes a long upload.
    """
    return (cache.entry("photo", [Path(__file__)], _make_photo) / "photo.heic").read_bytes()


def _make_photo(directory: Path) -> None:
    file = directory / "photo.heic"
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = ROTATED_CLOCKWISE
    on_its_side = _marked_noise(*PHOTO_SIZE).transpose(Image.Transpose.ROTATE_90)
    on_its_side.save(file, quality=40, tile_size=512, exif=exif.tobytes(), enc_params={"preset": "ultrafast"})
    content = file.read_bytes()
    made = _open(content)
    if len(content) < PHOTO_MIN_BYTES or not made.info.get("tiling") or made.size != PHOTO_SIZE:
        raise Broken("pillow-heif did not make a large, tiled, rotated photo. Install the version in requirements.txt.")


def _marked_noise(width: int, height: int) -> Image.Image:
    grain = (width // 2, height // 2)
    noise = Image.frombytes("RGB", grain, random.Random(1).randbytes(grain[0] * grain[1] * 3))
    picture = noise.resize((width, height), Image.Resampling.NEAREST)
    side = min(width, height) // 8
    right, bottom = width - side, height - side
    for (x, y), colour in zip(((0, 0), (right, 0), (right, bottom), (0, bottom)), CORNER_COLOURS, strict=True):
        ImageDraw.Draw(picture).rectangle((x, y, x + side, y + side), colour)
    return picture


def _open(file: bytes) -> Image.Image:
    return Image.open(io.BytesIO(file))


def _colour_name(rgb: bytes) -> str:
    return next((name for name in CORNER_COLOURS if alike(rgb, bytes(ImageColor.getrgb(name)))), f"#{rgb.hex()}")
