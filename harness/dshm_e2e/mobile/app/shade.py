"""The app's notifications: what shows now, and what has been posted."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

from dshm_e2e.core import DEADLINE_S, Event, EventLog, Failed, Line, Mark, until
from dshm_e2e.core.arguments import checked
from dshm_e2e.mobile.app.notices import Notice, Ongoing, Stopped, recognise
from dshm_e2e.mobile.profile.schema import NoticeLooks
from dshm_e2e.phone.device import Device, Notification


class Posted(Event):
    """One call that showed or replaced a notification."""

    notice: Annotated[Notice, PlainSerializer(Notice.as_pair), PlainValidator(Notice.of_pair)]
    chat_id: str | None

    def lines(self) -> Iterator[Line]:
        yield Line(self.time, "shade", f"posted {self.notice!r}")

    def marks(self, now: float) -> Iterator[Mark]:
        yield Mark("Shade", ": ".join(filter(None, [self.notice.label, self.notice.text])), self.notice.tone, self.time)


class AlertsSeen(Event):
    chat_ids: tuple[str, ...]
    """Of the chats that have an alert in the shade."""


@checked
class Shade:
    """The app's notifications, as `phone.shade`."""

    def __init__(self, device: Device, log: EventLog, looks: NoticeLooks) -> None:
        """Without these keys no promise about alerts could be judged."""
        self._looks = looks.require("chat_tag", "ongoing", "answer", "error", "question")
        self._device = device
        self._log = log
        self.language = "en"

    def read_in(self, language: str) -> None:
        """Reads notifications in this language from now on."""
        texts = [*(f"{kind}.title" for kind in self._looks.values if kind != "chat_tag"), "ongoing.text"]
        texts += ["ongoing.unreachable_text"] * self._looks.has("ongoing.unreachable_text")
        self._looks.require(*(f"{text}.{language}" for text in texts))
        self.language = language

    def expect(self, *notices: Notice, within_s: float = DEADLINE_S) -> None:
        """Waits until the shade holds these and nothing else."""
        self._require_looks(*notices)
        wanted = f"exactly {list(notices)} in the shade" if notices else "an empty shade"
        with self._log.step(f"Expect {wanted}"):
            until(wanted, self.notices, lambda shown: Counter(shown) == Counter(notices), within_s=within_s)

    def expect_card(self, *, reachable: bool, within_s: float = DEADLINE_S) -> None:
        """Waits until the ongoing card says that the computer cannot be reached, or no longer says so."""
        card = self._looks.ongoing
        text = (card.text if reachable else card.unreachable_text).of(self.language)

        def texts() -> list[str | None]:
            return [shown.text for shown in self._device.shade.notifications() if shown.id == card.id]

        with self._log.step(f"Expect the card to say “{text}”"):
            until(f"the card to say “{text}”", texts, lambda seen: seen == [text], within_s=within_s)

    def expect_posts(self, *alerts: Notice) -> None:
        """These alerts and no others have been posted so far, in this order. `Ongoing` and `Stopped` are no alerts."""
        with self._log.step(f"Expect the alerts so far to be {list(alerts)}"):
            posted = [post.notice for post in self.posts() if not isinstance(post.notice, Ongoing | Stopped)]
            if posted != list(alerts):
                raise Failed(f"Wanted the alerts {list(alerts)} to have been posted, but they were {posted}")

    def dismiss(self, notice: Notice) -> None:
        """Swipes this notification away."""
        with self._log.step(f"Swipe {notice!r} away"):
            self._device.shade.dismiss(self.card(notice))

    def notices(self) -> list[Notice]:
        """Lists what the shade holds now."""
        return [self._recognise(shown) for shown in self._device.shade.notifications()]

    def alerts(self) -> dict[str, Notification]:
        """Gives the alert that shows now for each chat, by the chat's id."""
        shown = (each for each in self._device.shade.notifications() if not isinstance(self._recognise(each), Stopped))
        return {chat_id: each for each in shown if (chat_id := self._chat_id(each.tag))}

    def by_chat(self) -> list[tuple[Notice, str | None]]:
        """Lists what the shade holds now, each with the id of its chat."""
        return [(self._recognise(each), self._chat_id(each.tag)) for each in self._device.shade.notifications()]

    def card(self, notice: Notice) -> Notification:
        """Waits for this notification, whatever else the shade holds."""
        self._require_looks(notice)
        shown: list[Notification] = []

        def notices() -> list[Notice]:
            shown[:] = self._device.shade.notifications()
            return [self._recognise(each) for each in shown]

        return shown[until(f"{notice!r} in the shade", notices, lambda now: notice in now).index(notice)]

    def posts(self) -> list[Posted]:
        """Lists every post of the app so far, repeats included."""
        return [
            Posted(
                post.time,
                recognise(self._looks, self.language, post.id, None, post.title or "", post.text or ""),
                self._chat_id(post.tag),
            )
            for post in self._device.shade.posts()
        ]

    def _chat_id(self, tag: str | None) -> str | None:
        return tagged[1] if (tagged := self._looks.chat_tag.search(tag or "")) else None

    def _require_looks(self, *notices: Notice) -> None:
        reasons = (notice.text.partition(":")[0] for notice in notices if isinstance(notice, Stopped))
        self._looks.require(*(f"stopped.reasons.{why.replace(' ', '_')}" for why in reasons))

    def _recognise(self, shown: Notification) -> Notice:
        return recognise(self._looks, self.language, shown.id, shown.channel, shown.title or "", shown.text or "")
