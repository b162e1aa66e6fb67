"""Prompts that a turn took from the inbox and then ended without reading, which DSH counts among no messages."""

from collections.abc import Iterable, Iterator

from dshm_plugin.dsh.channel import Json

# By target and position. The end of a journal need not tell of every entry.
type Inboxes = dict[tuple[str, int], Json]


def as_messages(events: Iterable[Json]) -> Iterator[Json]:
    """The events, with a message for each such prompt before the end of its turn, so that its text is not lost."""
    inboxes: Inboxes = {}
    taken: dict[str, Json] = {}
    for event in events:
        match event["type"], event.get("data"):
            case "agent/inbox/spliced", dict(splice):
                inboxes, removed = _spliced(inboxes, splice)
                if splice.get("outcome") != "canceled":
                    taken |= {entry["id"]: _message(event, entry) for entry in removed}
            case "user/message", {"id": message_id}:
                taken.pop(message_id, None)
            case "turn/end", {"reason": {"kind": kind}}:
                # A turn completes without its prompt only if another plugin has dropped or rewritten it on purpose.
                if kind != "completed":
                    yield from (each for each in taken.values() if each["data"]["source"]["kind"] == "user")
                taken = {}
        yield event


def _spliced(inboxes: Inboxes, splice: Json) -> tuple[Inboxes, list[Json]]:
    start, inserted = splice["start"], splice["inserted"]
    end = start + splice.get("removedCount", 0)
    after = {(splice["target"], index): entry for index, entry in enumerate(inserted, start)}
    removed = []
    for (target, index), entry in sorted(inboxes.items()):
        if target != splice["target"] or index < start:
            after[target, index] = entry
        elif index >= end:
            after[target, index - end + start + len(inserted)] = entry
        else:
            removed.append(entry)
    return after, removed


def _message(removal: Json, entry: Json) -> Json:
    return {**removal, "type": "user/message", "data": entry, "surfaceOp": "append"}
