"""The network links that toxiproxy carries, and their faults."""

import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import requests
from toxiproxy.api import APIConsumer
from toxiproxy.exceptions import InvalidToxic, NotFound, ProxyExists

from dshm_e2e.core import Broken
from dshm_e2e.net.transit import Impairment

TIMEOUT_S = 30.0
NOWHERE = "nowhere"
"""An upstream that is no address, so that toxiproxy closes each connection as soon as it has noted it."""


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
        self.impairments: list[Impairment] = []
        self._lasting: dict[tuple[str, str], Impairment] = {}
        self._upstreams: dict[str, str] = {}

    def answers(self) -> bool:
        try:
            self._call("get", "/version")
        except Broken:
            return False
        return True

    def create(self, links: Mapping[str, Link]) -> None:
        self._call("post", "/populate", json=[{"name": name, **vars(link)} for name, link in links.items()])

    def add_toxic(self, link: str, kind: str, stream: str, **attributes: int) -> str:
        """Returns its name. `stream` is `upstream` (away from the client) or `downstream`."""
        name, since = f"{kind}-{uuid.uuid4().hex[:8]}", time.time()
        toxic = {"name": name, "type": kind, "stream": stream, "attributes": attributes}
        self._call("post", f"/proxies/{link}/toxics", json=toxic)
        self._note(name, Impairment(link, kind, since, stream=stream, attributes=attributes))
        return name

    def remove_toxic(self, link: str, name: str) -> None:
        self._call("delete", f"/proxies/{link}/toxics/{name}")
        self._end(link, name)

    def set_enabled(self, link: str, enabled: bool) -> None:
        """Disabling closes the link's connections and refuses new ones."""
        since = time.time()
        self._call("post", f"/proxies/{link}", json={"enabled": enabled})
        self._end(link, "disabled")
        if not enabled:
            self._note("disabled", Impairment(link, "cut", since))

    def state(self, link: str) -> dict[str, Any]:
        """Its `upstream`, its `toxics`, and whether it is `enabled`."""
        return dict(self._call("get", f"/proxies/{link}").json())

    def redirect(self, link: str, upstream: str | None) -> None:
        """Closes the link's connections, and leads new ones elsewhere, or with None where they belong."""
        since, before = time.time(), self.state(link)["upstream"]
        own = self._upstreams.setdefault(link, before)
        if (upstream or own) != before:
            self._call("post", f"/proxies/{link}", json={"upstream": upstream or own})
            self.impairments.append(Impairment(link, "cut", since, since))

    def heal(self) -> None:
        self._call("post", "/reset")
        for link in list(self._upstreams):
            self.redirect(link, None)
        self._upstreams.clear()
        for link, name in list(self._lasting):
            self._end(link, name)

    def _note(self, name: str, impairment: Impairment) -> None:
        self.impairments.append(impairment)
        self._lasting[impairment.link, name] = impairment

    def _end(self, link: str, name: str) -> None:
        if impairment := self._lasting.pop((link, name), None):
            impairment.until = time.time()

    def _call(self, method: str, path: str, **arguments: object) -> requests.Response:
        try:
            reply: requests.Response = getattr(self._api, method)(
                path, timeout=TIMEOUT_S, proxies={"http": "", "all": ""}, **arguments
            )
            reply.raise_for_status()
        except (requests.RequestException, InvalidToxic, NotFound, ProxyExists) as error:
            raise Broken(f"toxiproxy refused {method.upper()} {path}: {error}") from error
        return reply
