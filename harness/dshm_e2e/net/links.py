"""The network links that toxiproxy carries, and their faults."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import requests
from toxiproxy.api import APIConsumer
from toxiproxy.exceptions import InvalidToxic, NotFound, ProxyExists

from dshm_e2e.core.errors import Broken

TIMEOUT_S = 30.0


@dataclass(frozen=True)
class Link:
    """Both are `host:port`, as toxiproxy itself sees them."""

    listen: str
    upstream: str


class Links:
    """Wraps toxiproxy-python at its lowest layer, since the upper one sets no timeout and lets a 5xx pass."""

    def __init__(self, url: str) -> None:
        address = urlsplit(url)
        # The library keeps the server's address on a class, so each server gets a class of its own.
        self._api: Any = type("Api", (APIConsumer,), {"host": address.hostname, "port": address.port})

    def answers(self) -> bool:
        try:
            self._call("get", "/version")
        except Broken:
            return False
        return True

    def create(self, links: Mapping[str, Link]) -> None:
        self._call("post", "/populate", json=[{"name": name, **vars(link)} for name, link in links.items()])

    def add_toxic(self, link: str, kind: str, stream: str, **attributes: int) -> str:
        """Returns its name. `stream` is `upstream` (away from the phone or connector) or `downstream`."""
        toxic = {"type": kind, "stream": stream, "attributes": attributes}
        return str(self._call("post", f"/proxies/{link}/toxics", json=toxic).json()["name"])

    def remove_toxic(self, link: str, name: str) -> None:
        self._call("delete", f"/proxies/{link}/toxics/{name}")

    def set_enabled(self, link: str, enabled: bool) -> None:
        """Disabling closes the link's connections and refuses new ones."""
        self._call("post", f"/proxies/{link}", json={"enabled": enabled})

    def upstream(self, link: str) -> str:
        return str(self._call("get", f"/proxies/{link}").json()["upstream"])

    def redirect(self, link: str, upstream: str) -> None:
        """Closes the link's connections, and leads new ones elsewhere. `heal` does not undo it."""
        self._call("post", f"/proxies/{link}", json={"upstream": upstream})

    def heal(self) -> None:
        self._call("post", "/reset")

    def _call(self, method: str, path: str, **arguments: object) -> requests.Response:
        try:
            reply: requests.Response = getattr(self._api, method)(
                path, timeout=TIMEOUT_S, proxies={"http": "", "all": ""}, **arguments
            )
            reply.raise_for_status()
        except (requests.RequestException, InvalidToxic, NotFound, ProxyExists) as error:
            raise Broken(f"toxiproxy refused {method.upper()} {path}: {error}") from error
        return reply
