"""No screen says that DSH lacks what it took, or has what it did not take. What was typed stays until DSH has it."""

import re
from collections.abc import Iterator

from dshm_e2e.core import Case, History, breached, excused, kept, promise
from dshm_e2e.mobile.app import looks
from dshm_e2e.mobile.app.looks import Look
from dshm_e2e.mobile.dsh.journal import Prompt
from dshm_e2e.mobile.dsh.markers import MARKER
from dshm_e2e.mobile.events import Sent, State
from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.observers.screen import Shown, Touched

# How long the app may take to store a receipt and show it, and to store what is typed.
SHOWING_S = 5.0
STORING_S = 2.0


@promise("The screen tells the truth")
def screen_tells_the_truth(history: History) -> Iterator[Case]:
    yield from looks.unread(history)
    yield from _prompts_shown(history)
    for shown in history.of(Shown):
        yield from _not_sent(history, shown) if shown.page.not_sent else ()
        yield from _sending(history, shown) if shown.page.command == "sending" else ()
    for look in history.of(Look):
        yield from _draft(history, look) if look.chat_id and look.is_in_place else ()


def _prompts_shown(history: History) -> Iterator[Case]:
    sent, taken = {send.marker for send in history.of(Sent)}, {prompt.marker for prompt in history.of(Prompt)}
    first_shown: dict[str, Shown] = {}
    for shown in history.of(Shown):
        for marker in re.findall(MARKER, " ".join(shown.page.messages + shown.page.queue)):
            first_shown.setdefault(marker, shown)
    for marker, shown in first_shown.items():
        if marker in taken:
            yield kept(f"{marker} is shown as sent, and is in DSH", shown)
        elif marker in sent:
            yield breached(f"{marker} is shown as sent, but never entered DSH", shown)


def _not_sent(history: History, shown: Shown) -> Iterator[Case]:
    """After any later gesture the notice may be about another command, unless the message is still in the input."""
    if not (command := _last_command(history, shown.time)):
        return
    marker = "".join(re.findall(MARKER, command.request.get("text", ""))[-1:])
    is_touched = _is_touched(history, command.time, shown.time)
    if is_touched and not (marker and marker in shown.page.draft):
        return
    about = [each for each in history.of(Exchange) if each.request_id == command.request_id]
    later_sends = [send.time for send in history.of(Sent) if send.marker == marker and send.time > command.time]
    taken = [
        *(each for each in about if each.receipt == "accepted"),
        *(each for each in history.of(Prompt) if each.marker == marker and all(each.time < t for t in later_sends)),
    ]
    if taken:
        yield breached(f"“{shown.page.notice}” was shown for a command that DSH took", shown, command, *taken)
    elif not is_touched and all(each.receipt == "pending" for each in about):
        yield breached(f"“{shown.page.notice}” was shown for a command that was still under way", shown, *about)
    else:
        yield kept(f"“{shown.page.notice}” was shown for a command that DSH did not take", shown, command)


def _sending(history: History, shown: Shown) -> Iterator[Case]:
    command, receipt = _last_command(history, shown.until), looks.final_receipt(history, shown.until - SHOWING_S)
    if not command or _is_touched(history, command.time, shown.until):
        return
    if not (receipt and receipt.request_id == command.request_id):
        yield kept("“Sending…” did not outlive its receipt", shown, command)
    elif full := history.stretches({State.PHONE_FULL}, shown.until - SHOWING_S, shown.until):
        yield excused(f"“Sending…” outlived its receipt, but {State.PHONE_FULL}", shown, *full)
    else:
        yield breached(f"“Sending…” was shown over {SHOWING_S:g} s after its receipt", shown, receipt)


def _draft(history: History, look: Look) -> Iterator[Case]:
    """Of the last text that was typed while this chat was on the screen, if that was a prompt."""
    typings = [each for each in history.of(Touched) if each.typed is not None and each.time < look.time]
    typings = [each for each in typings if history.stretches({State.ON_SCREEN}, each.time, each.time, look.chat_id)]
    if not typings or not (markers := re.findall(MARKER, typings[-1].typed or "")) or look.page.command != "none":
        return
    typing, marker = typings[-1], markers[-1]
    is_in_input = marker in look.page.draft
    if any(prompt.marker == marker and prompt.time < look.time for prompt in history.of(Prompt)):
        ids = {each.request_id for each in history.of(Exchange) if each.carries(marker)}
        told = [e for e in history.of(Exchange) if e.request_id in ids and e.receipt == "accepted" and e.delivered]
        if not is_in_input:
            yield kept(f"{marker} left the input, and is in DSH", look)
        elif told and told[0].time < look.time:
            yield breached(f"{marker} is still in the input, though the app was told that DSH took it", look, *told)
    elif is_in_input:
        yield kept(f"{marker} is not in DSH, and stayed in the input", look)
    elif lost := [
        *history.stretches({State.UNPAIRED}, typing.time, look.time),
        *history.stretches({State.KILLED, State.PHONE_FULL}, typing.time, typing.time + STORING_S),
    ]:
        yield excused(f"{marker} is gone from the input, but {lost[0].state}", look, *lost)
    else:
        yield breached(f"{marker} is gone from the input, and never entered DSH", look, typing)


def _last_command(history: History, before: float) -> Exchange | None:
    return next((each for each in reversed(history.of(Exchange)) if each.is_command and each.time < before), None)


def _is_touched(history: History, start: float, end: float) -> bool:
    return any(start < touch.time < end for touch in history.of(Touched))
