"""What the app has posted, and what Android shows of it now."""

import time
from collections.abc import Iterator

from dshm_e2e.core import Event, Given, History, Line, Observer
from dshm_e2e.mobile.app.notices import Ongoing, Question, Stopped
from dshm_e2e.mobile.app.shade import AlertsSeen, Shade
from dshm_e2e.phone.device import Device


class ServiceSeen(Event):
    """How things stood when the history was taken."""

    has_card: bool
    services: tuple[str, ...]
    asking: tuple[str, ...] = ()
    """The chats for which the shade says that a response is needed."""

    def lines(self) -> Iterator[Line]:
        if left := ["the ongoing card"] * self.has_card + list(self.services):
            yield Line(self.time, "shade", f"still there: {', '.join(left)}")


class ShadeObserver(Observer):
    device: Given[Device]
    shade: Given[Shade]

    order = 10

    def events(self, seen: History) -> Iterator[Event]:
        if self.device.is_reachable:
            services = tuple(service.name for service in self.device.app.services())
            began = time.time()
            shown = self.shade.by_chat()
            asking = tuple(chat_id for notice, chat_id in shown if isinstance(notice, Question) and chat_id)
            yield ServiceSeen(time.time(), any(notice == Ongoing() for notice, _ in shown), services, asking)
            alerted = tuple(chat_id for notice, chat_id in shown if chat_id and not isinstance(notice, Stopped))
            yield AlertsSeen(began, alerted)
        yield from self.shade.posts()
