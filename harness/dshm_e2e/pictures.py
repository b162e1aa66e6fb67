"""Test photos, and telling whether two files show the same picture."""

import io
import random
from pathlib import Path

import pillow_heif
from PIL import ExifTags, Image, ImageColor, ImageDraw

from dshm_e2e import cache

THUMBNAIL_SIZE = (24, 24)
# Out of 255, for any one channel of any one cell. Re-encoding stays far below it, and a turn or a flip far above.
CELL_TOLERANCE = 24

PHOTO_SIZE = (4032, 3024)
CORNER_COLOURS = ("red", "lime", "blue", "yellow")
"""Clockwise from the top left, as the photo is meant to be seen."""

ROTATED_CLOCKWISE = 6

pillow_heif.register_heif_opener()


def opened(picture: bytes | Path) -> Image.Image:
    """HEIF is turned upright by its own rotation; nothing else is, so a JPEG is judged by its bare pixels."""
    return Image.open(io.BytesIO(picture) if isinstance(picture, bytes) else picture)


def thumbnail(picture: Image.Image) -> bytes:
    return picture.convert("RGB").resize(THUMBNAIL_SIZE, Image.Resampling.BOX).tobytes()


def alike(one: bytes, other: bytes) -> bool:
    """Compares two thumbnails, or any two runs of RGB values."""
    return all(abs(a - b) <= CELL_TOLERANCE for a, b in zip(one, other, strict=True))


def corners(picture: Image.Image) -> tuple[str, ...]:
    """The colour of each corner, clockwise from the top left: its name if it is one of `CORNER_COLOURS`."""
    cells = Image.frombytes("RGB", THUMBNAIL_SIZE, thumbnail(picture))
    right, bottom = cells.width - 1, cells.height - 1
    places = ((0, 0), (right, 0), (right, bottom), (0, bottom))
    return tuple(_colour_name(cells.crop((x, y, x + 1, y + 1)).tobytes()) for x, y in places)


def _colour_name(rgb: bytes) -> str:
    return next((name for name in CORNER_COLOURS if alike(rgb, bytes(ImageColor.getrgb(name)))), f"#{rgb.hex()}")


def phone_photo() -> Path:
    """A 12 MP HEIC as a phone held upright stores it: in 512 px tiles, on its side, with a rotation.

    It is noise, since a picture that compresses badly makes a long upload.
    """

    def build(directory: Path) -> None:
        upright = _marked_noise(PHOTO_SIZE[1], PHOTO_SIZE[0])
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = ROTATED_CLOCKWISE
        upright.transpose(Image.Transpose.ROTATE_90).save(
            directory / "photo.heic", quality=40, tile_size=512, exif=exif.tobytes(), enc_params={"preset": "ultrafast"}
        )

    return cache.entry("photo", [Path(__file__)], build) / "photo.heic"


def _marked_noise(width: int, height: int) -> Image.Image:
    grain = (width // 2, height // 2)
    noise = Image.frombytes("RGB", grain, random.Random(1).randbytes(grain[0] * grain[1] * 3))
    picture = noise.resize((width, height), Image.Resampling.NEAREST)
    side = min(width, height) // 8
    right, bottom = width - side, height - side
    for (x, y), colour in zip(((0, 0), (right, 0), (right, bottom), (0, bottom)), CORNER_COLOURS, strict=True):
        ImageDraw.Draw(picture).rectangle((x, y, x + side, y + side), colour)
    return picture
