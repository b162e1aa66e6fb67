"""How much a device may ask for. Reading never uses up what commands or the watch for outcomes need."""

from typing import Literal

from dshm_plugin.limits import Rate, Slots
from dshm_plugin.stranded import LongRequests

STREAMS_EACH = 3
UPLOADS_EACH = 2

type Kind = Literal["read", "watch", "command", "receipt", "upload", "withdrawal", "unpairing"]


class Allowances:
    def __init__(self) -> None:
        self.pairings = Rate("attempts to pair", 30)
        self.pairings_by_address = Rate("attempts to pair", 10)
        self.downloads = Rate("file downloads", 30)
        self.streams = Slots("open chats", total=32, each=STREAMS_EACH)
        self.open_streams = LongRequests(STREAMS_EACH)
        self.open_uploads = LongRequests(UPLOADS_EACH)
        self._rates: dict[Kind, Rate] = {
            "read": Rate("requests", 120),
            "watch": Rate("polls", 120),
            "command": Rate("commands", 30),
            "receipt": Rate("reads of receipts", 120),
            "upload": Rate("uploads", 12),
            "withdrawal": Rate("deletions of uploads", 60),
            "unpairing": Rate("attempts to unpair", 10),
        }

    def spend(self, kind: Kind, device_id: str) -> None:
        """Only its own rate refuses a request, but commands and uploads also leave less for reads."""
        if kind not in ("read", "watch", "receipt"):
            self._rates["read"].count(device_id)
        self._rates[kind].hit(device_id)
