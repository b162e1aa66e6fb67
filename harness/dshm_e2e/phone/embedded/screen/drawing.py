"""A plain picture of one of the system's screens, for the report."""

import io
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from dshm_e2e.phone.embedded.screen.nodes import Window

BACKGROUND = "#1b1d22"
ROW = "#30343c"
SELECTED_ROW = "#33507a"
TEXT = "#e8eaed"
FAINT_TEXT = "#9aa0a6"
TEXT_PX = 22
MARGIN_PX = 12


def png(window: Window, font_file: Path) -> bytes:
    picture = Image.new("RGB", window.size, BACKGROUND)
    pen = ImageDraw.Draw(picture)
    font = ImageFont.truetype(font_file, TEXT_PX)
    pen.text((2 * MARGIN_PX, MARGIN_PX), window.package, FAINT_TEXT, font)
    for row in window.root.children:
        pen.rounded_rectangle(row.bounds, MARGIN_PX, SELECTED_ROW if "selected" in row.states else ROW)
        for node in row.walk():
            left, top, _, bottom = node.bounds
            words = " ".join((node.text or node.description or "").split())
            pen.text((left + MARGIN_PX, (top + bottom) // 2), words, TEXT, font, anchor="lm")
    encoded = io.BytesIO()
    picture.save(encoded, "PNG", compress_level=3)
    return encoded.getvalue()
