"""The connections that toxiproxy has carried, by its own log. Its counters move only when a connection ends."""

import json
from collections.abc import Callable, Collection

type Connection = tuple[str, int]
"""Its link, and the place in the log where it was accepted."""


class Connections:
    """Those accepted since this was made. toxiproxy must run with `LOG_LEVEL=trace`."""

    def __init__(self, log: Callable[[], str]) -> None:
        self._log = log
        self._start = log().count("\n")

    def on(self, links: Collection[str]) -> tuple[set[Connection], set[Connection]]:
        """Those that are open, and those that have ended."""
        accepted: set[Connection] = set()
        by_client: dict[tuple[str, str], Connection] = {}
        for place, line in enumerate(self._log().split("\n")[self._start : -1]):
            entry = json.loads(line) if line.startswith("{") else {}
            if (link := entry.get("name", "")) not in links:
                continue
            if entry["message"] == "Accepted client":
                by_client[link, entry["client"]] = link, place
                accepted.add((link, place))
            elif entry["message"].startswith(("Remove link", "Unable to open connection")):
                client = entry.get("client") or entry["link"].removesuffix("upstream").removesuffix("downstream")
                by_client.pop((link, client), None)
        return set(by_client.values()), accepted - set(by_client.values())
