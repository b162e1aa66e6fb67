"""Replies that are sent piece by piece."""

import asyncio
from collections.abc import AsyncIterator, Mapping

from aiohttp import web

from dshm_plugin.http.exchange import PRIVATE, Exchange

PIECE_BYTES = 32 * 1024


async def stream(
    exchange: Exchange, headers: Mapping[str, str], content: AsyncIterator[bytes], *, stall_s: float
) -> web.StreamResponse:
    """Drops a reader that takes nothing for `stall_s`, however slow it may otherwise be."""
    response = web.StreamResponse(headers={**PRIVATE, **headers})
    try:
        await response.prepare(exchange.request)
        async for chunk in content:
            for start in range(0, len(chunk), PIECE_BYTES):
                async with asyncio.timeout(stall_s):
                    await response.write(chunk[start : start + PIECE_BYTES])
    except (TimeoutError, ConnectionError):
        exchange.hang_up()
    return response
