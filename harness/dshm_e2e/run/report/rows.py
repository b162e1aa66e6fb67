"""What the timeline picture shows of a history, row by row."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from dshm_e2e.mobile.history.events import Start, State
from dshm_e2e.mobile.history.exchanges import Exchange
from dshm_e2e.mobile.history.history import History
from dshm_e2e.mobile.history.prompts import Prompt
from dshm_e2e.mobile.notices import Answer, Error, Notice, Ongoing, Question, Stopped, Stray
from dshm_e2e.mobile.telegram.record import BotCall

type Tone = Literal["plain", "good", "notable", "bad"]

NOTICE_TONES: dict[type[Notice], Tone] = {
    Ongoing: "plain",
    Answer: "good",
    Question: "notable",
    Error: "bad",
    Stopped: "notable",
}
TURN_TONES: dict[str, Tone] = {"completed": "good", "failed": "bad", "stopped": "notable"}


@dataclass(frozen=True)
class Mark:
    """A moment, or a stretch of time if it has an end."""

    label: str
    tone: Tone
    start: float
    end: float | None = None
    routine: bool = False
    """Its label is the first to go where there is little room."""


def rows(history: History) -> dict[str, list[Mark]]:
    return {
        "Faults": list(_faults(history)),
        "Phone": list(_phone(history)),
        "Shade": [Mark(_card(p.notice), NOTICE_TONES.get(type(p.notice), "bad"), p.time) for p in history.posts],
        "Requests": [_request(exchange, history.taken) for exchange in history.exchanges],
        "Agent": [mark for prompt in history.prompts.values() for mark in _agent(prompt, history.taken)],
        **({"Telegram": [_write(call) for call in history.telegram.calls if call.writes]} if history.telegram else {}),
    }


def _faults(history: History) -> Iterator[Mark]:
    for action in history.actions:
        if action.kind != "step":
            yield Mark(action.text, "bad" if action.kind == "fault" else "good", action.time)


def _phone(history: History) -> Iterator[Mark]:
    starts = [start for start in history.starts if start.part == "app"]
    for start in starts:
        ends = [*history.app_deaths, *(later.time for later in starts), history.taken]
        yield Mark(_life(start), "plain", start.time, min((end for end in ends if end > start.time), default=None))
    for spell in history.spells:
        # With no chat named, it only says that one may be on screen while the app opens.
        if spell.chat_id or spell.state is not State.ON_SCREEN:
            tone: Tone = "plain" if spell.state is State.ON_SCREEN else "notable"
            yield Mark(spell.state, tone, spell.since, min(spell.until, history.taken))
    for send in history.sends:
        yield Mark("tap on Send", "good", send.time)


def _life(start: Start) -> str:
    woken_for = next((reason for reason in ("service", "broadcast") if f"for {reason}" in start.instance), None)
    return f"the app runs, woken for a {woken_for}" if woken_for else "the app runs"


def _card(notice: Notice) -> str:
    return notice.text if isinstance(notice, Stray) else ": ".join(filter(None, [notice.titles["en"], notice.text]))


def _request(exchange: Exchange, now: float) -> Mark:
    words = [word for word in exchange.path.split("/") if word.replace("-", "").isalpha()]
    name = "poll" if exchange.is_poll else words[-1] if words else exchange.method
    news = exchange.receipt or ", ".join(sorted(set(exchange.outcomes.values())))
    span = (exchange.started, exchange.ended or now)
    if exchange.was_cut:
        # Hanging up is how an event stream ordinarily ends.
        return Mark(f"{name}: cut", "plain" if name == "events" else "bad", *span, routine=name == "events")
    if (exchange.status or 0) >= 400:
        return Mark(f"{name}: {exchange.status}", "notable", *span)
    if exchange.receipt or exchange.is_upload or {"completed", "failed", "waiting"} & set(exchange.outcomes.values()):
        return Mark(f"{name}: {news or exchange.status or 'under way'}", "good", *span)
    return Mark(f"{name}: {news}" if news else name, "plain", *span, routine=not exchange.is_poll)


def _write(call: BotCall) -> Mark:
    part = call.message and call.message.part
    name = f"part {part.number}/{part.of}" if part else "note" if call.message else "send"
    if call.status == 200:
        return Mark(name, "good" if part else "plain", call.time, call.ended, routine=not part)
    return Mark(f"{name}: {call.status or 'no reply'}", "notable" if call.status else "bad", call.time, call.ended)


def _agent(prompt: Prompt, now: float) -> Iterator[Mark]:
    text = " ".join(part.get("text", "") for part in prompt.parts).replace(f"({prompt.marker})", "").strip()
    if (turn := prompt.turn) is None:
        yield Mark(f"{prompt.state}: {text}", "notable", prompt.entered, prompt.deleted or now)
        return
    state = prompt.state if prompt.runs <= 1 else f"ran {prompt.runs} times"
    tone = TURN_TONES.get(prompt.state, "plain") if prompt.runs <= 1 else "bad"
    yield Mark(f"{state}: {text}", tone, max(turn.started, prompt.entered), turn.ended or now)
    for wait in turn.waits.values():
        yield Mark("asks", "notable", wait.opened, wait.closed or now)
