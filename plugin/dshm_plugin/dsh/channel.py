"""Calls and notices as lines of JSON on a pair of pipes.

Threads do the reading and writing, since Windows has no asynchronous standard input.
"""

import asyncio
import itertools
import json
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from dshm_plugin.wire.text import encode

type Json = dict[str, Any]


class DshError(Exception):
    """Carries DSH's code and not its message, which may quote a path or a prompt."""

    def __init__(self, operation: str, code: str, reason: str | None = None) -> None:
        super().__init__(f"{operation}: {code}")
        self.code = code
        self.reason = reason


class Channel:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self.closed = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._ids = itertools.count(1)
        self._replies: dict[int, asyncio.Future[Json]] = {}
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._early: list[Json] = []
        self._listener: Callable[[Json], None] = self._early.append
        threading.Thread(target=self._read, args=[incoming], daemon=True).start()
        threading.Thread(target=self._write, args=[outgoing], daemon=True).start()

    def listen(self, listener: Callable[[Json], None]) -> None:
        """Delivers every notice, those that came before this call too."""
        self._listener = listener
        for notice in self._early:
            listener(notice)
        self._early.clear()

    def send(self, message: Json) -> None:
        self._lines.put(encode(message) + b"\n")

    async def call(self, operation: str, arguments: Json, *, outlast_abort: bool = False) -> Any:
        """Cancelling aborts the call in DSH; with `outlast_abort` it then waits until DSH has really let go."""
        number = next(self._ids)
        reply = self._replies[number] = self._loop.create_future()
        self.send({"id": number, "op": operation, "args": arguments})
        try:
            await asyncio.wait([reply])
        except asyncio.CancelledError:
            self.send({"abort": number})
            if outlast_abort:
                await asyncio.wait([reply])
            raise
        finally:
            del self._replies[number]
        if "error" in (message := reply.result()):
            raise DshError(operation, message["error"]["code"], message["error"].get("reason"))
        return message["result"]

    def _receive(self, message: Json) -> None:
        if "notice" in message:
            self._listener(message)
        elif reply := self._replies.get(message["id"]):
            reply.set_result(message)

    def _read(self, incoming: IO[bytes]) -> None:
        # The loop may close first; and a DSH that is killed leaves half a line, or a reset socket.
        with suppress(RuntimeError):
            with suppress(OSError, ValueError):
                for line in incoming:
                    self._loop.call_soon_threadsafe(self._receive, json.loads(line))
            self._loop.call_soon_threadsafe(self.closed.set)

    def _write(self, outgoing: IO[bytes]) -> None:
        # The reader notices that DSH is gone. Closing flushes, and so fails once more.
        with suppress(OSError), outgoing:
            while True:
                outgoing.write(self._lines.get())
                outgoing.flush()
