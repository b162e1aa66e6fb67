"""A history as one list of lines, in the order of their times."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from dshm_e2e.mobile.history.exchanges import Exchange
from dshm_e2e.mobile.history.history import History
from dshm_e2e.mobile.history.prompts import marker_in

TARGET_CHARACTERS = 140

_LONG_ID = re.compile(r"(\b[0-9a-f]{8}(?=-[0-9a-f]{4}-)|(?<=since=)[\w-]{8})[\w-]+")


class Line(NamedTuple):
    time: float
    source: str
    text: str


def lines(history: History) -> list[Line]:
    found = [
        *(Line(action.time, action.kind, action.text) for action in history.actions),
        *(Line(start.time, "process", f"{start.part} runs as {start.instance}") for start in history.starts),
        *(Line(post.time, "shade", f"posted {post.notice!r}") for post in history.posts),
        *(Line(spell.since, "state", f"from now {spell.state}") for spell in history.spells),
        *(Line(spell.until, "state", f"no longer: {spell.state}") for spell in history.spells if spell.is_over),
        *(line for exchange in history.exchanges for line in _exchange_lines(exchange)),
    ]
    if history.telegram:
        found += [Line(time, "telegram", text) for time, text in history.telegram.lines()]
    for journal in history.journals.values():
        found += [Line(event["time"] / 1000, "agent", text) for event in journal if (text := _journal_text(event))]
    return sorted(found, key=lambda line: line.time)


def render(history: History, last: int = 0) -> str:
    """The last lines, or all of them, with times in seconds from the scenario's start."""
    return "\n".join(
        f"{line.time - history.began:8.3f}  {line.source:<8} {line.text}" for line in lines(history)[-last:]
    )


def _exchange_lines(exchange: Exchange) -> Iterator[Line]:
    yield Line(exchange.started, "request", f"#{exchange.number} {exchange.method} {_shortened(exchange.target)}")
    if exchange.ended is None:
        return
    words = [str(exchange.status or "no reply")]
    if exchange.receipt:
        words.append(f"receipt {exchange.receipt}")
    words += [f"{request_id[:8]} is {status}" for request_id, status in exchange.outcomes.items()]
    if code := exchange.reply.get("error", {}).get("code"):
        words.append(code)
    if exchange.is_upload:
        words.append(f"{exchange.sent_bytes:,} bytes of {exchange.sent_type}")
    if exchange.was_cut:
        words.append("connection closed")
    yield Line(exchange.ended, "reply", f"#{exchange.number} {', '.join(words)}")


def _shortened(target: str) -> str:
    """Keeps eight digits of each UUID and token, which is enough to tell them apart."""
    return _LONG_ID.sub(r"\1", target)[:TARGET_CHARACTERS]


def _journal_text(event: dict[str, Any]) -> str | None:
    match event["type"], event["data"]:
        case "agent/inbox/spliced", {"inserted": [message, *_], "target": target}:
            return f"{marker_in(message) or 'a prompt'} entered the {target} inbox"
        case "agent/inbox/spliced", {"outcome": "canceled", "target": target}:
            return f"a prompt was deleted from the {target} inbox"
        case "user/message", message if marker := marker_in(message):
            return f"{marker} reached the agent"
        case "turn/start", {"turn": turn}:
            return f"turn {turn} started"
        case "turn/end", {"turn": turn, "reason": reason}:
            return f"turn {turn} ended: {reason['kind']}"
        case "tool/call", {"name": name}:
            return f"called {name}"
        case (("tool/result" | "approval/asked" | "approval/decided") as kind, _):
            return str(kind)
    return None
