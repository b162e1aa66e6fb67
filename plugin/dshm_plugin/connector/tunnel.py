"""One stream: a connection to the plugin's own listener, joined to a socket at the relay."""

import asyncio
import logging
import time
from typing import cast

import aiofastnet

from dshm_plugin.connector.pace import Pace
from dshm_plugin.connector.relay import Relay, Unreachable
from dshm_relay import wire
from dshm_relay.wire import limits

log = logging.getLogger(__name__)


class Tunnel(asyncio.BufferedProtocol):
    """Is itself the protocol of the local connection."""

    def __init__(self, relay: Relay, order: wire.Open, port: int) -> None:
        self.is_pending = True
        self._relay = relay
        self._name = f"relay stream {order.stream_id[:8]}"
        self._port = port
        self._loop = asyncio.get_running_loop()
        self._local: asyncio.Transport | None = None
        self._local_closed: asyncio.Future[None] = self._loop.create_future()
        self._ended = asyncio.Event()
        self._buffer = memoryview(bytearray(limits.MESSAGE_BYTES))
        self._holds: set[str] = set()
        # Together with their bursts, these stay under the limits in any second, with room for the network's jitter.
        self._messages = Pace(burst=limits.MESSAGES_PER_S // 4, per_s=limits.MESSAGES_PER_S / 2)
        self._small = Pace(burst=limits.SMALL_MESSAGES_PER_S // 4, per_s=limits.SMALL_MESSAGES_PER_S / 4)
        self._link = relay.link("host", {"X-DSH-Stream": order.stream_id, "X-DSH-Join": order.join_token})
        self._link.on_connect = self._ask_to_join
        self._link.on_message = self._take_ready
        self._link.on_congestion = lambda congested: self._hold("relay", congested)
        self._link.on_end = lambda reason: self._end(f"relay: {reason}")

    @property
    def is_active(self) -> bool:
        return not self._ended.is_set()

    async def run(self) -> None:
        try:
            await self._connect()
            await self._ended.wait()
            await self._flush()
        except Unreachable as error:
            log.warning("%s failed: %s", self._name, error)
            self._ended.set()
        finally:
            self._end("the control socket closed")
            self._link.drop("the stream is over")
            if self._local:
                self._local.abort()

    async def _connect(self) -> None:
        try:
            async with asyncio.timeout(limits.DEADLINE_S):
                await aiofastnet.create_connection(self._loop, lambda: self, "127.0.0.1", self._port)
        except OSError as error:
            raise Unreachable(f"nothing answers on local port {self._port} ({type(error).__name__})") from None
        await self._relay.dial(self._link)

    async def _flush(self) -> None:
        """Each side still gets what was read from the other."""
        assert self._local
        self._link.finish("the stream is over")
        if not self._local.is_closing():
            self._local.resume_reading()
            self._local.write_eof()
        await asyncio.wait([self._local_closed, self._link.closed], timeout=limits.DEADLINE_S)

    def _end(self, reason: str) -> None:
        if self.is_active:
            log.info("%s closed: %s", self._name, reason)
            self._ended.set()

    def _ask_to_join(self) -> None:
        # The relay stops counting a stream as pending when it reads this request, and may order the next at once.
        self.is_pending = False
        self._link.expect("ready")

    def _take_ready(self, payload: memoryview) -> None:
        wire.decode(payload, wire.Ready)
        self._link.got("ready")
        self._link.on_message = self._deliver
        self._hold("ready", False)

    def _deliver(self, payload: memoryview) -> None:
        if self._local and self.is_active:
            self._local.write(bytes(payload))

    def _hold(self, cause: str, held: bool) -> None:
        """The local connection is read only while nothing holds it."""
        self._holds = self._holds | {cause} if held else self._holds - {cause}
        if self._local and self.is_active:
            if self._holds:
                self._local.pause_reading()
            else:
                self._local.resume_reading()

    def _keep_pace(self, size: int) -> None:
        """While the connection is not read, its small writes merge into one message."""
        now = time.monotonic()
        wait_s = self._messages.spend(now)
        if size < limits.SMALL_BELOW_BYTES:
            wait_s = max(wait_s, self._small.spend(now))
        else:
            self._small.refund()
        if wait_s:
            self._hold("pace", True)
            self._loop.call_later(wait_s, self._hold, "pace", False)

    # What the local connection reports

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._local = cast(asyncio.Transport, transport)
        self._local.set_write_buffer_limits(high=0, low=0)
        self._hold("ready", True)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        if self.is_active:
            self._link.send(self._buffer[:nbytes])
            self._keep_pace(nbytes)

    def pause_writing(self) -> None:
        if self.is_active:
            self._link.expect("progress of the local send queue")
            self._link.hold(True)

    def resume_writing(self) -> None:
        self._link.got("progress of the local send queue")
        self._link.hold(False)

    def eof_received(self) -> None:
        self._end("closed by the plugin")

    def connection_lost(self, exc: Exception | None) -> None:
        self._end(f"local connection lost ({type(exc).__name__})")
        self._local_closed.set_result(None)
