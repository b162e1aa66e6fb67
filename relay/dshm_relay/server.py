"""Listening, and the life of each connection."""

import asyncio
import contextlib
import logging
import resource
import signal
import socket
import ssl
import time
from functools import partial

import aiofastnet

from dshm_relay import clients, request, wire
from dshm_relay.anonymous import AnonymousConnections
from dshm_relay.certificate import Certificate
from dshm_relay.clients import Address, Proxies
from dshm_relay.new_connection import NewConnection
from dshm_relay.peer import Peer
from dshm_relay.refusals import Refusals
from dshm_relay.request import Refusal, Request, Unavailable
from dshm_relay.routes import PeerHandler, Routes
from dshm_relay.silence import SilentConnections
from dshm_relay.store import Store
from dshm_relay.wire import limits

CONNECTIONS = 2048
SPARE_FILES = 64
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


def _files_for_connections() -> int:
    """Systems often begin with fewer than `CONNECTIONS`, and with none left not even the owner could be accepted."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < (wanted := min(hard, CONNECTIONS + SPARE_FILES)):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return wanted - SPARE_FILES


class Server:
    def __init__(
        self,
        store: Store,
        listener: socket.socket,
        prefix: str = "",
        tls: Certificate | ssl.SSLContext | None = None,
        proxies: Proxies | None = None,
    ) -> None:
        self._routes = Routes(store)
        self._listener = listener
        self._prefix = prefix
        self._tls = tls
        self._proxies = proxies or Proxies()
        self._refusals = Refusals(self._proxies)
        self._silent = SilentConnections()
        self._anonymous = AnonymousConnections()
        self._files = _files_for_connections()
        self._full_notices = wire.Window(1, 60)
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
                    tasks.create_task(self._follow_files())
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

    async def _follow_files(self) -> None:
        while True:
            await asyncio.sleep(RELOAD_INTERVAL_S)
            self._routes.reload()
            if isinstance(self._tls, Certificate):
                self._tls.reload()

    async def _accept(self) -> None:
        """Accepts by hand, so that each connection gets the newest certificate and can be ended in its handshake."""
        while True:
            try:
                accepted, (host, *_) = await asyncio.get_running_loop().sock_accept(self._listener)
            except OSError as error:
                log.error("cannot accept a connection: %s", error.strerror)
                await asyncio.sleep(ACCEPT_RETRY_S)
            else:
                self._take(accepted, clients.address(host))
                # Open streams get their turn in a flood, and a connection that was ended gives its file back.
                await asyncio.sleep(0)

    def _take(self, accepted: socket.socket, source: Address) -> None:
        if not self._proxies.trusts(source) and not self._silent.admit(clients.subscriber(source), time.monotonic()):
            self._refusals.note_silence(source, "it is dropped, after too many that asked nothing")
            accepted.close()
            return
        if len(self._connections) >= min(CONNECTIONS, self._files):
            if self._full_notices.take(time.monotonic()):
                log.warning("too many connections, so those that have shown no credential are being dropped")
            if not self._anonymous.drop_one():
                accepted.close()
                return
        connection = asyncio.create_task(self._serve(accepted, source))
        self._connections.add(connection)
        self._anonymous.add(connection, clients.subscriber(source))
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(self._anonymous.discard)

    async def _serve(self, accepted: socket.socket, source: Address) -> None:
        connection = asyncio.current_task()
        assert connection
        protocol = NewConnection(
            partial(self._silent.spoke, clients.subscriber(source)),
            partial(self._decide, connection, source),
            partial(self._refusals.status_for, source),
        )
        tls = wire.tls_options(self._tls.context if isinstance(self._tls, Certificate) else self._tls)
        with contextlib.ExitStack() as cleanup:
            try:
                async with asyncio.timeout(limits.DEADLINE_S):
                    transport, _ = await aiofastnet.connect_accepted_socket(
                        asyncio.get_running_loop(), lambda: protocol, accepted, **tls
                    )
                    cleanup.callback(transport.abort)
                    peer: Peer | None = await protocol.passed
            except ConnectionError:  # health checks connect and leave
                return
            except OSError as error:
                self._refusals.note_silence(source, getattr(error, "reason", type(error).__name__))
                return
            if peer:
                await asyncio.shield(peer.closed)

    def _decide(self, connection: asyncio.Task[None], source: Address, asked: Request) -> bytes | PeerHandler:
        if self._is_closing:
            raise Unavailable(503, "the relay is shutting down")
        if not asked.is_upgrade:
            if asked.method == "GET" and asked.target in ("/healthz", f"{self._prefix}/healthz"):
                return b'{"ok":true}'
            raise Refusal(404, "not an upgrade")
        handle_peer = self._routes.admit(request.credentials(asked, self._prefix))
        self._anonymous.discard(connection)
        self._silent.spare(clients.subscriber(source))
        return handle_peer
