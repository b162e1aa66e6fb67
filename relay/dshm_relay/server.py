"""Listening, and the life of each connection."""

import asyncio
import contextlib
import logging
import signal
import socket
import ssl
import time

import aiofastnet

from dshm_relay import request, wire
from dshm_relay.allowance import Allowance
from dshm_relay.doorway import Doorway
from dshm_relay.peer import Peer
from dshm_relay.request import Refusal, Request
from dshm_relay.routes import Routes, Seat
from dshm_relay.store import Store
from dshm_relay.wire import limits

CONNECTIONS = 2048
RELOAD_INTERVAL_S = 0.2
ACCEPT_RETRY_S = 0.5
SHUTDOWN_GRACE_S = 0.25

log = logging.getLogger(__name__)


def listen(address: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    listener = socket.create_server((address, port), family=family, backlog=512, dualstack_ipv6=address == "::")
    for option in (socket.SO_SNDBUF, socket.SO_RCVBUF):
        listener.setsockopt(socket.SOL_SOCKET, option, limits.SOCKET_BUFFER_BYTES)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setblocking(False)
    return listener


class Server:
    def __init__(self, store: Store, listener: socket.socket, prefix: str = "", tls: ssl.SSLContext | None = None):
        self._routes = Routes(store)
        self._listener = listener
        self._prefix = prefix
        self._tls = tls
        self._allowance = Allowance()
        self._drop_notices = wire.Window(1, 60)
        self._connections: set[asyncio.Task[None]] = set()
        self._is_closing = False

    async def run_until_signalled(self) -> None:
        running = asyncio.create_task(self.run())
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, running.cancel)
        with contextlib.suppress(asyncio.CancelledError):
            await running

    async def run(self) -> None:
        """Serves until cancelled."""
        log.info("listening on %s port %d", *self._listener.getsockname()[:2])
        with wire.quiet_socket_errors():
            try:
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._follow_store())
                    tasks.create_task(self._accept())
            finally:
                await self._close()

    async def _close(self) -> None:
        self._is_closing = True
        self._listener.close()
        self._routes.close()
        if self._connections:
            _, late = await asyncio.wait(self._connections, timeout=SHUTDOWN_GRACE_S)
            for connection in late:
                connection.cancel()
            await asyncio.gather(*late, return_exceptions=True)
        log.info("stopped")

    async def _follow_store(self) -> None:
        while True:
            await asyncio.sleep(RELOAD_INTERVAL_S)
            self._routes.reload()

    async def _accept(self) -> None:
        """Accepts by hand, so that a connection over the limits costs no TLS handshake."""
        while True:
            try:
                accepted, (address, *_) = await asyncio.get_running_loop().sock_accept(self._listener)
            except OSError as error:
                log.error("cannot accept a connection: %s", error.strerror)
                await asyncio.sleep(ACCEPT_RETRY_S)
            else:
                self._take(accepted, address)

    def _take(self, accepted: socket.socket, address: str) -> None:
        now = time.monotonic()
        if len(self._connections) < CONNECTIONS and self._allowance.take_connection(address, now):
            connection = asyncio.create_task(self._serve(accepted, address))
            self._connections.add(connection)
            connection.add_done_callback(self._connections.discard)
            return
        accepted.close()
        if self._drop_notices.take(now):
            log.warning("dropping connections over the limits, the first from %s", address)

    async def _serve(self, accepted: socket.socket, address: str) -> None:
        doorway = Doorway(address, lambda asked: self._decide(asked, address))
        with contextlib.ExitStack() as cleanup:
            try:
                async with asyncio.timeout(limits.DEADLINE_S):
                    transport, _ = await aiofastnet.connect_accepted_socket(
                        asyncio.get_running_loop(), lambda: doorway, accepted, **wire.tls_options(self._tls)
                    )
                    cleanup.callback(transport.abort)
                    peer: Peer | None = await doorway.passed
            except ConnectionError:  # health checks connect and leave
                return
            except OSError as error:
                log.info("no request came from %s: %s", address, getattr(error, "reason", type(error).__name__))
                return
            if peer:
                await asyncio.shield(peer.closed)

    def _decide(self, asked: Request, address: str) -> bytes | Seat:
        if self._is_closing:
            raise Refusal(503, "the relay is shutting down")
        if not asked.is_upgrade:
            if asked.method == "GET" and asked.target in ("/healthz", f"{self._prefix}/healthz"):
                return b'{"ok":true}'
            raise Refusal(404, "not an upgrade")
        if not self._allowance.take_upgrade(address, time.monotonic()):
            raise Refusal(429, "too many upgrades in a minute")
        return self._routes.admit(request.credentials(asked, self._prefix))
