"""Faults of the phone's links, to the relay and to the computer. Its own radios stay on and notice nothing."""

from dataclasses import dataclass

from dshm_e2e.core.faults import Fault, Missed
from dshm_e2e.core.given import Given
from dshm_e2e.core.history import EventLog
from dshm_e2e.mobile.chaos_steps import ChaosStep, Effect
from dshm_e2e.mobile.events import State
from dshm_e2e.mobile.exchanges import Requests
from dshm_e2e.net.links import Links

PHONE_LINKS = ("relay", "direct")
BOTH_WAYS = ("upstream", "downstream")


@dataclass
class Unreachable(Fault):
    """Closes the phone's connections, and refuses new ones."""

    log: Given[EventLog]
    links: Given[Links]

    call, lasts = "network.unreachable", "block"
    text = "The computer and the relay become unreachable"
    chaos = (ChaosStep("unreachable", 2, Effect.CUTS_OFF, needs="a link that is up"),)

    def strike(self) -> None:
        self._stretch = self.log.enter(State.CUT_OFF)
        for link in PHONE_LINKS:
            self.links.set_enabled(link, False)

    def heal(self) -> None:
        self.log.end(self._stretch)
        for link in PHONE_LINKS:
            self.links.set_enabled(link, True)


@dataclass
class Toxic(Fault):
    """A fault that is one of toxiproxy's toxics."""

    log: Given[EventLog]
    links: Given[Links]
    requests: Given[Requests]

    lasts = "block"

    def add(self, kind: str, streams: tuple[str, ...] = BOTH_WAYS, **attributes: int) -> None:
        ways = [(link, stream) for link in PHONE_LINKS for stream in streams]
        self._added = [(link, self.links.add_toxic(link, kind, stream, **attributes)) for link, stream in ways]

    def heal(self) -> None:
        for link, name in self._added:
            self.links.remove_toxic(link, name)


@dataclass
class BlackHole(Toxic):
    """Drops every byte and resets nothing, until the end of the block closes the connections."""

    call = "network.black_hole"
    text = "The link silently drops everything"
    chaos = (ChaosStep("black-hole", 1, Effect.CUTS_OFF, needs="a link that is no black hole yet"),)

    def strike(self) -> None:
        self.add("timeout", timeout=0)
        self._stretch = self.log.enter(State.CUT_OFF)

    def heal(self) -> None:
        self.log.end(self._stretch)
        super().heal()


@dataclass(kw_only=True)
class Throttled(Toxic):
    """Limits the link's bandwidth."""

    kilobytes_per_s: int

    call = "network.throttled"
    text = "The link carries {kilobytes_per_s} KB/s"

    def strike(self) -> None:
        self.add("bandwidth", rate=self.kilobytes_per_s)


@dataclass(kw_only=True)
class Delayed(Toxic):
    """Adds latency to the link."""

    each_way_ms: int

    call = "network.delayed"
    text = "The link takes {each_way_ms} ms each way"
    chaos = (ChaosStep("slow-link", 1, arguments={"each_way_ms": 100}, needs="a link that is not slow yet"),)

    def strike(self) -> None:
        self.add("latency", latency=self.each_way_ms)


@dataclass(kw_only=True)
class Slicing(Toxic):
    """Delivers the link's bytes in small pieces."""

    piece_bytes: int

    call = "network.slicing"
    text = "The link delivers {piece_bytes} bytes at a time"

    def strike(self) -> None:
        self.add("slicer", average_size=self.piece_bytes, size_variation=0, delay=50)


@dataclass(kw_only=True)
class Cutting(Toxic):
    """Closes each connection once the phone has sent so much on it. It must cut an upload."""

    after_bytes: int

    call = "network.cutting"
    text = "The link cuts a connection after {after_bytes:,} bytes"

    def strike(self) -> None:
        self.add("limit_data", ("upstream",), bytes=self.after_bytes)

    def prove(self) -> None:
        if not self.requests.all(lambda each: each.is_upload and each.sent_bytes and not each.delivered):
            raise Missed("no upload was cut")
