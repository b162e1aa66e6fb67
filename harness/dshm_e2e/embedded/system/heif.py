"""The phone's HEIF decoder."""

from pathlib import Path

import pillow_heif
from PIL.PngImagePlugin import PngInfo

DISPLAY_P3_PRIMARIES = 12
_P3_CHROMATICITIES = (31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)
_SRGB_GAMMA = 45455


def transcode(file: Path) -> bool:
    """Replaces a HEIF by the upright PNG of its pixels, in its own colour space. False if it cannot be decoded."""
    try:
        heif = pillow_heif.open_heif(file.read_bytes())
        picture = heif.to_pillow()
    except (ValueError, EOFError, SyntaxError, RuntimeError, OSError):
        return False
    chunks = PngInfo()
    if heif.info.get("nclx_profile", {}).get("color_primaries") == DISPLAY_P3_PRIMARIES:
        chunks.add(b"cHRM", b"".join(value.to_bytes(4) for value in _P3_CHROMATICITIES))
        chunks.add(b"gAMA", _SRGB_GAMMA.to_bytes(4))
    picture.save(file, "PNG", compress_level=0, pnginfo=chunks, icc_profile=heif.info.get("icc_profile"))
    return True
