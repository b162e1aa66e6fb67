"""Reads as much of a journal's end as a snapshot needs."""

import asyncio
from dataclasses import dataclass, replace

from dshm_plugin.chats import summary, transcript
from dshm_plugin.chats.budget import MAX_MESSAGES
from dshm_plugin.chats.surface import Unsupported
from dshm_plugin.dsh.channel import Json
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.wire.text import MIB, encode

PROJECTIONS = (*summary.PROJECTIONS, "inbox", "sessionListMetadata")
MAX_PAGES = 16
MAX_BYTES = 16 * MIB


@dataclass(frozen=True)
class Tail:
    """`frame` is the session's state as of the last of the `events`."""

    frame: Json
    events: list[Json]

    @property
    def is_whole(self) -> bool:
        return bool(self.events[0]["seq"] == 0 if self.events else self.frame["cursor"] < 0)


async def read_tail(dsh: Dsh, session_id: str) -> Tail:
    frame = await dsh.snapshot(session_id, MAX_MESSAGES, PROJECTIONS)
    tail = Tail(frame, page := frame.pop("events"))
    size_bytes = 0
    for _ in range(MAX_PAGES - 1):
        if not page or tail.is_whole or not await asyncio.to_thread(_needs_more, tail):
            break
        size_bytes += await asyncio.to_thread(_size, page)
        if size_bytes >= MAX_BYTES:
            break
        page = await dsh.older(session_id, tail.events[0]["seq"] - 1, MAX_MESSAGES)
        tail = replace(tail, events=page + tail.events)
    return tail


async def refresh_tail(dsh: Dsh, session_id: str, tail: Tail) -> Tail:
    """While an answer streams the journal stands still, and need not be read again for each word."""
    frame = await dsh.snapshot(session_id, 1, PROJECTIONS)
    return Tail(frame, tail.events) if frame["cursor"] == tail.frame["cursor"] else await read_tail(dsh, session_id)


def _needs_more(tail: Tail) -> bool:
    """DSH counts messages that the phone is not shown, such as tool calls and what compaction replaced."""
    try:
        return len(transcript.messages(tail.events, {})) < MAX_MESSAGES
    except Unsupported:
        return False


def _size(events: list[Json]) -> int:
    return sum(len(encode(event)) for event in events)
