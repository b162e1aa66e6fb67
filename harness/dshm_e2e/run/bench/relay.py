"""The relay alone, under load that stays within its limits."""

import contextlib
import itertools
import random
import socket
import ssl
import time
from collections.abc import Callable, Iterator

from dshm_e2e.core import Broken, Failed
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.run.bench import forwarders, machine
from dshm_e2e.run.bench.benchmark import Reading, Readings, percentile
from dshm_e2e.run.bench.forwarders import Forwarder

ROUTES, STREAMS = 4, 16
FULL_MESSAGE = random.Random(1).randbytes(32 * 1024)
SMALL_MESSAGE = FULL_MESSAGE[:256]
GIB = 2**30
# Each stream carries one message in each period: 200 MiB/s in all, and a tenth of the messages that a socket may send.
PERIOD_S = 1 / 400
PERIODS_PER_TURN = 128
TURNS = 8
ROUND_TRIPS = 2000
ROUND_TRIP_PAUSE_S = 0.0005
STALLED_FOR_S = 1.0

type StartBaseline = Callable[[Sandbox, int], Forwarder]


def cpu(baseline: StartBaseline = forwarders.node) -> Readings:
    """The two take short turns, so that whatever else the machine does falls on both."""
    while True:
        with _side_by_side(baseline) as both:
            for forwarder in both * 2:  # lets Node compile its hot paths
                _carry(forwarder)
            turns = [[_carry(forwarder) for forwarder in both] for _ in range(TURNS)]
        gibs = TURNS * PERIODS_PER_TURN * STREAMS * len(FULL_MESSAGE) / GIB
        ours, theirs = (sum(side) / gibs for side in zip(*turns, strict=True))
        yield Reading(ours, theirs)


def cpu_against_socat() -> Readings:
    return cpu(forwarders.socat)


def latency() -> Readings:
    while True:
        with _side_by_side(forwarders.node) as both:
            _round_trips(both)  # lets Node compile its hot paths
            ours, theirs = _round_trips(both)
        note = f"medians: {percentile(ours, 50):.0f} µs ÷ {percentile(theirs, 50):.0f} µs"
        yield Reading(percentile(ours, 99), percentile(theirs, 99), note)


def memory() -> Readings:
    """Over TLS, which costs more. Both ends of every stream send, and neither reads."""
    while True:
        with Sandbox() as sandbox:
            relay = forwarders.relay(sandbox, routes=16, streams_each=16, tls=True)
            with contextlib.closing(relay):
                _fill([end.connection for stream in relay.streams for end in stream], relay.frame(FULL_MESSAGE))
                peak = machine.peak_mb(relay.process)
                if " closed: " in (log := relay.process.log()):
                    raise Broken(f"Streams ended before all were stalled, so the peak is too low:\n{log[-500:]}")
        yield Reading(peak)


@contextlib.contextmanager
def _side_by_side(baseline: StartBaseline) -> Iterator[list[Forwarder]]:
    with (
        Sandbox() as sandbox,
        contextlib.closing(baseline(sandbox, STREAMS)) as theirs,
        contextlib.closing(forwarders.relay(sandbox, routes=ROUTES, streams_each=STREAMS // ROUTES)) as ours,
    ):
        yield [ours, theirs]


def _carry(forwarder: Forwarder) -> float:
    """The CPU seconds that one turn of load cost it."""
    frame, before = forwarder.frame(FULL_MESSAGE), machine.cpu_s(machine.pid_of(forwarder.process))
    for _ in range(PERIODS_PER_TURN):
        due = time.monotonic() + PERIOD_S
        for phone, _ in forwarder.streams:
            phone.connection.sendall(frame)
        for _, host in forwarder.streams:
            _check(forwarder, host.receive(), FULL_MESSAGE)
        time.sleep(max(0, due - time.monotonic()))
    return machine.cpu_s(machine.pid_of(forwarder.process)) - before


def _round_trips(both: list[Forwarder]) -> list[list[float]]:
    """In µs, for each of them. They alternate with every trip."""
    frame, taken = both[0].frame(SMALL_MESSAGE), [list[float]() for _ in both]
    for number in itertools.islice(itertools.cycle(range(STREAMS)), ROUND_TRIPS):
        for forwarder, trips in zip(both, taken, strict=True):
            phone, host = forwarder.streams[number]
            time.sleep(ROUND_TRIP_PAUSE_S)
            started = time.perf_counter()
            phone.connection.sendall(frame)
            host.receive()
            host.connection.sendall(frame)
            echo = phone.receive()
            trips.append((time.perf_counter() - started) * 1e6)
            _check(forwarder, echo, SMALL_MESSAGE)
    return taken


def _check(forwarder: Forwarder, got: bytes, sent: bytes) -> None:
    if got != sent:
        raise Failed(f"The {forwarder.process.name} changed a message")


def _fill(connections: list[socket.socket], frame: bytes) -> None:
    """Returns once none of them has taken a byte for a while."""
    unsent = dict.fromkeys(connections, frame)
    for connection in connections:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, len(frame))
        connection.setblocking(False)
    moved_at = time.monotonic()
    while time.monotonic() < moved_at + STALLED_FOR_S:
        for connection, rest in unsent.items():
            with contextlib.suppress(ssl.SSLWantWriteError):
                unsent[connection] = rest[connection.send(rest) :] or frame
                moved_at = time.monotonic()
        time.sleep(PERIOD_S)
