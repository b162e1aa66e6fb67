"""What the events of a session's journal mean, for those rules that snapshots and outcomes share."""

import json
from collections.abc import Sequence

from dshm_plugin.dsh.channel import Json

QUESTION_TOOL = "ask_user_question"
_CALL_KEYS = ("callId", "subCallId")


def is_consecutive(events: Sequence[Json], first_seq: int) -> bool:
    return all(event["seq"] == seq for seq, event in enumerate(events, first_seq))


def rpc_id(message: Json) -> str | None:
    """The id under which a person's prompt was sent. DSH's own context has none."""
    source = message.get("source") or {}
    return source.get("rpcId") if source.get("kind") == "user" else None


def awaited_after(event: Json, awaited: frozenset[str]) -> frozenset[str]:
    """The questions and approvals that the turn waits for, once this event has happened."""
    match event["type"], event["data"]:
        case "turn/start", _:
            return frozenset()
        case "approval/asked", {"id": approval}:
            return awaited | {f"approval:{approval}"}
        case "approval/decided", {"id": approval}:
            return awaited - {f"approval:{approval}"}
        case "tool/call", {"name": name, "callId": call} if name == QUESTION_TOOL:
            return awaited | {f"question:{call}"}
        case "tool/ptc-dispatch", {"name": name, "subCallId": call} as data if name == QUESTION_TOOL:
            return awaited | {f"question:{call}"} if not data.get("isError") and _is_pending(data) else awaited
        case "tool/result", {"message": {"toolCallId": call} as message} as data if f"question:{call}" in awaited:
            undecided = _is_pending(message) or (data.get("error") or {}).get("code") == "TOOL_OUTCOME_UNKNOWN"
            return awaited if undecided else awaited - {f"question:{call}"}
        case "user/message", {"source": {"kind": "user-question-reply", "callId": call}}:
            return awaited - {f"question:{call}"}
    return awaited


def asked_at(events: Sequence[Json], call_id: str) -> int:
    """When the agent put this question or, if that was before these events, a time before them all."""
    for event in reversed(events):
        if event["type"] in ("tool/call", "tool/ptc-dispatch") and call_id in map(event["data"].get, _CALL_KEYS):
            return int(event["time"])
    return int(events[0]["time"]) - 1 if events else 0


def _is_pending(result: Json) -> bool:
    text = next((block["text"] for block in result.get("content") or () if block.get("type") == "text"), "")
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        return False
    return isinstance(parsed, dict) and parsed.get("pending") is True
