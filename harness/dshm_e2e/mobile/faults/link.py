"""Faults of the phone's links, to the relay and to the computer. Its own radios stay on and notice nothing."""

import time
from contextlib import ExitStack

from dshm_e2e.core import Broken, EventLog, Fault, Given, Missed, until
from dshm_e2e.mobile.chaos_steps import ChaosStep, Effect
from dshm_e2e.mobile.events import State
from dshm_e2e.mobile.exchanges import Exchange, Requests
from dshm_e2e.net.connections import Connections
from dshm_e2e.net.links import NOWHERE, Links

PHONE_LINKS = ("relay", "direct")
BOTH_WAYS = ("upstream", "downstream")
# A fault that has met nothing when its block ends lasts up to so much longer, for what the block has set off.
LINGERING_S = 5.0
# What headers, TLS and the relay's frames may add to a request's body.
OVERHEAD_BYTES, OVERHEAD_SHARE = 8192, 0.05


class LinkFault(Fault):
    """What it has changed is undone even if `strike` fails halfway. A subclass gives `impair`."""

    log: Given[EventLog]
    links: Given[Links]
    requests: Given[Requests]
    connections: Given[Connections]

    lasts = "block"
    wanted = "a connection of the phone's to meet it"

    def impair(self) -> None:
        raise NotImplementedError

    def is_in_place(self, link: str) -> bool:
        return self._toxics[link] <= {toxic["name"] for toxic in self.links.state(link)["toxics"]}

    def has_met(self) -> bool:
        """Whether a connection was open at the strike, or has been tried since."""
        still_open, ended = self.connections.on(PHONE_LINKS)
        return bool(still_open or ended - self._ended)

    def strike(self) -> None:
        self._open, self._ended = self.connections.on(PHONE_LINKS)
        self._toxics: dict[str, set[str]] = {link: set() for link in PHONE_LINKS}
        with ExitStack() as self._undo:
            self.impair()
            self._undo = self._undo.pop_all()
        self._since = time.time()

    def prove(self) -> None:
        if lost := [link for link in PHONE_LINKS if not self.is_in_place(link)]:
            raise Missed(f"toxiproxy no longer has it on the {lost[0]} link")
        until(self.wanted, self.has_met, within_s=LINGERING_S, error=Missed)

    def heal(self) -> None:
        self._undo.close()

    def add(self, kind: str, streams: tuple[str, ...] = BOTH_WAYS, **attributes: int) -> None:
        for link in PHONE_LINKS:
            for stream in streams:
                name = self.links.add_toxic(link, kind, stream, **attributes)
                self._undo.callback(self.links.remove_toxic, link, name)
                self._toxics[link].add(name)

    def moved(self) -> list[Exchange]:
        """Those of which bytes have crossed a struck link since the strike."""
        return self.requests.all(lambda each: each.moved >= self._since and each.way.keys() & PHONE_LINKS)

    def cut_off(self) -> None:
        self._undo.callback(self.log.end, self.log.enter(State.CUT_OFF))


class Unreachable(LinkFault):
    """Closes the phone's connections, and refuses new ones."""

    call = "network.unreachable"
    text = "The computer and the relay become unreachable"
    chaos = (ChaosStep("unreachable", 2, Effect.CUTS_OFF, needs="a link that is up"),)

    def impair(self) -> None:
        if any(map(self.is_in_place, PHONE_LINKS)):
            raise Broken("The computer is unreachable already. End that block before this one begins.")
        for link in PHONE_LINKS:
            if self._open:
                self.links.set_enabled(link, False)
                self._undo.callback(self.links.set_enabled, link, True)
            else:
                # Only an attempt can prove this one, and a closed port keeps no record of those.
                self.links.redirect(link, NOWHERE)
                self._undo.callback(self.links.redirect, link, None)
        self.cut_off()

    def is_in_place(self, link: str) -> bool:
        state = self.links.state(link)
        return not state["enabled"] or state["upstream"] == NOWHERE


class BlackHole(LinkFault):
    """Drops every byte and resets nothing, until the end of the block closes the connections."""

    call = "network.black_hole"
    text = "The link silently drops everything"
    chaos = (ChaosStep("black-hole", 1, Effect.CUTS_OFF, needs="a link that is no black hole yet"),)

    def impair(self) -> None:
        self.add("timeout", timeout=0)
        self.cut_off()


class Slowing(LinkFault):
    """An idle connection does not feel one of these."""

    wanted = "bytes of the phone's to pass it"

    def has_met(self) -> bool:
        still_open, ended = self.connections.on(PHONE_LINKS)
        return bool((still_open | ended) - self._open - self._ended or (self._open and self.moved()))


class Throttled(Slowing, kw_only=True):
    """Limits the link's bandwidth."""

    kilobytes_per_s: int

    call = "network.throttled"
    text = "The link carries {kilobytes_per_s} KB/s"
    chaos = (ChaosStep("narrow-link", 1, arguments={"kilobytes_per_s": 50}),)

    def impair(self) -> None:
        self.add("bandwidth", rate=self.kilobytes_per_s)


class Delayed(Slowing, kw_only=True):
    """Adds latency to the link."""

    each_way_ms: int

    call = "network.delayed"
    text = "The link takes {each_way_ms} ms each way"
    chaos = (ChaosStep("slow-link", 1, arguments={"each_way_ms": 100}, needs="a link that is not slow yet"),)

    def impair(self) -> None:
        self.add("latency", latency=self.each_way_ms)


class Slicing(Slowing, kw_only=True):
    """Delivers the link's bytes in small pieces."""

    piece_bytes: int

    call = "network.slicing"
    text = "The link delivers {piece_bytes} bytes at a time"
    chaos = (ChaosStep("sliced-link", 1, arguments={"piece_bytes": 100}),)

    def impair(self) -> None:
        self.add("slicer", average_size=self.piece_bytes, size_variation=0, delay=50)


class Cutting(LinkFault, kw_only=True):
    """Closes each connection once the phone has sent so much on it. It must cut an upload."""

    after_bytes: int

    call = "network.cutting"
    text = "The link cuts a connection after {after_bytes:,} bytes"
    wanted = "it to cut an upload"
    chaos = (ChaosStep("cutting-link", 1, Effect.SURPRISES, {"after_bytes": 20_000}),)

    def impair(self) -> None:
        self.add("limit_data", ("upstream",), bytes=self.after_bytes)

    def has_met(self) -> bool:
        met = self.moved()
        most = sum((each.announced_bytes or each.sent_bytes) * (1 + OVERHEAD_SHARE) + OVERHEAD_BYTES for each in met)
        return most >= self.after_bytes and any(map(self._has_cut, met))

    def _has_cut(self, upload: Exchange) -> bool:
        if not (upload.is_upload and upload.sent_bytes and upload.ended and upload.was_cut and not upload.status):
            return False
        others = (
            each for each in self.links.impairments if each.kind in ("cut", "timeout") and each.link in upload.way
        )
        cuts = [*self.requests.cuts(upload.relayed), *(each.since for each in others)]
        return not any(upload.time < cut <= upload.ended for cut in cuts)
