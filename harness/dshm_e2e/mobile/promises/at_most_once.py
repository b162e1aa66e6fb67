"""No prompt reaches the agent twice, whichever chats it turns up in, and the app repeats no command by itself."""

from collections.abc import Iterator
from itertools import pairwise

from dshm_e2e.core import Case, History, breached, kept, promise
from dshm_e2e.mobile.dsh.journal import Prompt
from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.observers.screen import Touched
from dshm_e2e.mobile.watches import watches


@promise("At most once")
def at_most_once(history: History) -> Iterator[Case]:
    yield from _prompts(history)
    yield from _other_commands(history)


def _prompts(history: History) -> Iterator[Case]:
    sent = {watch.send.marker: watch for watch in watches(history)}
    for marker in dict.fromkeys([*(prompt.marker for prompt in history.of(Prompt)), *sent]):
        prompts = [prompt for prompt in history.of(Prompt) if prompt.marker == marker]
        watch = sent.get(marker)
        accepted = [each for each in watch.commands if each.receipt == "accepted"] if watch else []
        if (runs := sum(prompt.runs for prompt in prompts)) > 1:
            yield breached(f"{marker} reached the agent {runs} times", *prompts)
        elif len(prompts) > 1:
            yield breached(f"{marker} entered {len(prompts)} chats", *prompts)
        elif prompts and watch and not watch.prompt:
            yield breached(f"{marker} entered another chat than it was sent to", watch.send, *prompts)
        elif len(ids := sorted({each.request_id for each in accepted})) > 1:
            yield breached(f"{marker} was accepted under the request ids {', '.join(ids)}", *accepted)
        elif prompts:
            yield kept(f"{marker} entered DSH once", *prompts)


def _other_commands(history: History) -> Iterator[Case]:
    """They have no marker, so the same one is known by its path and its words. Only a gesture may give it anew."""
    touches = [touch.time for touch in history.of(Touched)]
    commands = [each for each in history.of(Exchange) if each.is_command and not each.is_message]
    for first, second in pairwise(each for each in commands if touches and each.time > touches[0]):
        if _meaning(first) == _meaning(second) and first.request_id != second.request_id:
            if any(first.time < time < second.time for time in touches):
                yield kept(f"{second.route} was given again by the user", first, second)
            else:
                yield breached(f"{second.route} was given again under a new request id, with no gesture", first, second)


def _meaning(command: Exchange) -> tuple[object, ...]:
    return command.token, command.path, {**command.request, "requestId": None}
