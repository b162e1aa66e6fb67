"""A group as the Bot API lets a bot write to it, with the documented limits and errors."""

import itertools
import json
import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from dshm_e2e.mobile.telegram import detection, markup

MAX_RAW_BYTES = 32_768
MAX_UTF16_UNITS = 4096
MAX_ENTITIES = 100
MAX_BUTTON_BYTES = 64
PER_MINUTE = 20
# “About one a second”, less a margin for the clocks of two processes.
SHORTEST_GAP_S = 0.9
BOT = {"id": 7_000_000_001, "is_bot": True, "first_name": "DSH", "username": "dsh_test_bot"}
ANONYMOUS: dict[str, Any] = {
    "id": 1_087_968_824,
    "is_bot": True,
    "first_name": "Group",
    "username": "GroupAnonymousBot",
}

type Json = dict[str, Any]


class BotApiError(Exception):
    def __init__(self, code: int, description: str, **parameters: int) -> None:
        super().__init__(description)
        self.code = code
        self.parameters = parameters


def bad_request(why: str, **parameters: int) -> BotApiError:
    return BotApiError(400, f"Bad Request: {why}", **parameters)


def person(user_id: int) -> Json:
    ordinary = {"id": user_id, "is_bot": False, "first_name": f"User {user_id}"}
    return next((each for each in (BOT, ANONYMOUS) if each["id"] == user_id), ordinary)


@dataclass
class Group:
    id: int
    members: list[int]
    """The first one owns it."""
    is_forum: bool = True
    bot_status: str = "administrator"
    migrated_to: int | None = None
    topics: set[int] = field(default_factory=set)
    messages: dict[int, Json] = field(default_factory=dict)
    flood_until: float = 0
    _sent_at: list[float] = field(default_factory=list)
    _ids: Iterator[int] = field(default_factory=lambda: itertools.count(2))

    def described(self) -> Json:
        return {"id": self.id, "type": "supergroup", "title": "Agents", "is_forum": self.is_forum}

    def admit_bot(self) -> None:
        if self.migrated_to:
            raise bad_request("group chat was upgraded to a supergroup chat", migrate_to_chat_id=self.migrated_to)
        if self.bot_status == "kicked":
            raise BotApiError(403, "Forbidden: bot was kicked from the supergroup chat")

    def member(self, user_id: int) -> Json:
        if user_id == BOT["id"] and self.bot_status == "administrator":
            return {"user": BOT, "status": "administrator", **dict.fromkeys(_ADMINISTRATOR_RIGHTS, False)}
        if user_id == self.members[0]:
            return {"user": person(user_id), "status": "creator", "is_anonymous": False}
        return {"user": person(user_id), "status": "member" if user_id in (*self.members, BOT["id"]) else "left"}

    def add_topic(self) -> int:
        """A topic has the id of the message that opened it."""
        opening = {"forum_topic_created": {"name": "Topic", "icon_color": 0x6FB9F0}, "is_topic_message": True}
        thread_id = int(self.add_message(person(self.members[0]), 0, time.time(), opening)["message_id"])
        self.messages[thread_id]["message_thread_id"] = thread_id
        self.topics.add(thread_id)
        return thread_id

    def require_topic(self, thread_id: int) -> None:
        """0 is General. Its number in links, 1, is not a thread."""
        if thread_id and thread_id not in self.topics:
            raise bad_request("message thread not found")

    def add_message(self, author: Json, thread_id: int, now: float, content: Json) -> Json:
        message: Json = {"message_id": next(self._ids), "date": int(now), "chat": self.described(), "from": author}
        if thread_id:
            message |= {"message_thread_id": thread_id, "is_topic_message": True}
            message["reply_to_message"] = self.messages[thread_id]
        if author == ANONYMOUS:
            message["sender_chat"] = self.described()
        self.messages[message["message_id"]] = message | content
        return message | content

    def as_replied_to(self, message_id: int) -> Json:
        """It does not say what it replies to in turn."""
        return {key: value for key, value in self.messages[message_id].items() if key != "reply_to_message"}

    def send(self, parameters: Mapping[str, str], now: float) -> Json:
        content = _content(parameters)
        self.require_topic(thread_id := int(parameters.get("message_thread_id", 0)))
        self._count(now)
        return self.add_message(BOT, thread_id, now, content)

    def edit(self, parameters: Mapping[str, str], now: float) -> Json:
        content = _content(parameters)
        if (message := self.messages.get(int(parameters["message_id"]))) is None or message["from"] != BOT:
            raise bad_request("message to edit not found")
        if all(message.get(key) == content.get(key) for key in ("text", "entities", "reply_markup")):
            raise bad_request("message is not modified")
        self._count(now)
        message.pop("reply_markup", None)
        message |= content
        return dict(message)

    def refuse_in_flood(self, now: float) -> None:
        if now < self.flood_until:
            seconds = math.ceil(round(self.flood_until - now, 3))
            raise BotApiError(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)

    def _count(self, now: float) -> None:
        recent = self._sent_at[-PER_MINUTE:]
        allowed_at = [recent[-1] + SHORTEST_GAP_S] if recent else []
        allowed_at += [recent[0] + 60] if len(recent) == PER_MINUTE else []
        self.flood_until = max([self.flood_until, *allowed_at])
        self.refuse_in_flood(now)
        self._sent_at.append(now)


def _content(parameters: Mapping[str, str]) -> Json:
    text, entities = parameters.get("text", ""), list[Json]()
    if len(text.encode()) > MAX_RAW_BYTES:
        raise bad_request("text is too long")
    if (mode := parameters.get("parse_mode", "").lower()) not in ("", "html"):
        raise bad_request("unsupported parse_mode")
    if mode:
        try:
            text, entities = markup.parse(text)
        except markup.Unparsable as error:
            raise bad_request(f"can't parse entities: {error}") from None
    if not text.strip():
        raise bad_request("message text is empty")
    # The stricter of the two ways in which Telegram may count.
    if markup.utf16_units(text) > MAX_UTF16_UNITS:
        raise bad_request("message is too long")
    entities = sorted(entities + detection.detect(text, entities), key=lambda entity: entity["offset"])
    return {"text": text.rstrip(), "entities": entities[:MAX_ENTITIES], **_keyboard(parameters)}


def _keyboard(parameters: Mapping[str, str]) -> Json:
    if "reply_markup" not in parameters:
        return {}
    keyboard = json.loads(parameters["reply_markup"])
    sizes = [len(button["callback_data"].encode()) for row in keyboard["inline_keyboard"] for button in row]
    if not all(1 <= size <= MAX_BUTTON_BYTES for size in sizes):
        raise bad_request("BUTTON_DATA_INVALID")
    return {"reply_markup": keyboard}


_ADMINISTRATOR_RIGHTS = (
    *("can_be_edited", "can_change_info", "can_delete_messages", "can_delete_stories", "can_edit_stories"),
    *("can_invite_users", "can_manage_chat", "can_manage_video_chats", "can_post_stories", "can_promote_members"),
    *("can_restrict_members", "is_anonymous"),
)
