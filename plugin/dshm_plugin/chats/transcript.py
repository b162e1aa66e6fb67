"""Turns DSH's messages into the phone's."""

from collections.abc import Iterator, Mapping, Sequence

from dshm_plugin.chats import authors, surface, unread
from dshm_plugin.dsh import journal
from dshm_plugin.dsh.channel import Json
from dshm_plugin.wire.responses import Attachment, Delivery, Message, QueueItem
from dshm_plugin.wire.text import MAX_TEXT_BYTES, as_file_name, cut_bytes

MAX_QUEUE_ITEMS = 100
DELIVERIES: dict[str, Delivery] = {"next-step": "steer", "next-turn": "queue"}

# From the id under which DSH knows a prompt to the id under which the asking device sent it.
type RequestIds = Mapping[str | None, str]


def messages(events: Sequence[Json], request_ids: RequestIds) -> list[Message]:
    """Raises `Unsupported` rather than show a conversation that may be wrong."""
    if events and not journal.is_consecutive(events, events[0]["seq"]):
        raise surface.Unsupported
    try:
        deliveries = dict(_deliveries(events))
        standing = surface.remaining(list(unread.as_messages(events)))
        found = (_message(event, request_ids, deliveries) for event in standing)
        # The phone refuses a repeated id, which an edited message has.
        shown = {each["id"]: each for each in found if each and (each["text"] or "attachments" in each)}
    except (KeyError, TypeError, AttributeError) as error:
        raise surface.Unsupported from error
    return list(shown.values())


def provisional(assistant_stream: Json, fallback_time_ms: int) -> list[Message]:
    """The answer that is being written, if there is one."""
    attempt = assistant_stream.get("activeAttempt") or {"stream": []}
    if not (text := "".join(map(_streamed_text, attempt["stream"]))):
        return []
    first = attempt["stream"][0]
    began = int(first.get("time") or first.get("time0") or fallback_time_ms)
    return [
        Message(
            id=f"provisional:{attempt['attemptId']}", role="assistant", text=text, createdAt=began, provisional=True
        )
    ]


def queue(inbox: Json, request_ids: RequestIds) -> list[QueueItem]:
    """What people have sent and the agent has not yet taken, in the order in which it will."""
    return [
        _queue_item(entry, delivery, request_ids)
        for target, delivery in DELIVERIES.items()
        for entry in inbox.get(target, ())
        if entry["source"]["kind"] == "user"
    ][:MAX_QUEUE_ITEMS]


def _deliveries(events: Sequence[Json]) -> Iterator[tuple[str, Delivery]]:
    for event in events:
        if event["type"] == "agent/inbox/spliced" and (delivery := DELIVERIES.get(event["data"]["target"])):
            yield from ((entry["id"], delivery) for entry in event["data"]["inserted"])


def _message(event: Json, request_ids: RequestIds, deliveries: Mapping[str, Delivery]) -> Message | None:
    if event["type"] not in ("user/message", "assistant/message"):
        return None
    from_user = event["type"] == "user/message"
    source = event["data"] if from_user else event["data"]["message"]
    message = Message(
        id=source["id"], role="user" if from_user else "assistant", text=_text(source), createdAt=int(event["time"])
    )
    _add_details(message, source, request_ids)
    if from_user and (kind := authors.kind_of(source["source"])):
        message["kind"] = kind
    if message.get("kind") == "message" and source["id"] in deliveries:
        message["delivery"] = deliveries[source["id"]]
    return message


def _queue_item(entry: Json, delivery: Delivery, request_ids: RequestIds) -> QueueItem:
    item = QueueItem(id=entry["id"], text=cut_bytes(_text(entry), MAX_TEXT_BYTES), delivery=delivery)
    _add_details(item, entry, request_ids)
    return item


def _add_details(shown: Message | QueueItem, source: Json, request_ids: RequestIds) -> None:
    if request_id := request_ids.get(journal.rpc_id(source)):
        shown["requestId"] = request_id
    parts = [part for part in source["content"] if part["type"] in ("image", "file") and "attachment" in part]
    # An attachment's id is the hash of its content, so the same file sent twice would repeat an id.
    if attachments := {each["id"]: each for each in map(_attachment, parts)}:
        shown["attachments"] = list(attachments.values())


def _text(source: Json) -> str:
    return "\n\n".join(part["text"] for part in source["content"] if part["type"] == "text")


def _attachment(part: Json) -> Attachment:
    stored = part["attachment"]
    return Attachment(
        id=stored["attachmentId"],
        name=as_file_name(stored.get("name") or part["type"]),
        size=stored["bytes"],
        mime=stored["mediaType"] if part["type"] == "image" else "application/octet-stream",
        kind=part["type"],
    )


def _streamed_text(record: Json) -> str:
    match record:
        case {"type": "text-chunks", "texts": texts}:
            return "".join(texts)
        case {"type": "chunk", "chunk": {"type": "text-delta", "text": str(text)}}:
            return text
    return ""
