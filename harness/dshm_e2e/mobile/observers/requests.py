"""The requests that passed the recorder, and the secrets that they carried."""

from collections.abc import Iterator
from dataclasses import dataclass

from dshm_e2e.core.events import Event, Secret
from dshm_e2e.core.given import Given
from dshm_e2e.core.history import History
from dshm_e2e.core.observers import Observer
from dshm_e2e.mobile.exchanges import Requests


@dataclass
class RequestObserver(Observer):
    requests: Given[Requests]

    order = 20

    def events(self, seen: History) -> Iterator[Event]:
        tokens = set()
        for each in self.requests.all():
            tokens |= {each.token, each.reply.get("deviceToken"), each.reply.get("relayAccess", {}).get("accessToken")}
            yield each
        yield from (Secret(seen.began, token) for token in tokens if token)
