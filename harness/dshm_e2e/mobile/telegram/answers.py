"""A prompt's run and its answer, by DSH's journal alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from dshm_e2e.mobile.history.prompts import marker_in
from dshm_e2e.mobile.telegram.record import LABEL_CHARACTERS


@dataclass
class FinishedAnswer:
    runs: dict[str, str] = field(default_factory=dict)
    """The label of each marked prompt that the turn took."""
    text: str = ""


def run_of(marker: str, journal: Iterable[dict[str, Any]]) -> str | None:
    return next((_label(message) for message in _entered(journal) if marker_in(message) == marker), None)


def prompt_texts(journal: Iterable[dict[str, Any]]) -> list[str]:
    prompts = (message for message in _entered(journal) if message["source"]["kind"] == "user")
    return ["".join(part.get("text", "") for part in message["content"]) for message in prompts]


def finished_answers(journal: Iterable[dict[str, Any]]) -> list[FinishedAnswer]:
    finished, answer = [], FinishedAnswer()
    for event in journal:
        match event["type"], event["data"]:
            case "turn/start", _:
                answer = FinishedAnswer()
            case "user/message", message if marker := marker_in(message):
                answer.runs[marker] = _label(message)
            case "tool/call", _:
                answer.text = ""
            case "assistant/message", {"message": {"content": content}}:
                answer.text += "".join(part["text"] for part in content if part["type"] == "text")
            case "turn/end", {"reason": {"kind": "completed"}}:
                finished.append(answer)
    return finished


def _entered(journal: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    return [m for event in journal if event["type"] == "agent/inbox/spliced" for m in event["data"]["inserted"]]


def _label(message: dict[str, Any]) -> str:
    return str(message["source"]["rpcId"][:LABEL_CHARACTERS])
