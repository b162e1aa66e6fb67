"""Reads a message's HTML as the Bot API does: a few tags, properly nested, and four named entities."""

import html
import re
from typing import Any

ENTITY_TYPES = {
    **dict.fromkeys(["b", "strong"], "bold"),
    **dict.fromkeys(["i", "em"], "italic"),
    **dict.fromkeys(["u", "ins"], "underline"),
    **dict.fromkeys(["s", "strike", "del"], "strikethrough"),
    "a": "text_link",
    "blockquote": "blockquote",
    "code": "code",
    "pre": "pre",
    "tg-spoiler": "spoiler",
}

_PIECE = re.compile(r"""(?P<text>[^<]+)|</(?P<end>[\w-]*)\s*>|<(?P<start>[\w-]*)(?:\s+[\w-]+(?:="[^"]*")?)*\s*>|<""")
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|#[0-9]+|#x[0-9a-fA-F]+);")


class Unparsable(Exception):
    pass


def utf16_units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def parse(source: str) -> tuple[str, list[dict[str, Any]]]:
    """The text that a reader sees, and its entities."""
    shown: list[str] = []
    entities = []
    opened: list[tuple[str, int]] = []
    offset = 0
    for piece in _PIECE.finditer(source):
        if piece["text"]:
            shown.append(_ENTITY.sub(lambda entity: html.unescape(entity[0]), piece["text"]))
            offset += utf16_units(shown[-1])
        elif piece["end"] is not None:
            if not opened or opened[-1][0] != piece["end"].lower():
                raise Unparsable(f'Unexpected end tag "{piece["end"]}" {_where(source, piece)}')
            tag, start = opened.pop()
            entities.append({"type": ENTITY_TYPES[tag], "offset": start, "length": offset - start})
        elif (tag := (piece["start"] or "").lower()) in ENTITY_TYPES:
            opened.append((tag, offset))
        else:
            raise Unparsable(f'Unsupported start tag "{tag}" {_where(source, piece)}')
    if opened:
        raise Unparsable(f'Can\'t find end tag corresponding to start tag "{opened[-1][0]}"')
    return "".join(shown), entities


def _where(source: str, piece: re.Match[str]) -> str:
    return f"at byte offset {len(source[: piece.start()].encode())}"
