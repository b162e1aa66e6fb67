"""Photos whose corners are marked, so that their pixels tell which way up they are."""

import io
import random
import struct
from pathlib import Path

import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageDraw

from dshm_e2e import cache
from dshm_e2e.errors import Broken
from dshm_e2e.pictures.likeness import CORNER_COLOURS

PHOTO_SIZE = (3024, 4032)
PHOTO_MIN_BYTES = 5_000_000
SMALL_SIZE = (384, 512)
ROTATED_CLOCKWISE = 6

# For each EXIF orientation, how a camera that means it has stored the picture.
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}

# Display P3 is sRGB with other primaries. These are they, adapted to D50, by their ICC tags.
P3_PRIMARIES = {
    b"rXYZ": (0.5151, 0.2412, -0.0011),
    b"gXYZ": (0.2920, 0.6922, 0.0419),
    b"bXYZ": (0.1571, 0.0666, 0.7841),
}
# Inside sRGB's gamut, where it is (44, 203, 85). Taken for sRGB as it stands, it is visibly paler.
P3_GREEN = (100, 200, 100)


def phone_photo() -> bytes:
    """A 12 MP HEIC as a phone held upright stores it: in 512 px tiles, on its side, with a rotation.

    It is noise, since a picture that compresses badly makes a long upload.
    """
    return (cache.entry("photo", [Path(__file__)], _make_photo) / "photo.heic").read_bytes()


def marked_heic(orientation: int = 1) -> bytes:
    """A small one, stored in one of EXIF's eight orientations."""
    return _heic(_marked(Image.new("RGB", SMALL_SIZE, "grey")), orientation)


def display_p3_heic() -> bytes:
    return _heic(_marked(Image.new("RGB", SMALL_SIZE, P3_GREEN)), icc_profile=_display_p3())


def ten_bit_heic() -> bytes:
    eight_bit = _marked(Image.new("RGB", SMALL_SIZE, "grey")).tobytes()
    sixteen_bit = bytes(value for value in eight_bit for _ in range(2))
    file = io.BytesIO()
    pillow_heif.from_bytes("RGB;16", SMALL_SIZE, sixteen_bit).save(file, quality=90)
    return file.getvalue()


def camera_jpeg() -> bytes:
    """As a phone that does not use HEIC stores it: on its side with a rotation, and in Display P3."""
    upright = _marked(Image.new("RGB", SMALL_SIZE, P3_GREEN))
    return _stored(upright, "JPEG", ROTATED_CLOCKWISE, quality=90, icc_profile=_display_p3())


def _make_photo(directory: Path) -> None:
    grain = (PHOTO_SIZE[0] // 2, PHOTO_SIZE[1] // 2)
    noise = Image.frombytes("RGB", grain, random.Random(1).randbytes(grain[0] * grain[1] * 3))
    picture = _marked(noise.resize(PHOTO_SIZE, Image.Resampling.NEAREST))
    content = _heic(picture, ROTATED_CLOCKWISE, quality=40, tile_size=512)
    made = Image.open(io.BytesIO(content))
    if len(content) < PHOTO_MIN_BYTES or not made.info.get("tiling") or made.size != PHOTO_SIZE:
        raise Broken("pillow-heif did not make a large, tiled, rotated photo. Install the version in requirements.txt.")
    (directory / "photo.heic").write_bytes(content)


def _heic(upright: Image.Image, orientation: int = 1, *, quality: int = 90, **options: object) -> bytes:
    return _stored(upright, "HEIF", orientation, quality=quality, enc_params={"preset": "ultrafast"}, **options)


def _stored(upright: Image.Image, file_format: str, orientation: int, **options: object) -> bytes:
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored = upright if orientation == 1 else upright.transpose(STORED_AS[orientation])
    file = io.BytesIO()
    stored.save(file, file_format, exif=exif.tobytes(), **options)
    return file.getvalue()


def _marked(picture: Image.Image) -> Image.Image:
    side = min(picture.size) // 8
    right, bottom = picture.width - side, picture.height - side
    for (x, y), colour in zip(((0, 0), (right, 0), (right, bottom), (0, bottom)), CORNER_COLOURS, strict=True):
        ImageDraw.Draw(picture).rectangle((x, y, x + side, y + side), colour)
    return picture


def _display_p3() -> bytes:
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, primary in P3_PRIMARIES.items():
        # The tag table gives the offset of the value, whose numbers follow an 8-byte header.
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + len(tag))
        struct.pack_into(">3i", profile, offset + 8, *(round(value * 2**16) for value in primary))
    return bytes(profile)
