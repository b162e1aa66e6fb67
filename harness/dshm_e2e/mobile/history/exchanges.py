"""One request that passed the recorder, and what it meant."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs, urlsplit


@dataclass(frozen=True)
class Exchange:
    method: str
    target: str
    started: float
    ended: float | None = None
    status: int | None = None
    delivered: bool = False
    """Whether the whole reply was passed on towards the client."""
    request: dict[str, Any] = field(default_factory=dict, repr=False)
    reply: dict[str, Any] = field(default_factory=dict, repr=False)
    number: int = field(default=0, repr=False)
    relayed: bool = field(default=False, repr=False)
    token: str = field(default="", repr=False)
    sent_type: str = field(default="", repr=False)
    sent_bytes: int = field(default=0, repr=False)
    sent_sha256: str = field(default="", repr=False)

    @property
    def path(self) -> str:
        return urlsplit(self.target).path

    @property
    def is_message(self) -> bool:
        return self.method == "POST" and self.path.endswith("/messages")

    @property
    def is_upload(self) -> bool:
        return self.method == "POST" and self.path.endswith("/uploads")

    @property
    def is_poll(self) -> bool:
        return self.path.endswith("/prompt-outcomes")

    @property
    def is_held_poll(self) -> bool:
        """A poll that asked to wait and has not ended."""
        query = parse_qs(urlsplit(self.target).query)
        return self.is_poll and self.ended is None and "since" in query and query.get("waitSeconds", ["0"]) != ["0"]

    @property
    def was_cut(self) -> bool:
        return self.ended is not None and not self.delivered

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

    def says_gone(self, request_id: str) -> bool:
        """Whether the reply says that this prompt's chat is gone, or closed to the device."""
        if self.status in (403, 404):
            return self.is_poll and "/sessions/" in self.path and request_id in self.target and "error" in self.reply
        return any(each["requestId"] == request_id and each.get("gone") for each in self.reply.get("outcomes", []))

    def carries(self, marker: str) -> bool:
        return self.is_message and marker in self.request.get("text", "")
