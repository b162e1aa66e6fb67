"""What the agent is doing, going by the last turn of the journal."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from dshm_plugin.dsh import journal
from dshm_plugin.dsh.channel import Json
from dshm_plugin.wire.responses import ActivityDetail, Failure
from dshm_plugin.wire.text import one_line


@dataclass
class Turn:
    started_at: int | None = None
    awaited: frozenset[str] = frozenset()
    tools: dict[str, str] = field(default_factory=dict)
    failure: Failure | None = None

    @property
    def detail(self) -> ActivityDetail | None:
        if self.started_at is None:
            return None
        detail = ActivityDetail(turnStartedAt=self.started_at)
        newest = next(reversed(self.tools.values()), "")
        if re.fullmatch(r"[A-Za-z0-9_.:/-]{1,128}", newest):
            detail["tool"] = newest
        return detail


def last_turn(events: Sequence[Json]) -> Turn:
    turn = Turn()
    for event in events:
        match event["type"], event["data"]:
            case "turn/start", _:
                turn = Turn(started_at=int(event["time"]))
            case "turn/end", {"reason": {"kind": "error"} as reason}:
                turn = Turn(failure=_failure(reason.get("error") or {}))
            case "turn/end", _:
                turn = Turn()
            case "tool/call", {"callId": call, "name": str(name)}:
                turn.tools[call] = name
            case "tool/result", {"message": {"toolCallId": call}}:
                turn.tools.pop(call, None)
        turn.awaited = journal.awaited_after(event, turn.awaited)
    return turn


def _failure(error: Json) -> Failure:
    failure = Failure(message=one_line(str(error.get("message") or "")) or "DSH gave no reason.")
    if isinstance(code := error.get("code"), str) and re.fullmatch(r"[A-Za-z0-9_.:-]{1,64}", code):
        failure["code"] = code
    return failure
