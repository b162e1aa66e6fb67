"""The alerts that a history calls for, the excuse that each has if any, and the post that delivered it."""

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from dshm_e2e.core import History, Injection, Stretch
from dshm_e2e.mobile.app.notices import Answer, Error, Notice, Question, Stopped
from dshm_e2e.mobile.app.shade import Posted
from dshm_e2e.mobile.events import State
from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.watches import Watch, watches

# How far the phone's clock may be off after correction. Android reports times in whole milliseconds.
CLOCK_SLACK_S = 0.05
# How long the app may take from hearing a result to posting it, and from posting it to noting that it did.
POSTING_S = 2.0
# How long it may take to hear of a result when nothing is in its way, and how long after a fault that holds again.
HEARING_S = 10.0
RECOVERY_S = 30.0

UNABLE_TO_POST = {State.FORCE_STOPPED, State.LOCKED, State.PERMISSION_REFUSED, State.NOT_WOKEN}
LOSING_REPLIES = {State.KILLED, State.CUT_OFF, State.NO_NETWORK, State.LOSING_CONNECTIONS}


@dataclass(frozen=True)
class DueAlert:
    """Something in the journal that calls for one alert. Tasks that share a turn share its alerts."""

    kind: type[Notice]
    outcome: str
    time: float
    watches: tuple[Watch, ...]
    closed: float = math.inf
    """When a question stopped being open."""
    excuse: str | None = None
    post: Posted | None = None

    @property
    def chat_id(self) -> str:
        return self.watches[0].send.chat_id

    def is_told_by(self, post: Posted) -> bool:
        return (type(post.notice), post.chat_id) == (self.kind, self.chat_id) and self.time <= post.time + CLOCK_SLACK_S


@functools.lru_cache(1)
def due_alerts(history: History) -> list[DueAlert]:
    """Each post goes to an alert before it, one without an excuse if there is any."""
    alerts = [replace(alert, excuse=_excuse(history, alert)) for alert in _called_for(history)]
    alerts.sort(key=lambda alert: (alert.excuse is not None, alert.time))
    for post in history.of(Posted):
        for place, alert in enumerate(alerts):
            if not alert.post and alert.is_told_by(post):
                alerts[place] = replace(alert, post=post)
                break
    return alerts


def stop_told(history: History, watch: Watch) -> Posted | None:
    """The notification that says that the app has given this task up."""
    posts = (post for post in history.of(Posted) if isinstance(post.notice, Stopped) and concerns(post, watch))
    return next((post for post in posts if watch.end and post.time >= watch.end.time - CLOCK_SLACK_S), None)


def concerns(post: Posted, watch: Watch) -> bool:
    return post.chat_id in (None, watch.send.chat_id)


def unable_to_post(history: History) -> list[Stretch]:
    """These excuse only while they hold. Afterwards the app must catch up."""
    return history.stretches(UNABLE_TO_POST, history.taken, math.inf)


def _called_for(history: History) -> Iterator[DueAlert]:
    by_turn: dict[tuple[str, int], list[Watch]] = {}
    for watch in watches(history):
        if watch.prompt and watch.prompt.turn:
            by_turn.setdefault((watch.send.chat_id, watch.prompt.turn.number), []).append(watch)
    for sharing in map(tuple, by_turn.values()):
        turn = sharing[0].prompt and sharing[0].prompt.turn
        assert turn
        for wait in turn.waits:
            # A prompt that is steered into the turn stays queued for as long as the question is open.
            closed = wait.closed or math.inf
            if asking := tuple(each for each in sharing if each.prompt and (each.prompt.reached or 0) < closed):
                yield DueAlert(Question, "waiting", wait.opened, asking, closed)
        if turn.ended is not None and turn.ending in ("completed", "failed"):
            yield DueAlert(Answer if turn.ending == "completed" else Error, turn.ending, turn.ended, sharing)


def _excuse(history: History, alert: DueAlert) -> str | None:
    excuses = [_excuse_of(history, alert, watch) for watch in alert.watches]
    return excuses[0] if all(excuses) else None


def _excuse_of(history: History, alert: DueAlert, watch: Watch) -> str | None:
    """An obstacle excuses an alert only if it came before the app had its chance to post."""
    heard = math.inf
    for told in (time for time in watch.heard({alert.outcome}, alert.time) if time <= alert.closed + POSTING_S):
        if alert.kind is not Error and history.stretches({State.ON_SCREEN}, told, told + POSTING_S, alert.chat_id):
            return State.ON_SCREEN
        if not history.stretches(LOSING_REPLIES, told - POSTING_S, told + POSTING_S):
            heard = told
            break
    for since, why in _obstacles(history, alert, watch, heard):
        if since <= heard + POSTING_S and not (heard == math.inf and _had_time_to_hear(history, alert.time, since)):
            return why
    return None


def _obstacles(history: History, alert: DueAlert, watch: Watch, heard: float) -> Iterator[tuple[float, str]]:
    if alert.closed < heard:
        yield alert.closed, "the question was closed before the phone heard of it"
    if watch.end and (heard == math.inf or stop_told(history, watch)):
        yield watch.end.time, f"it was given up as {watch.end.why}"
    for stretch in filter(None, [watch.dropped, *unable_to_post(history)]):
        yield stretch.time, stretch.state
    if alert.kind is Answer:
        yield from ((time, "the answer was read in its chat") for time in _shown_live(history, alert))


def _shown_live(history: History, alert: DueAlert) -> Iterator[float]:
    """When the screen showed the chat while its stream was open and the link carried it."""
    streams = [each for each in history.of(Exchange) if each.streams(alert.chat_id)]
    for shown in history.stretches({State.ON_SCREEN}, alert.time, math.inf, alert.chat_id):
        for stream in streams:
            since = max(alert.time, shown.time, stream.time)
            if since <= min(shown.until or math.inf, stream.ended or math.inf) and not history.stretches(
                {State.CUT_OFF, State.NO_NETWORK}, since, since
            ):
                yield since


def _had_time_to_hear(history: History, since: float, until: float) -> bool:
    start, end = since - RECOVERY_S, since + HEARING_S
    faulted = any(each.time <= end and start <= (each.until or math.inf) for each in history.of(Injection))
    return end < until and not faulted and not history.stretches(UNABLE_TO_POST, start, end)
