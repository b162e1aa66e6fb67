"""What a WebDriver server says of itself."""

import functools
from http import HTTPStatus
from typing import Any

import requests

from dshm_e2e.core import Broken, until
from dshm_e2e.core.control import http_session
from dshm_e2e.phone.grid import password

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


def wants_password(url: str) -> bool:
    return _get(url, {}).headers.get("WWW-Authenticate") == password.CHALLENGE


def _ask(url: str) -> dict[str, Any]:
    reply = _get(url, {})
    if reply.headers.get("WWW-Authenticate") == password.CHALLENGE:
        reply = _get(url, {"Authorization": password.authorization()})
        if reply.status_code == HTTPStatus.UNAUTHORIZED:
            cure = f"Set {password.VARIABLE} to what `dshm-e2e hub --show-password` prints on the hub's machine"
            raise Broken(f"The Grid at {url} has another password than this machine. {cure}.")
    try:
        return dict(reply.json()["value"])
    except (LookupError, TypeError, ValueError) as error:
        raise _no_server(url, error) from None


def _get(url: str, headers: dict[str, str]) -> requests.Response:
    try:
        with http_session() as http:
            return http.get(f"{url.rstrip('/')}/status", headers=headers, timeout=TIMEOUT_S)
    except requests.RequestException as error:
        raise _no_server(url, error) from None


def _no_server(url: str, error: Exception) -> Broken:
    cure = "Start it, or correct its address"
    return Broken(f"No Appium server or Selenium Grid answers at {url} ({type(error).__name__}). {cure}.")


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
