"""The requests that passed the recorder, and the secrets that they carried."""

from collections.abc import Iterator

from dshm_e2e.core import Event, Given, History, Observer, Secret
from dshm_e2e.mobile.exchanges import Requests


class RequestObserver(Observer):
    requests: Given[Requests]

    order = 20

    def events(self, seen: History) -> Iterator[Event]:
        tokens = set()
        for each in self.requests.all():
            tokens |= {each.token, each.reply.get("deviceToken"), each.reply.get("relayAccess", {}).get("accessToken")}
            yield each
        yield from (Secret(seen.began, token) for token in tokens if token)
