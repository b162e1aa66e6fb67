"""The requests that passed the recorder, and what each meant."""

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import field, replace
from typing import Any
from urllib.parse import parse_qs, urlsplit

from dshm_e2e.core import Event, EventLog, Injection, Line, Mark
from dshm_e2e.mobile.events import State
from dshm_e2e.net.links import Links
from dshm_e2e.net.recorder.client import Recorder
from dshm_e2e.net.transit import Transit

FINAL_OUTCOMES = ("completed", "failed", "rejected")
TARGET_CHARACTERS = 140
ENDING_CONNECTIONS = {State.KILLED, State.DOWN, State.RADIOS_CHANGING, State.LOSING_CONNECTIONS}

# Eight digits of a UUID or a token are enough to tell them apart.
_LONG_ID = re.compile(r"(\b[0-9a-f]{8}(?=-[0-9a-f]{4}-)|(?<=since=)[\w-]{8})[\w-]+")


class Exchange(Event):
    """One request that reached the computer, and its reply."""

    method: str
    target: str
    ended: float | None = None
    status: int | None = None
    delivered: bool = False
    """Whether the whole reply has reached the phone."""
    request: dict[str, Any] = field(default_factory=dict, repr=False)
    reply: dict[str, Any] = field(default_factory=dict, repr=False)
    number: int = field(default=0, repr=False)
    server_name: str = field(default="", repr=False)
    token: str = field(default="", repr=False)
    sent_type: str = field(default="", repr=False)
    sent_bytes: int = field(default=0, repr=False)
    sent_sha256: str = field(default="", repr=False)
    announced_bytes: int | None = field(default=None, repr=False)
    moved: float = field(default=0, repr=False)
    """When the last of its bytes so far passed the recorder, either way."""
    transit_s: float = field(default=0, repr=False)
    """How long after `ended` a slow link delivered the reply, or will if nothing cuts it."""
    reused: bool = field(default=False, repr=False)
    """Its connection had carried a request before."""
    trap: str = field(default="", repr=False)
    """What a trap did to it."""

    @property
    def started(self) -> float:
        """When the request began."""
        return self.time

    @property
    def relayed(self) -> bool:
        """Whether it came through the relay."""
        return self.server_name.endswith(".dsh.invalid")

    @property
    def way(self) -> dict[str, str]:
        """The stream that its reply takes on each link."""
        return {"connector": "upstream", "relay": "downstream"} if self.relayed else {"direct": "downstream"}

    @property
    def arrived(self) -> float | None:
        """When the phone had the whole reply."""
        return self.ended + self.transit_s if self.ended is not None and self.delivered else None

    @property
    def path(self) -> str:
        """Its target without the query."""
        return urlsplit(self.target).path

    @property
    def route(self) -> str:
        """Its method and path, with `*` for each id."""
        return f"{self.method} {re.sub(r'(?<=./)[^/]*[^a-z/-][^/]*', '*', self.path)}"

    @property
    def is_message(self) -> bool:
        """Whether it sends a prompt."""
        return self.method == "POST" and self.path.endswith("/messages")

    @property
    def is_command(self) -> bool:
        """Whether it is a POST with a request id."""
        return self.method == "POST" and "requestId" in self.request

    @property
    def is_upload(self) -> bool:
        """Whether it uploads a file."""
        return self.method == "POST" and self.path.endswith("/uploads")

    @property
    def is_poll(self) -> bool:
        """Whether it asks for outcomes."""
        return self.path.endswith("/prompt-outcomes")

    @property
    def is_held_poll(self) -> bool:
        """A poll that asked to wait and has not ended."""
        query = parse_qs(urlsplit(self.target).query)
        return self.is_poll and self.ended is None and "since" in query and query.get("waitSeconds", ["0"]) != ["0"]

    @property
    def was_cut(self) -> bool:
        """Whether it ended without its reply reaching the phone."""
        return self.ended is not None and not self.delivered and not self.transit_s

    @property
    def request_id(self) -> str:
        """Of the command that it sent or whose receipt it read; empty if neither."""
        return str(self.request.get("requestId") or self.reply.get("requestId", "")).lower()

    @property
    def receipt(self) -> str | None:
        """The status of the receipt in the reply."""
        return self.reply.get("status") if "requestId" in self.reply else None

    @property
    def outcomes(self) -> dict[str, str]:
        """The status of each prompt in the reply, by request id."""
        return {outcome["requestId"]: outcome["status"] for outcome in self.reply.get("outcomes", [])}

    @property
    def refuses(self) -> bool:
        """Whether the reply says for certain that the command will never run."""
        code = self.reply.get("error", {}).get("code")
        unadmitted = self.is_message and code and (self.status or 0) // 100 == 4
        unrecorded = self.is_message and self.reply.get("error", {}).get("reason") == "storage_full"
        return bool(self.receipt == "rejected" or code == "recovery_hold" or unadmitted or unrecorded)

    def streams(self, chat_id: str) -> bool:
        """Whether it is the accepted stream of this chat's events."""
        return self.path.endswith(f"/{chat_id}/events") and self.status == 200

    def says_gone(self, request_id: str) -> bool:
        """Whether the reply says that this prompt's chat is gone, or closed to the device."""
        if self.status in (403, 404):
            return self.is_poll and "/sessions/" in self.path and request_id in self.target and "error" in self.reply
        return any(each["requestId"] == request_id and each.get("gone") for each in self.reply.get("outcomes", []))

    def carries(self, marker: str) -> bool:
        """Whether it sends the prompt with this marker."""
        return self.is_message and marker in self.request.get("text", "")

    def lines(self) -> Iterator[Line]:
        target = _LONG_ID.sub(r"\1", self.target)[:TARGET_CHARACTERS]
        yield Line(self.time, "request", f"#{self.number} {self.method} {target}")
        if self.ended is not None:
            words = [
                str(self.status or "no reply"),
                self.receipt and f"receipt {self.receipt}",
                *(f"{request_id[:8]} is {status}" for request_id, status in self.outcomes.items()),
                self.reply.get("error", {}).get("code"),
                self.is_upload and f"{self.sent_bytes:,} bytes of {self.sent_type}",
                self.was_cut and "connection closed",
                self.transit_s >= 0.1 and f"{self.transit_s:.1f} s on the link",
            ]
            yield Line(self.ended, "reply", f"#{self.number} {', '.join(word for word in words if word)}")

    def marks(self, now: float) -> Iterator[Mark]:
        words = [word for word in self.path.split("/") if word.replace("-", "").isalpha()]
        name = "poll" if self.is_poll else words[-1] if words else self.method
        news = self.receipt or ", ".join(sorted(set(self.outcomes.values())))
        mark = Mark("Requests", f"{name}: {news}" if news else name, "plain", self.time, self.ended or now)
        if self.was_cut:
            # Hanging up is how an event stream ordinarily ends.
            ordinary = name == "events"
            yield mark._replace(label=f"{name}: cut", tone="plain" if ordinary else "bad", routine=ordinary)
        elif (self.status or 0) >= 400:
            yield mark._replace(label=f"{name}: {self.status}", tone="notable")
        elif self.receipt or self.is_upload or {"completed", "failed", "waiting"} & set(self.outcomes.values()):
            yield mark._replace(label=f"{name}: {news or self.status or 'under way'}", tone="good")
        else:
            yield mark._replace(routine=not self.is_poll)


class Requests:
    """Those of one scenario."""

    def __init__(self, recorder: Recorder, links: Links, log: EventLog) -> None:
        self._recorder, self._links, self._log = recorder, links, log

    def all(self, holds: Callable[[Exchange], object] = bool) -> list[Exchange]:
        recorded, now = self._recorder.exchanges(), time.time()
        cuts = {relayed: self.cuts(relayed) for relayed in (False, True)}
        found = []
        for fields in recorded:
            transit, exchange = fields.pop("transit"), Exchange(**fields)
            way = exchange.way, self._links.impairments, cuts[exchange.relayed]
            if transit and (arrival := Transit(**transit).arrival(*way)):
                exchange = replace(exchange, delivered=arrival <= now, transit_s=max(arrival - transit["last_byte"], 0))
            found.append(exchange)
        return list(filter(holds, found))

    def cuts(self, relayed: bool) -> list[float]:
        """When the phone's connections on this route began to be ended, other than by a fault of the links."""
        history = self._log.history()
        faults = history.of(Injection)
        ends = history.stretches(ENDING_CONNECTIONS, 0, history.taken, "relay" if relayed else None)
        # A part is noted as down only once it is, and its fault began before that.
        return [
            max((each.time for each in faults if end.state == State.DOWN and each.time <= end.time), default=end.time)
            for end in ends
        ]

    def body(self, exchange: Exchange) -> bytes:
        return self._recorder.body(exchange.number)

    def paired_devices(self) -> list[str]:
        return [pairing.reply["deviceId"] for pairing in self.all(lambda each: "deviceToken" in each.reply)]
