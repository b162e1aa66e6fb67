"""The entities that Telegram finds in a text by itself."""

import re
from collections.abc import Sequence
from typing import Any

from dshm_e2e.mobile.telegram.markup import utf16_units

# Telegram goes by a list of top-level domains. Taking any letters for one finds more links, never fewer.
_PATTERNS = {
    "email": r"(?<![\w.+-])[\w.+-]+@(?:[a-z0-9-]+\.)+[a-z]{2,}\b",
    "url": r"https?://[^\s<>\"]*[\w/]|(?<![\w.-])(?:[\w-]+\.)+[a-z]{2,}\b(?:/[^\s<>\"]*[\w/])?",
    "mention": r"(?<!\w)@[a-z0-9_]{3,32}\b",
    "bot_command": r"(?<![\w/<>])/[a-z0-9_]{1,64}(?![\w/<>])",
    "hashtag": r"(?<!\w)#\d*[^\W\d]\w*",
}
TYPES = frozenset(_PATTERNS)

_ANY = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items()), re.IGNORECASE)


def detect(text: str, given: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Nothing is found in code, nor in the text of a link."""
    taken = [(e["offset"], e["offset"] + e["length"]) for e in given if e["type"] in ("code", "pre", "text_link")]
    found = []
    for match in _ANY.finditer(text):
        offset, length = utf16_units(text[: match.start()]), utf16_units(match[0])
        if not any(start < offset + length and offset < end for start, end in taken):
            found.append({"type": match.lastgroup, "offset": offset, "length": length})
    return found
