"""The rules that follow one prompt through a journal, an event at a time."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Literal, Self

from dshm_plugin.dsh import journal
from dshm_plugin.dsh.channel import Json
from dshm_plugin.wire.responses import OutcomeStatus
from dshm_plugin.wire.text import one_line

# Raise it with every change of the rules: prompts that the old ones left unsettled are then read again.
RULES_VERSION = 3
MAX_AWAITED = 128
MAX_CHECKPOINT_BYTES = 32 * 1024
FAILURES = {
    "aborted": "The task was aborted on the computer.",
    "blocked": "DSH blocked the task.",
    "max-tokens": "The model reached its output limit.",
    "interrupted": "DSH stopped before the task was done.",
}


class Unreadable(Exception):
    """The journal cannot be followed; saying nothing is better than guessing."""


@dataclass(frozen=True)
class Progress:
    """Holds no prompt or tool text, since it is stored as the receipt's checkpoint."""

    next_seq: int
    updated_at: int
    status: OutcomeStatus = "unknown"
    turn_id: str | None = None
    summary: str | None = None
    terminal_reason: Literal["user-stop"] | None = None
    open_turn: str | None = None
    # The open questions and approvals, oldest first, each with its name for `waiting_for`.
    awaited: tuple[tuple[str, str], ...] = ()
    inbox: str | None = None
    inbox_index: int = 0
    # The turn that took the prompt from the inbox. If it ends before the agent has the prompt, no other turn runs it.
    taken_by: str | None = None

    @property
    def is_final(self) -> bool:
        return self.status in ("completed", "failed") or self.terminal_reason is not None

    @property
    def waiting_for(self) -> str | None:
        """Names the newest question or approval that is still open."""
        return self.awaited[-1][1] if self.status == "waiting" and self.awaited else None

    def dumps(self) -> str:
        return json.dumps({"rules": RULES_VERSION, "progress": asdict(self)})

    @classmethod
    def loads(cls, checkpoint: str) -> Self | None:
        """None if it must be worked out again."""
        stored = json.loads(checkpoint)
        if stored["rules"] > RULES_VERSION:
            return None
        progress = cls(**{**stored["progress"], "awaited": ()})
        if stored["rules"] < RULES_VERSION:
            return progress if progress.is_final else None
        return replace(progress, awaited=tuple(map(tuple, stored["progress"]["awaited"])))


def fold(progress: Progress, rpc_id: str, events: Iterable[Json]) -> Progress:
    for event in events:
        if progress.is_final:
            break
        if event["seq"] != progress.next_seq:
            raise Unreadable(f"event {progress.next_seq} is missing")
        after = _step(progress, rpc_id, event)
        changed = (after.status, after.turn_id, after.summary) != (progress.status, progress.turn_id, progress.summary)
        updated_at = int(event["time"]) if changed else progress.updated_at
        progress = replace(after, next_seq=event["seq"] + 1, updated_at=updated_at)
    return progress


def _step(progress: Progress, rpc_id: str, event: Json) -> Progress:
    progress = replace(progress, awaited=_awaited_after(event, progress.awaited))
    if len(progress.awaited) > MAX_AWAITED:
        raise Unreadable(f"over {MAX_AWAITED} questions and approvals are open")
    match event["type"], event["data"]:
        case "turn/start", {"turn": turn}:
            return replace(progress, open_turn=str(turn))
        case "turn/end", {"turn": turn} as data:
            if str(turn) in (progress.turn_id, progress.taken_by):
                progress = _ending(replace(progress, turn_id=str(turn)), data.get("reason") or {})
            return replace(progress, open_turn=None)
        case "agent/inbox/spliced", splice:
            return _spliced(progress, rpc_id, splice)
        case "user/message", message if progress.open_turn and journal.rpc_id(message) == rpc_id:
            progress = replace(progress, turn_id=progress.open_turn, inbox=None, taken_by=None)
    if progress.open_turn and progress.open_turn == progress.turn_id:
        return replace(progress, status="waiting" if progress.awaited else "running")
    return progress


def _awaited_after(event: Json, before: tuple[tuple[str, str], ...]) -> tuple[tuple[str, str], ...]:
    known = frozenset(item for item, _ in before)
    if (still_open := journal.awaited_after(event, known)) == known:
        return before
    # A model may use a call's id again, so the name comes from the event that opened it.
    name = hashlib.sha256(f"{event['seq']} {event['time']} {sorted(still_open - known)}".encode()).hexdigest()[:16]
    return *(each for each in before if each[0] in still_open), *((item, name) for item in still_open - known)


def _spliced(progress: Progress, rpc_id: str, splice: Json) -> Progress:
    """A removal names only positions, so the prompt's own is carried through every splice."""
    start, removed, inserted = splice["start"], splice.get("removedCount", 0), splice["inserted"]
    for index, message in enumerate(inserted, start):
        if journal.rpc_id(message) == rpc_id:
            queued = replace(progress, status="queued", turn_id=None, taken_by=None)
            return replace(queued, inbox=splice["target"], inbox_index=index)
    if splice["target"] != progress.inbox or progress.inbox_index < start:
        return progress
    if progress.inbox_index >= start + removed:
        return replace(progress, inbox_index=progress.inbox_index - removed + len(inserted))
    if splice.get("outcome") == "canceled":
        return replace(progress, status="rejected", inbox=None)
    return replace(progress, status="unknown", inbox=None, taken_by=progress.open_turn)


def _ending(progress: Progress, reason: Json) -> Progress:
    match reason:
        case {"kind": "completed"}:
            return replace(progress, status="completed")
        case {"kind": "error"}:
            message = str((reason.get("error") or {}).get("message") or "")
            return replace(progress, status="failed", summary=one_line(message) or None)
        case {"kind": "aborted", "reason": {"kind": "user"}}:
            return replace(progress, status="rejected", terminal_reason="user-stop")
        case {"kind": str(kind)} if kind in FAILURES:
            return replace(progress, status="failed", summary=FAILURES[kind])
    return replace(progress, status="unknown")
