"""Keeps the report's one file small. The raw results still hold every attachment whole."""

import io
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from dshm_e2e.run.report import results
from dshm_e2e.run.report.results import Entry

# Allure itself, and the steps, timelines and trends of 330 tests, take 19 MB. With base64 this adds 4.7 MB.
BUDGET_BYTES = 3_500_000
GREEN_TEXT_BYTES = 8_000
RED_TEXT_BYTES = 200_000
GREEN_PICTURE_PX = 700
# They explain a fault that missed, and say nothing about a test that passed.
HARNESS_LOGS = {"Log: toxiproxy", "Log: mitmproxy", "Log: model", "Log: phone's server"}


@dataclass
class _Piece:
    attachment: Entry
    content: bytes
    red: bool

    def leave_out(self) -> None:
        self.content = f"Left out for size. It is allure-results/{self.attachment['source']}.".encode()
        self.retype("text/plain", ".txt")

    def retype(self, media_type: str, suffix: str) -> None:
        self.attachment.update(type=media_type, source=Path(self.attachment["source"]).stem + suffix)


class Luggage:
    """The attachments of a report. It rewrites their entries to match what it makes of them."""

    def __init__(self) -> None:
        self._pieces: list[_Piece] = []

    def add(self, attachment: Entry, directory: Path, *, red: bool) -> None:
        piece = _Piece(attachment, results.content(attachment, directory), red)
        if not red and attachment["name"] in HARNESS_LOGS:
            piece.leave_out()
        elif attachment.get("type") == "text/plain":
            piece.content = _ends(piece.content, RED_TEXT_BYTES if red else GREEN_TEXT_BYTES, attachment["source"])
        elif attachment.get("type") == "image/png" and not red:
            piece.content = _small(piece.content)
            piece.retype("image/webp", ".webp")
        self._pieces.append(piece)

    def pack(self, target: Path) -> None:
        """What is over the budget goes: that of green tests before that of red ones, and the largest first."""
        room = BUDGET_BYTES
        for piece in sorted(self._pieces, key=lambda piece: (not piece.red, len(piece.content))):
            if len(piece.content) > room:
                piece.leave_out()
            room = max(0, room - len(piece.content))
            (target / Path(piece.attachment["source"]).name).write_bytes(piece.content)


def _ends(text: bytes, limit: int, source: str) -> bytes:
    if len(text) <= limit:
        return text
    head, tail = text[: limit // 4].rpartition(b"\n")[0], text[-limit * 3 // 4 :].partition(b"\n")[2]
    return head + f"\n\n[… shortened. The whole is allure-results/{source} …]\n\n".encode() + tail


def _small(png: bytes) -> bytes:
    with Image.open(io.BytesIO(png)) as image:
        small = image.convert("RGB").reduce(-(-max(image.size) // GREEN_PICTURE_PX))
    small.save(webp := io.BytesIO(), "WEBP", quality=70, method=1)
    return webp.getvalue()
