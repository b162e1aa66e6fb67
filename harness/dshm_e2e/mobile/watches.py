"""What a history says of each task that the phone sent: what the phone heard of it, and what ended its watch."""

import functools
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from dshm_e2e.core import Event, History, Stretch
from dshm_e2e.mobile.dsh.journal import Prompt
from dshm_e2e.mobile.events import ClockJumped, Sent, State
from dshm_e2e.mobile.exchanges import FINAL_OUTCOMES, Exchange

MAX_WATCHES = 32
LIFETIME_S = 24 * 3600


@dataclass(frozen=True)
class WatchEnd:
    """Why the app may give a task up before it has heard the result. It must then tell the user."""

    time: float
    why: str
    cause: Event


@dataclass(frozen=True)
class Watch:
    send: Sent
    prompt: Prompt | None
    request_ids: frozenset[str]
    commands: tuple[Exchange, ...]
    """The requests that sent it, or read its receipt."""
    polls: tuple[Exchange, ...]
    """Those whose reply about it reached the phone, in that order."""
    dropped: Stretch | None
    """The user's own choice, which ends the watch without a word."""
    end: WatchEnd | None = None

    def heard(self, outcomes: Collection[str], since: float = 0) -> list[float]:
        """Each time that the phone was told of one of these."""
        told = (poll for poll in self.polls if any(poll.outcomes.get(id) in outcomes for id in self.request_ids))
        return [poll.arrived for poll in told if poll.arrived and (poll.ended or 0) >= since]

    @functools.cached_property
    def heard_over(self) -> float:
        return min(self.heard(FINAL_OUTCOMES), default=math.inf)


@functools.lru_cache(1)
def watches(history: History) -> list[Watch]:
    found = [_watch(history, send) for send in history.of(Sent)]
    return [replace(watch, end=_first_end(history, watch, found)) for watch in found]


def age_s(history: History, watch: Watch, at: float) -> float:
    """By the phone's clock."""
    jumps = (jump.seconds for jump in history.of(ClockJumped) if watch.send.time <= jump.time <= at)
    return at - watch.send.time + sum(jumps)


def _watch(history: History, send: Sent) -> Watch:
    exchanges = history.of(Exchange)
    ids = frozenset(exchange.request_id for exchange in exchanges if exchange.carries(send.marker))
    polls = (each for each in exchanges if each.is_poll and each.delivered and any(id in each.target for id in ids))
    prompts = (each for each in history.of(Prompt) if (each.marker, each.chat_id) == (send.marker, send.chat_id))
    return Watch(
        send,
        next(prompts, None),
        ids,
        tuple(exchange for exchange in exchanges if exchange.request_id in ids),
        tuple(sorted(polls, key=lambda poll: poll.arrived or 0)),
        next(iter(history.stretches({State.SWITCHED_OFF, State.UNPAIRED}, send.time, math.inf)), None),
    )


def _first_end(history: History, watch: Watch, others: list[Watch]) -> WatchEnd | None:
    ends = (end for end in _ends(history, watch, others) if end.time < watch.heard_over)
    return min(ends, key=lambda end: end.time, default=None)


def _ends(history: History, watch: Watch, others: list[Watch]) -> Iterator[WatchEnd]:
    send = watch.send
    for stretch in history.stretches({State.REVOKED, State.DAMAGED, State.ARCHIVED}, send.time, math.inf, send.chat_id):
        yield WatchEnd(max(stretch.time, send.time), stretch.state, stretch)
    for jump in history.of(ClockJumped):
        if jump.time >= send.time and age_s(history, watch, jump.time) >= LIFETIME_S:
            yield WatchEnd(jump.time, "it is over 24 hours old", jump)
    for poll in watch.polls:
        if poll.arrived and any(map(poll.says_gone, watch.request_ids)):
            yield WatchEnd(poll.arrived, "its chat is gone", poll)
    newer = [other for other in others if other.send.time > send.time]
    for latest in newer[MAX_WATCHES - 1 :]:
        if sum(other.send.time <= latest.send.time < other.heard_over for other in newer) >= MAX_WATCHES:
            yield WatchEnd(latest.send.time, f"{MAX_WATCHES} newer tasks are watched", latest.send)
