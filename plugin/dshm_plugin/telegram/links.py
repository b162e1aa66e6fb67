"""Finds what Telegram would make tappable by itself, which it does everywhere but in code.

`main.py` would lead to a stranger's site, `@cache` to a stranger, and a tap on `/tmp` would send a command.
"""

import re
from collections.abc import Sequence

from dshm_plugin.telegram.markup import Tags, as_code

# Any two letters are taken for a top-level domain, since Telegram's list keeps growing.
_FOUND = re.compile(
    r"""(?P<meant>(?<![a-z])(?:[a-z]{2,16}://|www\.)[^\s<>"]+|(?<!\w)(?:\#\w+|\$[a-z]{3,8}\b))
    |(?P<word>(?<![\w./@+~-])[\w./@+~-]+)""",
    re.IGNORECASE | re.VERBOSE,
)
_TAPPABLE = re.compile(r"[\w-]\.[^\W\d_]{2}|(?<!\w)@\w{3}|(?<![\w/])/[a-zA-Z0-9_]+(?![\w/])")


def defused(text: str, tags: Sequence[Tags]) -> tuple[list[Tags], set[int]]:
    """Each character's tags, with such words as code; and where the addresses and hashtags begin that stay."""
    after, starts = list(tags), set()
    outside_code = "".join(" " if {"code", "pre"} & set(own) else each for each, own in zip(text, tags, strict=True))
    for found in _FOUND.finditer(outside_code):
        start, word = found.start(), found[0].rstrip(".")
        if found["meant"]:
            starts.add(start)
        # A closing tag of HTML is no command to Telegram.
        elif _TAPPABLE.search(word) and not (word[0] == "/" and text[start - 1 : start] == "<"):
            after[start : start + len(word)] = map(as_code, tags[start : start + len(word)])
    return after, starts
