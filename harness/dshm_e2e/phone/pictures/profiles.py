"""Colour profiles."""

import struct

from PIL import Image, ImageCms

# Display P3 is sRGB with other primaries. These are they, adapted to D50, by their ICC tags.
P3_PRIMARIES = {
    b"rXYZ": (0.5151, 0.2412, -0.0011),
    b"gXYZ": (0.2920, 0.6922, 0.0419),
    b"bXYZ": (0.1571, 0.0666, 0.7841),
}
P3_CODE_IN_HEIF = 12


def of(picture: Image.Image) -> bytes | None:
    """A HEIF may name its colour space instead of holding a profile."""
    is_p3 = picture.info.get("nclx_profile", {}).get("color_primaries") == P3_CODE_IN_HEIF
    return picture.info.get("icc_profile") or (display_p3() if is_p3 else None)


def display_p3() -> bytes:
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, primary in P3_PRIMARIES.items():
        # The tag table gives the offset of the value, whose numbers follow an 8-byte header.
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + len(tag))
        struct.pack_into(">3i", profile, offset + 8, *(round(value * 2**16) for value in primary))
    return bytes(profile)
