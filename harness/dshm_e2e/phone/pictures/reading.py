"""Reading a picture of any format and size into plain 8-bit pixels."""

import io
import math

import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageOps

from dshm_e2e.phone.pictures import profiles

WORKING_PIXELS = 1_000_000
PROFILE_MODES = {"GRAY": "L", "CMYK": "CMYK"}
# No reader of these formats leaves out their rotation or profile.
ALWAYS_AS_SHOWN = ("HEIF", "AVIF")
QUARTER_TURNS = (5, 6, 7, 8)

pillow_heif.register_heif_opener()
# Pillow's own limit is below the 200 megapixels of a phone's camera.
Image.MAX_IMAGE_PIXELS = 2**28


def header(file: bytes) -> Image.Image:
    return Image.open(io.BytesIO(file))


def orientation(picture: Image.Image) -> int:
    return int(picture.getexif().get(ExifTags.Base.Orientation, 1))


def read(file: bytes, *, as_shown: bool) -> tuple[Image.Image, tuple[int, int]]:
    """Its pixels as RGBA, reduced if they are many, and its full size. `as_shown` applies its rotation and profile."""
    picture = header(file)
    as_shown = as_shown or picture.format in ALWAYS_AS_SHOWN
    width, height = picture.size
    size = (height, width) if as_shown and orientation(picture) in QUARTER_TURNS else (width, height)
    if as_shown:
        ImageOps.exif_transpose(picture, in_place=True)
    profile = profiles.of(picture) if as_shown else None
    picture = _reduced(_in_eight_bits(picture))
    colours = _in_srgb(picture, profile) if profile else picture.convert("RGB")
    colours.putalpha(picture.getchannel("A") if picture.mode == "RGBA" else 255)
    return colours, size


def _in_eight_bits(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):
        # Pillow would clip deep grey to white.
        return picture.convert("I").point(lambda value: value / 257).convert("L")
    if picture.has_transparency_data:
        return picture.convert("RGBA")
    return picture if picture.mode in ("L", "RGB", "CMYK") else picture.convert("RGB")


def _reduced(picture: Image.Image) -> Image.Image:
    scale = math.sqrt(WORKING_PIXELS / picture.width / picture.height)
    if scale > 0.5:
        return picture
    return picture.resize((math.ceil(picture.width * scale), math.ceil(picture.height * scale)), Image.Resampling.BOX)


def _in_srgb(picture: Image.Image, profile: bytes) -> Image.Image:
    own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
    mode = PROFILE_MODES.get(own.profile.xcolor_space.strip(), "RGB")
    return ImageCms.buildTransform(own, ImageCms.createProfile("sRGB"), mode, "RGB").apply(picture.convert(mode))
