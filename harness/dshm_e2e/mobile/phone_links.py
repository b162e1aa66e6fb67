"""Faults of the phone's links: to the relay and to the computer. Its own radios stay on and notice nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

from dshm_e2e.core.errors import Broken
from dshm_e2e.mobile.rig import Rig
from dshm_e2e.net.links import LinkName

PHONE_LINKS: tuple[LinkName, ...] = ("relay", "direct")
BOTH_WAYS = ("upstream", "downstream")


class PhoneLinks:
    """The half of `Network` that toxiproxy serves."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._links = rig.stack.links

    @contextmanager
    def unreachable(self) -> Iterator[None]:
        """Connections are closed, and new ones refused."""
        with self._rig.notes.fault("The computer and the relay become unreachable"):
            for link in PHONE_LINKS:
                self._links.set_enabled(link, False)
        yield
        with self._rig.notes.cure("They are reachable again"):
            for link in PHONE_LINKS:
                self._links.set_enabled(link, True)

    @contextmanager
    def black_hole(self) -> Iterator[None]:
        """Every byte is dropped and nothing is reset, until the end of the block closes the connections."""
        with self._toxic("The link silently drops everything", "timeout", BOTH_WAYS, timeout=0):
            yield

    @contextmanager
    def throttled(self, *, kilobytes_per_s: int) -> Iterator[None]:
        with self._toxic(f"The link carries {kilobytes_per_s} KB/s", "bandwidth", BOTH_WAYS, rate=kilobytes_per_s):
            yield

    @contextmanager
    def delayed(self, *, each_way_ms: int) -> Iterator[None]:
        with self._toxic(f"The link takes {each_way_ms} ms each way", "latency", BOTH_WAYS, latency=each_way_ms):
            yield

    @contextmanager
    def slicing(self, *, piece_bytes: int) -> Iterator[None]:
        fault = f"The link delivers {piece_bytes} bytes at a time"
        with self._toxic(fault, "slicer", BOTH_WAYS, average_size=piece_bytes, size_variation=0, delay=50):
            yield

    @contextmanager
    def cutting(self, *, after_bytes: int) -> Iterator[None]:
        """Closes each connection once the phone has sent so much on it. Proves that it cut an upload."""
        fault = f"The link cuts a connection after {after_bytes:,} bytes"
        with self._toxic(fault, "limit_data", ("upstream",), bytes=after_bytes):
            yield
        if not any(e.is_upload and e.sent_bytes and not e.delivered for e in self._rig.exchanges()):
            raise Broken("The fault missed: no upload was cut")

    @contextmanager
    def _toxic(self, fault: str, kind: str, streams: tuple[str, ...], **attributes: int) -> Iterator[None]:
        with self._rig.notes.fault(fault):
            toxics = [
                (link, self._links.add_toxic(link, kind, stream, **attributes))
                for link in PHONE_LINKS
                for stream in streams
            ]
        yield
        with self._rig.notes.cure(f"Healed: {fault}"):
            for link, name in toxics:
                self._links.remove_toxic(link, name)
