"""What a WebDriver server says of itself."""

import functools
from typing import Any

import requests

from dshm_e2e.control import http_session
from dshm_e2e.errors import Broken
from dshm_e2e.waiting import until

TIMEOUT_S = 15
HUB_IS_BUSY = "Unable to read distributor status."
"""What a hub says in place of its nodes, when listing them takes it two seconds."""
EMBEDDED = "dshm:embedded"
"""In the status and the capabilities of a phone that `dshm-e2e phone` serves."""


def read(url: str) -> dict[str, Any]:
    return until(
        f"the Grid at {url} to list its nodes",
        lambda: _ask(url),
        lambda status: status.get("message") != HUB_IS_BUSY,
        error=Broken,
    )


def _ask(url: str) -> dict[str, Any]:
    try:
        with http_session() as http:
            return dict(http.get(f"{url.rstrip('/')}/status", timeout=TIMEOUT_S).json()["value"])
    except (requests.RequestException, LookupError, TypeError, ValueError) as error:
        cure = "Start it, or correct its address"
        raise Broken(f"No Appium server or Selenium Grid answers at {url} ({type(error).__name__}). {cure}.") from None


def live_nodes(url: str) -> dict[str, list[str]] | None:
    """The ids of their sessions, by their addresses. None if the server is no hub."""
    if (nodes := read(url).get("nodes")) is None:
        return None
    return {
        node["uri"]: [slot["session"]["sessionId"] for slot in node["slots"] if slot.get("session")]
        for node in nodes
        if node["availability"] == "UP"
    }


@functools.cache
def lends_phones(url: str) -> bool:
    """Whether a session there is the only claim to a phone, and the only way to it."""
    return not read(url).keys().isdisjoint({"nodes", EMBEDDED})
