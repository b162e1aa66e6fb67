"""Cuts an answer into labelled messages, each of which is whole HTML and fits Telegram's limits."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence, Set
from itertools import groupby, takewhile
from typing import NamedTuple

from dshm_plugin.telegram import links
from dshm_plugin.telegram.markup import Span, Tags, spans
from dshm_plugin.wire.text import KIB, cut_bytes

MAX_ANSWER_BYTES = 64 * KIB
BODY_UTF16_UNITS = 3800
# Telegram refuses over 32,768 bytes before it parses the markup.
BODY_HTML_BYTES = 32_000
# Telegram keeps 100. The rest are for the label, and for what else it may find, such as phone numbers.
BODY_ENTITIES = 90
LABEL_CHARACTERS = 8
CUT_SHORT = "The answer is over 64 KiB. The rest is in the chat on the computer."
JOINER = "\u200d"


class Part(NamedTuple):
    text: str
    is_html: bool = True

    def as_plain(self) -> "Part":
        return Part(html.unescape(re.sub("<[^>]*>", "", self.text)), is_html=False)


def label(run_id: str) -> str:
    return run_id[:LABEL_CHARACTERS]


def split(run_id: str, markdown: str, *, before: str = "", after: str = "") -> list[Part]:
    """`before` and `after` are the plugin's own words, which are not read as Markdown."""
    kept = cut_bytes(markdown, MAX_ANSWER_BYTES)
    remarks = filter(None, [CUT_SHORT if kept != markdown else "", after])
    pieces = [Span(before, ("i",)), Span("\n\n"), *spans(kept)]
    pieces += [piece for remark in remarks for piece in (Span("\n\n"), Span(remark, ("i",)))]
    text = "".join(each.text for each in pieces)
    bodies = list(_bodies(text, *links.defused(text, [each.tags for each in pieces for _ in each.text])))
    return [
        Part(f"<b>Run {label(run_id)} · part {number}/{len(bodies)}</b>\n{body}")
        for number, body in enumerate(bodies, 1)
    ]


def _bodies(text: str, tags: Sequence[Tags], link_starts: Set[int]) -> Iterator[str]:
    """`tags` has an item for each character."""
    start = 0
    while start < len(text):
        end = _good_end(text, start, _farthest_end(text, tags, link_starts, start))
        if (body := text[start:end]).strip():
            first, last = end - len(body.lstrip("\n")), start + len(body.rstrip("\n"))
            yield _html(text[first:last], tags[first:last])
        start = end


def _farthest_end(text: str, tags: Sequence[Tags], link_starts: Set[int], start: int) -> int:
    units = size_bytes = entities = 0
    for at in range(start, len(text)):
        units += 2 if text[at] > "\uffff" else 1
        size_bytes += len("&amp;")
        if at == start or tags[at] != tags[at - 1]:
            size_bytes += sum(2 * len(tag) + len("<></>") for tag in tags[at])
            entities += len(tags[at]) - (_shared(tags[at - 1], tags[at]) if at > start else 0)
        if at in link_starts:
            # Telegram cuts the formatting around a link into three.
            entities += 1 + 2 * len(tags[at])
        if units > BODY_UTF16_UNITS or size_bytes > BODY_HTML_BYTES or entities > BODY_ENTITIES:
            return at
    return len(text)


def _good_end(text: str, start: int, farthest: int) -> int:
    """After a paragraph, a line or a word, if the second half of the part has one."""
    if farthest == len(text):
        return farthest
    half = (start + farthest) // 2
    for gap in "\n\n", "\n", " ":
        if (found := text.rfind(gap, half, farthest)) >= 0:
            return found + len(gap)
    return next((at for at in range(farthest, half, -1) if not _is_inside_a_character(text, start, at)), farthest)


def _is_inside_a_character(text: str, start: int, at: int) -> bool:
    """An accented letter, a flag or an emoji may be several code points."""
    following = text[at]
    if _is_half_a_flag(following):
        return sum(1 for _ in takewhile(_is_half_a_flag, reversed(text[start:at]))) % 2 == 1
    return (
        JOINER in text[at - 1 : at + 1]
        or unicodedata.category(following).startswith("M")
        or unicodedata.name(following, "").startswith(("EMOJI MODIFIER ", "TAG ", "CANCEL TAG"))
    )


def _is_half_a_flag(character: str) -> bool:
    return "\U0001f1e6" <= character <= "\U0001f1ff"


def _html(text: str, tags: Sequence[Tags]) -> str:
    written: list[str] = []
    opened: Tags = ()
    for wanted, characters in groupby(zip(text, tags, strict=True), key=lambda pair: pair[1]):
        written += _change(opened, wanted), html.escape("".join(each for each, _ in characters), quote=False)
        opened = wanted
    return "".join(written) + _change(opened, ())


def _shared(opened: Tags, wanted: Tags) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(opened, wanted, strict=False)))


def _change(opened: Tags, wanted: Tags) -> str:
    shared = _shared(opened, wanted)
    closing = "".join(f"</{tag.split()[0]}>" for tag in reversed(opened[shared:]))
    return closing + "".join(f"<{tag}>" for tag in wanted[shared:])
