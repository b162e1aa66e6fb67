"""Makes a snapshot fit into what the phone will read."""

from collections.abc import Sequence

from dshm_plugin.errors import ApiError
from dshm_plugin.wire.responses import Message, Snapshot, TimedQuestion
from dshm_plugin.wire.text import MAX_JSON_BYTES, MIB, encode

MAX_MESSAGES = 100
MAX_ANSWERS_BYTES = MIB
# The phone counts an event's framing too.
MAX_SNAPSHOT_BYTES = MAX_JSON_BYTES - len(b"event: snapshot\ndata: \n\n")
HISTORY_CUT = "Older messages are on the computer."


def fit(bare: Snapshot, messages: Sequence[Message], answers: Sequence[TimedQuestion]) -> Snapshot:
    """Fills the snapshot: the newest message first, then stored answers, then older messages. No text is cut."""
    at_worst = {"notice": HISTORY_CUT, **bare, "hasMore": False, "resolvedQuestions": [], "resolvedAskedAt": []}
    room = MAX_SNAPSHOT_BYTES - len(encode(at_worst))
    newest = _cost(messages[-1:])
    if newest > room:
        raise ApiError("payload_too_large", "The chat's newest message or its queue is too large for the phone.")
    kept_answers = _newest_answers(answers, min(MAX_ANSWERS_BYTES, room - newest))
    kept = _newest_messages(messages[-MAX_MESSAGES:], room - _cost(kept_answers))
    snapshot: Snapshot = {
        **bare,
        "messages": kept,
        "resolvedQuestions": [
            {"callId": each["callId"], "outcome": each["outcome"], "answers": each["answers"]} for each in kept_answers
        ],
        "resolvedAskedAt": [each["askedAt"] for each in kept_answers],
    }
    if bare["hasMore"] or len(kept) < len(messages):
        snapshot["hasMore"] = True
        snapshot.setdefault("notice", HISTORY_CUT)
    return snapshot


def _newest_answers(answers: Sequence[TimedQuestion], room: int) -> list[TimedQuestion]:
    """A record that does not fit is passed over, so that one long answer does not hide the others."""
    kept = []
    room -= len(b"[]")
    for answer in reversed(answers):
        if (cost := _cost([answer])) <= room:
            kept.append(answer)
            room -= cost
    return kept[::-1]


def _newest_messages(messages: Sequence[Message], room: int) -> list[Message]:
    kept = []
    for message in reversed(messages):
        room -= _cost([message])
        if room < 0:
            break
        kept.append(message)
    return kept[::-1]


def _cost(items: Sequence[object]) -> int:
    """Bytes in a JSON array, each item with its comma."""
    return sum(len(encode(item)) + 1 for item in items)
