"""Copying a connection's bytes, both ways, until either end closes."""

import asyncio
from collections.abc import Coroutine
from typing import Any

import aiohttp
from aiohttp import web

READ_BYTES = 2**16

type AnyWebSocket = web.WebSocketResponse | aiohttp.ClientWebSocketResponse
type Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


async def between(one: Connection, other: Connection) -> None:
    await _first_of(_copy(one[0], other[1]), _copy(other[0], one[1]))


async def over_websocket(websocket: AnyWebSocket, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    async def outward() -> None:
        while data := await reader.read(READ_BYTES):
            await websocket.send_bytes(data)

    async def inward() -> None:
        while (message := await websocket.receive()).type == aiohttp.WSMsgType.BINARY:
            writer.write(message.data)
            await writer.drain()

    await _first_of(outward(), inward())


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    while data := await reader.read(READ_BYTES):
        writer.write(data)
        await writer.drain()


async def _first_of(*directions: Coroutine[Any, Any, None]) -> None:
    """However one direction ends, the connection is over."""
    tasks = [asyncio.create_task(direction) for direction in directions]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
