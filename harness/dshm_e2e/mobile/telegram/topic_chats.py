"""The chats that the plugin makes for topics."""

from collections.abc import Iterator

from dshm_e2e.mobile.chat import Chat, Chats
from dshm_e2e.mobile.dsh.probe import JournalEvent, Probe


class TopicChats:
    """Any chat that is new since the scenario's bot was made."""

    def __init__(self, probe: Probe, chats: Chats) -> None:
        self._probe, self._chats = probe, chats
        self._older = set(self._listed())

    def adopt(self) -> list[Chat]:
        return [self._chats.adopt(chat_id) for chat_id in self._listed() if chat_id not in self._older]

    def journals(self) -> Iterator[tuple[Chat, list[JournalEvent]]]:
        return ((chat, self._probe.journal(chat.id)) for chat in self.adopt())

    def _listed(self) -> list[str]:
        return [item["sessionId"] for item in self._probe.controller("list")["items"]]
