"""Whether and when a reply that left the recorder reached its client. Where that is in doubt, it did not."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass
class Impairment:
    """Something done to a link, from just before it was asked for until just after it was undone."""

    link: str
    kind: str
    """A toxic's type, or `cut` for anything that closes the link's connections."""
    since: float
    until: float = math.inf
    stream: str = ""
    attributes: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Transit:
    """What the recorder knows of a reply that it wrote out whole."""

    asked: float
    first_byte: float
    last_byte: float
    size: int
    asked_again: float | None = None
    """When the next request came on its connection, which a client sends only once it has the reply."""
    hung_up: float | None = None
    """When the client's side closed that connection."""

    def arrival(self, way: Mapping[str, str], impairments: Sequence[Impairment], cuts: Sequence[float]) -> float | None:
        """None if it was lost. A time to come if it is on its way.

        `way` has the stream that it takes on each link. `cuts` are other moments that ended all of its client's
        connections.
        """
        met = [each for each in impairments if each.link in way]
        slowed = self._slowed([each for each in met if each.stream == way[each.link]])
        if self.asked_again:
            return min(slowed, self.asked_again)
        ends = list(cuts)
        for each in met:
            if each.kind == "cut" or (each.kind == "timeout" and each.stream == way[each.link]):
                if each.since <= slowed and self.last_byte <= each.until:
                    return None
                ends.append(each.since)
            elif each.kind == "timeout":
                ends.append(each.until)  # its removal closes both streams
        if self.hung_up and self.hung_up < slowed:
            return None
        return None if any(self.asked < end <= slowed for end in ends) else slowed

    def _slowed(self, toxics: Sequence[Impairment]) -> float:
        """toxiproxy chains toxics in the order of their adding, and lets all through when one is removed."""
        first, last = self.first_byte, self.last_byte
        for toxic in toxics:
            if toxic.since <= last < toxic.until:
                settings, first = toxic.attributes, max(first, toxic.since)
                if toxic.kind == "latency":
                    first, last = first + settings["latency"] / 1e3, last + settings["latency"] / 1e3
                elif toxic.kind == "bandwidth" and settings["rate"] > 0:
                    last = max(last, first + self.size / settings["rate"] / 1e3)
                elif toxic.kind == "slicer":
                    last = max(last, first + self.size / max(settings["average_size"], 1) * settings["delay"] / 1e6)
                last = min(last, toxic.until)
        return last
