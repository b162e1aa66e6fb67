"""Puts together the messages that a client has cut one long text into. Only their length and time show it."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from dshm_plugin.telegram.updates import Message

MAX_UTF16_UNITS = 4096
# The desktop client cuts at the best break in the second half of a message, and trims the ends.
SHORTEST_PIECE_UNITS = 2000
LONGEST_GAP_MS = 10_000

# The last piece may well begin with a slash, so only what the bot or another one would obey is set apart.
_COMMAND = re.compile(r"/(?:(?:last|outbox|help|start)|new(?: .*)?|\w+@\w+(?: .*)?)", re.IGNORECASE)


def may_go_on(piece: Message) -> bool:
    return _units(piece) >= SHORTEST_PIECE_UNITS


def grouped(messages: Iterable[Message]) -> list[list[Message]]:
    """Each paste's pieces, in the order of the first ones. Any other message stands alone."""
    groups: list[list[Message]] = []
    latest: dict[object, list[Message]] = {}
    for message in messages:
        writer = message.topic, message.user_id
        if writer in latest and _continues(latest[writer][-1], message):
            latest[writer].append(message)
        else:
            groups.append([message])
            if message.kind in ("text", "unreadable"):
                latest[writer] = groups[-1]
    return groups


def prompt(pieces: Sequence[Message]) -> str:
    text = pieces[0].text + "".join(_gap(before, piece) + piece.text for before, piece in pairwise(pieces))
    return "\n\n".join([text, *dict.fromkeys(piece.context for piece in pieces if piece.context)])


def _continues(before: Message, message: Message) -> bool:
    is_text = message.kind in ("text", "unreadable") and not _COMMAND.fullmatch(message.typed.strip())
    return is_text and may_go_on(before) and message.written_at - before.written_at <= LONGEST_GAP_MS


def _gap(before: Message, piece: Message) -> str:
    """A full message was cut wherever it ended. A shorter one was cut at a break, which Telegram then trimmed."""
    is_whole = _units(before) >= MAX_UTF16_UNITS or before.typed[-1].isspace() or piece.typed[0].isspace()
    return "" if is_whole else "\n"


def _units(message: Message) -> int:
    return len(message.typed.encode("utf-16-le")) // 2
