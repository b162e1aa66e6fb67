"""The phone's decoder of HEIF, and of AVIF, which is HEIF with another codec."""

import io
from pathlib import Path

import pillow_heif
from PIL import AvifImagePlugin, Image, ImageOps
from PIL.PngImagePlugin import PngInfo

DISPLAY_P3_PRIMARIES = 12
_P3_CHROMATICITIES = (31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)
_SRGB_GAMMA = 45455
_AVIF_BRANDS = (b"avif", b"avis")


def transcode(file: Path) -> str | None:
    """Replaces a picture by the upright PNG of its pixels, with its transparency and in its own colour space.

    Returns the type that Android's decoder gives the original, or None if that cannot be decoded.
    """
    content = file.read_bytes()
    brands = content[8 : int.from_bytes(content[:4])]
    is_avif = any(brand in brands for brand in _AVIF_BRANDS)
    try:
        picture = _avif(content) if is_avif else pillow_heif.open_heif(content).to_pillow()
    except (ValueError, EOFError, SyntaxError, RuntimeError, OSError):
        return None
    chunks = PngInfo()
    if picture.info.get("nclx_profile", {}).get("color_primaries") == DISPLAY_P3_PRIMARIES:
        chunks.add(b"cHRM", b"".join(value.to_bytes(4) for value in _P3_CHROMATICITIES))
        chunks.add(b"gAMA", _SRGB_GAMMA.to_bytes(4))
    # PNG has no premultiplied alpha.
    straight = picture.convert(picture.mode.upper()) if picture.mode.endswith("a") else picture
    straight.save(file, "PNG", compress_level=0, pnginfo=chunks, icc_profile=picture.info.get("icc_profile"))
    return "image/avif" if is_avif else "image/heif"


def _avif(content: bytes) -> Image.Image:
    # `Image.open` would refuse a photo of 200 megapixels.
    picture = AvifImagePlugin.AvifImageFile(io.BytesIO(content))
    ImageOps.exif_transpose(picture, in_place=True)
    return picture
