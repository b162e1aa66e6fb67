"""A prompt's run and its answer, by DSH's journal alone."""

from collections.abc import Iterable, Iterator
from dataclasses import field
from typing import Any

from dshm_e2e.core import Event
from dshm_e2e.mobile.dsh.journal import marker_in
from dshm_e2e.mobile.telegram.calls import LABEL_CHARACTERS


class FinishedAnswer(Event):
    runs: dict[str, str]
    """The label of each marked prompt that the turn took."""
    text: str = field(repr=False)


def run_of(marker: str, journal: Iterable[dict[str, Any]]) -> str | None:
    return next((_label(message) for message in _entered(journal) if marker_in(message) == marker), None)


def prompt_texts(journal: Iterable[dict[str, Any]]) -> list[str]:
    prompts = (message for message in _entered(journal) if message["source"]["kind"] == "user")
    return ["".join(part.get("text", "") for part in message["content"]) for message in prompts]


def finished_answers(journal: Iterable[dict[str, Any]]) -> Iterator[FinishedAnswer]:
    runs: dict[str, str] = {}
    text = ""
    for event in journal:
        match event["type"], event["data"]:
            case "turn/start", _:
                runs, text = {}, ""
            case "user/message", message if marker := marker_in(message):
                runs[marker] = _label(message)
            case "tool/call", _:
                text = ""
            case "assistant/message", {"message": {"content": content}}:
                text += "".join(part["text"] for part in content if part["type"] == "text")
            case "turn/end", {"reason": {"kind": "completed"}}:
                yield FinishedAnswer(event["time"] / 1000, runs, text)


def _entered(journal: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    return [m for event in journal if event["type"] == "agent/inbox/spliced" for m in event["data"]["inserted"]]


def _label(message: dict[str, Any]) -> str:
    return str(message["source"]["rpcId"][:LABEL_CHARACTERS])
