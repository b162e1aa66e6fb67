"""Reads an update, by the few fields that the channel needs.

python-telegram-bot would fail a whole reply over one field of one message that it does not know how to read.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dshm_plugin.telegram.outbox import GENERAL, Topic

# What Telegram writes in a person's name when they arrange the group. It asks nothing of the bot.
SERVICE_PREFIXES = (
    *("forum_topic_", "general_forum_topic_", "video_chat_", "new_chat_", "left_chat_", "delete_chat_", "migrate_"),
    *("pinned_message", "message_auto_delete_", "boost_added", "chat_background_", "chat_owner_"),
    *("group_chat_created", "supergroup_chat_created", "is_automatic_forward"),
)
WITHOUT_TEXT = "[It has no text, and nothing else can be passed on from Telegram.]"


@dataclass(frozen=True)
class Message:
    """`typed` is the bare text. `text` adds what formatting held, and `context` is what it replies to or quotes."""

    topic: Topic
    id: int
    user_id: int
    sender_chat_id: int | None
    written_at: int
    kind: Literal["text", "edit", "other", "unreadable"]
    typed: str = ""
    text: str = ""
    context: str = ""

    @property
    def key(self) -> str:
        return f"{self.topic.group_id}/{self.id}" + (f"@{self.written_at}" if self.kind == "edit" else "")


@dataclass(frozen=True)
class Press:
    query_id: str
    user_id: int
    group_id: int
    message_id: int
    data: str


class _Fields(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _UserOrChat(_Fields):
    id: int = 0


class _Envelope(_Fields):
    message_id: int
    chat: _UserOrChat
    author: _UserOrChat = Field(default_factory=_UserOrChat, alias="from")
    sender_chat: _UserOrChat | None = None
    date: int = 0
    edit_date: int = 0
    is_topic_message: bool = False
    message_thread_id: int = GENERAL


class _Query(_Fields):
    id: str
    author: _UserOrChat = Field(alias="from")
    message: _Envelope
    data: str = ""


class _Entity(_Fields):
    type: str = ""
    offset: int = 0
    length: int = 0
    url: str = ""


class _Text(_Fields):
    text: str = ""
    entities: list[_Entity] = []


class _Replied(_Text):
    message_id: int = 0
    caption: str = ""
    caption_entities: list[_Entity] = []
    forum_topic_created: object = None


class _Content(_Text):
    quote: _Text | None = None
    reply_to_message: _Replied | None = None
    external_reply: object = None


def read(update: Mapping[str, Any]) -> Message | Press | None:
    """None for what asks nothing of the bot, or does not say where it was written."""
    try:
        match update:
            case {"message": dict(message)} if not any(key.startswith(SERVICE_PREFIXES) for key in message):
                return _message(message, is_edit=False)
            # A live location is edited all the time.
            case {"edited_message": {"text": _, "edit_date": _} as message}:
                return _message(message, is_edit=True)
            case {"callback_query": fields}:
                query = _Query.model_validate(fields)
                return Press(query.id, query.author.id, query.message.chat.id, query.message.message_id, query.data)
    except ValidationError:
        pass
    return None


def _message(fields: Mapping[str, Any], *, is_edit: bool) -> Message:
    envelope = _Envelope.model_validate(fields)
    # A reply in General has a thread id too, which is not a topic's.
    topic = Topic(envelope.chat.id, envelope.message_thread_id if envelope.is_topic_message else GENERAL)
    known = topic, envelope.message_id, envelope.author.id, envelope.sender_chat.id if envelope.sender_chat else None
    if is_edit:
        return Message(*known, 1000 * envelope.edit_date, "edit")
    written_at = 1000 * envelope.date
    try:
        content = _Content.model_validate(fields)
    except ValidationError:
        return Message(*known, written_at, "unreadable")
    if not (typed := _spelled_out(content.text, ())).strip():
        return Message(*known, written_at, "other")
    text = _spelled_out(content.text, content.entities)
    return Message(*known, written_at, "text", typed, text, _context(content, topic))


def _context(content: _Content, topic: Topic) -> str:
    replied = content.reply_to_message
    if content.quote and content.quote.text:
        heading, text = "This quotes:", _spelled_out(content.quote.text, content.quote.entities)
    # In a topic, every message that is no reply names the topic's opening message.
    elif replied and replied.forum_topic_created is None and replied.message_id != topic.thread_id:
        text = _spelled_out(replied.text or replied.caption, replied.entities or replied.caption_entities)
        heading = "This replies to:"
    elif content.external_reply:
        heading, text = "This replies to a message in another chat or topic:", ""
    else:
        return ""
    return "\n".join([heading, *(f"> {line}" for line in (text or WITHOUT_TEXT).splitlines())])


def _spelled_out(text: str, entities: Sequence[_Entity]) -> str:
    """Puts back the formatting without which the words mean something else. Offsets count UTF-16 units."""
    units = text.encode("utf-16-le", "surrogatepass")
    insertions: list[tuple[int, str]] = []
    for entity in entities:
        start, end = 2 * entity.offset, 2 * (entity.offset + entity.length)
        if entity.type == "strikethrough":
            insertions += (start, "~~"), (end, "~~")
        elif entity.url and units[start:end].decode("utf-16-le", "replace") != entity.url:
            insertions.append((end, f" ({entity.url})"))
    for at, inserted in sorted(insertions, reverse=True):
        units = units[:at] + inserted.encode("utf-16-le", "surrogatepass") + units[at:]
    return units.decode("utf-16-le", "replace").replace("\0", " ")
