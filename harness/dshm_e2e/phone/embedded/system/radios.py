"""Wi-Fi, mobile data and airplane mode, and the networks that follow from them."""

import itertools
from dataclasses import dataclass
from typing import Literal

type Transport = Literal["WIFI", "CELLULAR"]

FIRST_NETWORK_ID = 100


@dataclass(frozen=True)
class NetworkAgent:
    id: int
    transport: Transport


class ConnectivityService:
    """A radio that comes back makes a new network, so nothing that was connected through it survives."""

    def __init__(self) -> None:
        self.wifi = True
        self.data = True
        self.airplane_mode = False
        self._wifi_before_airplane_mode = False
        self._ids = itertools.count(FIRST_NETWORK_ID)
        self._up: dict[Transport, NetworkAgent] = {}
        self._connect()

    @property
    def networks(self) -> list[NetworkAgent]:
        return list(self._up.values())

    @property
    def default(self) -> NetworkAgent | None:
        return self._up.get("WIFI") or self._up.get("CELLULAR")

    def set_wifi(self, on: bool) -> None:
        self.wifi = on
        self._wifi_before_airplane_mode = False
        self._connect()

    def set_data(self, on: bool) -> None:
        self.data = on
        self._connect()

    def set_airplane_mode(self, on: bool) -> None:
        """It switches Wi-Fi off and back on, but leaves the user free to switch Wi-Fi on meanwhile."""
        if on == self.airplane_mode:
            return
        self.airplane_mode = on
        if on:
            self._wifi_before_airplane_mode, self.wifi = self.wifi, False
        else:
            self.wifi |= self._wifi_before_airplane_mode
        self._connect()

    def boot(self) -> None:
        self._up.clear()
        self._connect()

    def _connect(self) -> None:
        wanted: dict[Transport, bool] = {"CELLULAR": self.data and not self.airplane_mode, "WIFI": self.wifi}
        self._up = {
            kind: self._up.get(kind) or NetworkAgent(next(self._ids), kind) for kind, on in wanted.items() if on
        }
