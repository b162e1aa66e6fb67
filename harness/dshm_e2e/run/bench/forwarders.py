"""The relay and its two baselines, each with streams open through it."""

import json
import socket
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from dshm_e2e.core import toolchain
from dshm_e2e.core.processes import Child, Sandbox
from dshm_e2e.core.processes.ports import listening
from dshm_e2e.mobile.relay.client import Access, RelayRoute
from dshm_e2e.mobile.relay.dialer import Dialer
from dshm_e2e.mobile.relay.websocket import TIMEOUT_S, Frame, WebSocket
from dshm_e2e.run.lanes import deployment
from dshm_e2e.run.lanes.local import COMMANDS

FORWARDER = Path(__file__).with_name("forwarder.mjs")
STREAMS_PER_DEVICE = 8

type StreamEnds = tuple[WebSocket, WebSocket]
"""The phone's end and the host's."""


@dataclass(frozen=True)
class Forwarder:
    process: Child
    streams: list[StreamEnds]
    controls: list[WebSocket]
    parses_frames: bool = True

    def frame(self, payload: bytes) -> bytes:
        """What arrives must be unmasked, and socat unmasks nothing."""
        return bytes(Frame(payload, masked=self.parses_frames))

    def close(self) -> None:
        for end in (*self.controls, *(end for stream in self.streams for end in stream)):
            end.close()
        self.process.kill()


def relay(sandbox: Sandbox, *, routes: int, streams_each: int, tls: bool = False) -> Forwarder:
    """Each route calls from a loopback address of its own, so that no address goes over its allowance."""
    directory, port = sandbox.subdirectory("relay"), sandbox.port()

    def words(verb: str, *arguments: str | Path) -> list[str | Path]:
        return [COMMANDS / "dshm-relay", verb, "--state", directory / "state.sqlite", *arguments]

    toolchain.run(words("init"))
    files = [directory / f"route-{number}.json" for number in range(routes)]
    for file in files:
        toolchain.run(words("provision", "--output", file))
    identity = deployment.relay_identity(directory)
    secure: list[str | Path] = ["--cert", identity.certificate, "--key", identity.key] if tls else []
    process = sandbox.child("relay", words("serve", "--port", str(port), *secure), partial(listening, port))
    process.start()
    forwarder = Forwarder(process, [], [])
    for number, file in enumerate(files):
        dialer = Dialer(f"{'wss' if tls else 'ws'}://127.0.0.1:{port}", source=f"127.0.1.{number + 1}")
        route = json.loads(file.read_bytes())
        devices = [Access() for _ in range(0, streams_each, STREAMS_PER_DEVICE)]
        control = RelayRoute(dialer, route["routeId"], route["connectorToken"]).online(*devices)
        forwarder.controls.append(control.socket)
        forwarder.streams.extend(control.stream(devices[each // STREAMS_PER_DEVICE]) for each in range(streams_each))
    return forwarder


def node(sandbox: Sandbox, streams: int) -> Forwarder:
    modules, port = toolchain.npm("ws", "ws@8", "bufferutil@4"), sandbox.port()
    command: list[str | Path] = [toolchain.node_bin() / "node", FORWARDER, modules, str(port)]
    process = sandbox.child("forwarder", command, partial(listening, port))
    process.start()
    dialer = Dialer(f"ws://127.0.0.1:{port}")
    return Forwarder(process, [(dialer.open(f"/{n}", {}), dialer.open(f"/{n}", {})) for n in range(streams)], [])


def socat(sandbox: Sandbox, streams: int) -> Forwarder:
    """It copies bytes and parses nothing. Its buffer is raised from 8 KiB, to take a message in one read."""
    program, port = toolchain.conda("socat", "socat") / "bin" / "socat", sandbox.port()
    with socket.create_server(("127.0.0.1", 0)) as host:
        host.settimeout(TIMEOUT_S)
        ends = [f"TCP-LISTEN:{port},bind=127.0.0.1,fork,nodelay", f"TCP:127.0.0.1:{host.getsockname()[1]},nodelay"]
        process = sandbox.child("socat", [program, "-b", "65536", *ends], partial(listening, port))
        process.start()
        host.accept()[0].close()  # from the look at whether it listens
        dialer = Dialer(f"ws://127.0.0.1:{port}")
        pairs = [(dialer.connect(), WebSocket(host.accept()[0])) for _ in range(streams)]
    return Forwarder(process, pairs, [], parses_frames=False)
