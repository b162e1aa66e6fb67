"""One chat as DSH has it at one moment. Like the journal's reader, this shares no code with the plugin."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Literal

from dshm_e2e.mobile.dsh.probe import JournalEvent, Probe

type Activity = Literal["idle", "running", "waiting"]

# Both ends of a long text are kept, since a prompt's marker is its last word.
KEPT_AT_EACH_END = 500


@dataclass(frozen=True)
class ChatState:
    id: str
    title: str
    archived: bool = False
    activity: Activity = "idle"
    messages: tuple[str, ...] = ()
    """What the user and the agent have said, with the answer that is being written and prompts that no step read."""
    failure: bool = False
    """Its last turn ended in the model's error."""
    questions: tuple[str, ...] = ()
    """The parts of those that are open."""
    queue: tuple[str, ...] = ()

    @classmethod
    def of(cls, chat_id: str, probe: Probe) -> "ChatState":
        return read(chat_id, probe.journal(chat_id), probe.call("present", sessionId=chat_id))


def clipped(text: str) -> str:
    return text if len(text) <= 2 * KEPT_AT_EACH_END else f"{text[:KEPT_AT_EACH_END]}…{text[-KEPT_AT_EACH_END:]}"


def read(chat_id: str, journal: list[JournalEvent], present: dict[str, Any]) -> ChatState:
    messages: list[str] = []
    awaited: dict[str, list[str]] = {}
    inboxes: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    unread: list[dict[str, Any]] = []
    running = failure = False
    for event in journal:
        match event["type"], event["data"]:
            case "turn/start", _:
                running, failure, awaited = True, False, {}
            case "agent/inbox/spliced", {"target": target, "start": start} as splice:
                place = slice(start, start + splice.get("removedCount", 0))
                unread += [] if splice.get("outcome") == "canceled" else inboxes[target][place]
                inboxes[target][place] = splice["inserted"]
            case "turn/end", {"reason": reason}:
                lost = [] if reason["kind"] == "completed" else unread
                messages += [_text(entry) for entry in lost if entry["source"]["kind"] == "user"]
                running, failure, awaited, unread = False, reason["kind"] == "error", {}, []
            case ("user/message", {"source": {"kind": "user"}} as message) | (
                "assistant/message",
                {"message": message},
            ):
                messages.append(_text(message))
                unread = [entry for entry in unread if entry["id"] != message["id"]]
            case "tool/call", {"name": "ask_user_question", "callId": key, "arguments": arguments}:
                awaited[key] = [clipped(part["question"]) for part in json.loads(arguments)["questions"]]
            case "approval/asked", {"id": key}:
                awaited[key] = []
            case ("approval/decided", {"id": key}) | ("tool/result", {"message": {"toolCallId": key}}):
                awaited.pop(key, None)
    inbox = (entry for target in ("next-step", "next-turn") for entry in present["inbox"].get(target, ()))
    return ChatState(
        chat_id,
        clipped(present["title"] or ""),
        present["archived"],
        "waiting" if awaited else "running" if running else "idle",
        tuple(filter(str.strip, [*messages, clipped("".join(map(_streamed, present["stream"])))])),
        failure,
        tuple(part for parts in awaited.values() for part in parts),
        tuple(_text(entry) for entry in inbox if entry["source"]["kind"] == "user"),
    )


def _text(message: dict[str, Any]) -> str:
    return clipped("\n\n".join(part["text"] for part in message["content"] if part["type"] == "text"))


def _streamed(record: dict[str, Any]) -> str:
    chunk = record.get("chunk", {})
    if record["type"] == "text-chunks":
        return "".join(record["texts"])
    return str(chunk["text"]) if chunk.get("type") == "text-delta" else ""
