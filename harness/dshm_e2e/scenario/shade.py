"""The app's notifications: what shows now, and what has been posted."""

from collections import Counter

from dshm_e2e.device import Device
from dshm_e2e.history.events import Post
from dshm_e2e.history.notes import Notes
from dshm_e2e.notices import Notice, recognise
from dshm_e2e.waiting import DEADLINE_S, until

CHAT_TAG = ":phone-chat:"


class Shade:
    def __init__(self, device: Device, notes: Notes) -> None:
        self._device = device
        self._notes = notes
        self.language = "en"

    def expect(self, *notices: Notice, within_s: float = DEADLINE_S) -> None:
        """Waits until the shade holds these and nothing else."""
        wanted = f"exactly {list(notices)} in the shade" if notices else "an empty shade"
        with self._notes.step(f"Expect {wanted}"):
            until(wanted, self.notices, lambda shown: Counter(shown) == Counter(notices), within_s=within_s)

    def notices(self) -> list[Notice]:
        return [
            recognise(self.language, shown.id, shown.channel, shown.title or "", shown.text or "")
            for shown in self._device.shade.notifications()
        ]

    def posts(self) -> list[Post]:
        return [
            Post(
                post.time,
                recognise(self.language, post.id, None, post.title or "", post.text or ""),
                (post.tag or "").partition(CHAT_TAG)[2] or None,
            )
            for post in self._device.shade.posts()
        ]
