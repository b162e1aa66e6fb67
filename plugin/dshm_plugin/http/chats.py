"""Routes that read chats."""

import logging
import sqlite3
import time
from collections.abc import AsyncIterator
from contextlib import aclosing

from aiohttp import web

from dshm_plugin.dsh.channel import DshError
from dshm_plugin.errors import ApiError
from dshm_plugin.http.exchange import Exchange
from dshm_plugin.http.streaming import stream
from dshm_plugin.http.target import Target
from dshm_plugin.wire.responses import Snapshot
from dshm_plugin.wire.text import encode, is_uuid

PAGE_SIZES = range(1, 101)
DEFAULT_PAGE_SIZE = 50
WAITS_S = range(26)
MAX_POLLED_IDS = 32
HEARTBEAT_S = 15
STALL_S = 5
_EVENT_STREAM = {"Content-Type": "text/event-stream; charset=utf-8", "X-Accel-Buffering": "no"}

log = logging.getLogger(__name__)


async def sessions(exchange: Exchange) -> web.Response:
    target = exchange.target
    limit = target.integer("limit", PAGE_SIZES, DEFAULT_PAGE_SIZE)
    page = await exchange.services.listing.page(exchange.device, target.one("workspaceId"), limit, target.one("cursor"))
    return await exchange.reply(page)


async def snapshot(exchange: Exchange) -> web.Response:
    found, _ = await exchange.services.viewer.look(exchange.device.id, exchange.session_id)
    return await exchange.reply(found)


async def events(exchange: Exchange) -> web.StreamResponse:
    allowances, device_id = exchange.services.allowances, exchange.device.id
    async with allowances.open_streams.join(device_id, exchange.hang_up):
        with allowances.streams.hold(device_id):
            return await _follow(exchange)


async def _follow(exchange: Exchange) -> web.StreamResponse:
    async with aclosing(exchange.services.viewer.follow(exchange.device.id, exchange.session_id)) as snapshots:
        # Read before the headers go out, while a refusal can still be an ordinary error.
        if (first := await anext(snapshots, None)) is None:
            raise ApiError("unavailable", "The plugin is shutting down.")
        return await stream(exchange, _EVENT_STREAM, _frames(first, snapshots), stall_s=STALL_S)


async def _frames(first: Snapshot, later: AsyncIterator[Snapshot | None]) -> AsyncIterator[bytes]:
    yield _event(first)
    heartbeat_at = time.monotonic() + HEARTBEAT_S
    try:
        async for changed in later:
            if changed:
                yield _event(changed)
            if time.monotonic() >= heartbeat_at:
                heartbeat_at += HEARTBEAT_S
                yield b": heartbeat\n\n"
    except (ApiError, DshError, sqlite3.Error) as error:
        # There are no error events: the phone opens the stream again, and is told why then.
        log.info("a stream ended: %s", error)


def _event(content: Snapshot) -> bytes:
    return b"event: snapshot\ndata: " + encode(content) + b"\n\n"


async def outcomes(exchange: Exchange) -> web.Response:
    polls = exchange.services.polls
    return await exchange.reply(await polls.of_chat(exchange.device.id, exchange.session_id, *_poll(exchange.target)))


async def device_outcomes(exchange: Exchange) -> web.Response:
    return await exchange.reply(await exchange.services.polls.of_device(exchange.device.id, *_poll(exchange.target)))


def _poll(target: Target) -> tuple[list[str], str | None, int]:
    request_ids = list(dict.fromkeys(map(str.lower, target.all("requestId"))))
    if not 1 <= len(request_ids) <= MAX_POLLED_IDS or not all(map(is_uuid, request_ids)):
        raise ApiError("invalid_request", f"Give requestId as 1 to {MAX_POLLED_IDS} different UUIDs.")
    return request_ids, target.one("since"), target.integer("waitSeconds", WAITS_S, 0)
