"""No prompt reaches the agent twice, whichever chats it turns up in."""

from collections.abc import Iterator

from dshm_e2e.core import Case, History, breached, kept, promise
from dshm_e2e.mobile.dsh.journal import Prompt
from dshm_e2e.mobile.watches import watches


@promise("At most once")
def at_most_once(history: History) -> Iterator[Case]:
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
