"""Promises about alerts. They count posts, because the shade hides a repeat."""

from collections.abc import Iterator
from dataclasses import dataclass

from dshm_e2e.mobile.history.events import Post, State
from dshm_e2e.mobile.history.history import History
from dshm_e2e.mobile.history.prompts import Prompt
from dshm_e2e.mobile.notices import Answer, Error, Notice, Ongoing, Question, Stopped
from dshm_e2e.mobile.promises import stops
from dshm_e2e.mobile.promises.stops import CLOCK_SLACK_S, POSTING_S

# While one of these holds the app cannot hear anything, and it catches up afterwards.
DEAF = {State.FORCE_STOPPED, State.LOCKED, State.REFUSED}
# These end a watch for good.
FORGETFUL = {State.NOTIFICATIONS_OFF, State.ARCHIVED, State.EXPIRED}


@dataclass(frozen=True)
class Cause:
    """An event in the journal that calls for one alert."""

    kind: type[Notice]
    time: float
    prompts: tuple[Prompt, ...]
    outcome: str
    lapsed: bool = False
    """A question that is no longer open."""

    @property
    def chat_id(self) -> str:
        return self.prompts[0].chat_id


def lost(history: History) -> Iterator[str]:
    for cause in _match(history).unannounced:
        if not _excused(history, cause):
            markers = " and ".join(prompt.marker for prompt in cause.prompts)
            yield f'{markers} is {cause.outcome}, but no "{cause.kind.titles["en"]}" was posted'
    yield from stops.untold(history)


def false(history: History) -> Iterator[str]:
    for post in _match(history).uncaused:
        earlier = [other for other in history.posts if other.time < post.time and _alike(other, post)]
        if not earlier:
            yield f"{post.notice!r} was posted, but no task sent from the phone had come to that"
        elif not any(0 <= death - earlier[-1].time <= POSTING_S for death in history.app_deaths):
            yield f"{post.notice!r} was posted {len(earlier) + 1} times"
    yield from stops.needless(history)


@dataclass(frozen=True)
class _Matching:
    unannounced: list[Cause]
    uncaused: list[Post]


def _match(history: History) -> _Matching:
    """Gives each post to a cause before it, one that is owed an alert if there is any."""
    waiting = sorted(_causes(history), key=lambda cause: (_excused(history, cause), cause.time))
    uncaused = []
    for post in sorted(history.posts, key=lambda post: post.time):
        cause = next((cause for cause in waiting if _explains(cause, post)), None)
        if cause:
            waiting.remove(cause)
        elif not isinstance(post.notice, Ongoing | Stopped):
            uncaused.append(post)
    return _Matching(waiting, uncaused)


def _explains(cause: Cause, post: Post) -> bool:
    return type(post.notice) is cause.kind and post.chat_id == cause.chat_id and cause.time <= post.time + CLOCK_SLACK_S


def _alike(one: Post, other: Post) -> bool:
    return (one.notice, one.chat_id) == (other.notice, other.chat_id)


def _causes(history: History) -> Iterator[Cause]:
    """Prompts that share a turn share its alerts."""
    by_turn: dict[int, list[Prompt]] = {}
    for prompt in history.sent_prompts():
        if prompt.turn:
            by_turn.setdefault(id(prompt.turn), []).append(prompt)
    for prompts in map(tuple, by_turn.values()):
        turn = prompts[0].turn
        assert turn
        for wait in turn.waits.values():
            yield Cause(Question, wait.opened, prompts, "waiting", lapsed=wait.closed is not None)
        if turn.ended is not None and turn.ending in ("completed", "failed"):
            yield Cause(Answer if turn.ending == "completed" else Error, turn.ended, prompts, turn.ending)


def _excused(history: History, cause: Cause) -> bool:
    if cause.lapsed or history.held(DEAF, cause.chat_id, history.taken, history.taken):
        return True
    heard = _heard(history, cause)
    sent = max(prompt.entered for prompt in cause.prompts)
    if history.held(FORGETFUL, cause.chat_id, sent, heard + POSTING_S if heard else history.taken):
        return True
    if heard is None:
        return _was_given_up(history, cause)
    if cause.kind is Error:
        return False
    # An answer may be read from the chat's own stream, before any poll has told of it.
    since = cause.time if cause.kind is Answer and _was_streamed(history, cause) else heard
    return history.held({State.ON_SCREEN}, cause.chat_id, since, heard + POSTING_S)


def _was_given_up(history: History, cause: Cause) -> bool:
    """For a good reason, and the user was told."""
    told = {ending.send.marker for ending in stops.endings(history) if stops.was_told(history, ending)}
    return all(prompt.marker in told for prompt in cause.prompts)


def _was_streamed(history: History, cause: Cause) -> bool:
    return any(
        exchange.path.endswith(f"/{cause.chat_id}/events") and exchange.status == 200
        for exchange in history.exchanges
        if (exchange.ended or history.taken) >= cause.time
    )


def _heard(history: History, cause: Cause) -> float | None:
    """When the phone was first told."""
    ids = {request_id for prompt in cause.prompts for request_id in history.request_ids(prompt.marker)}
    times = (
        exchange.ended
        for exchange in history.exchanges
        if exchange.delivered and exchange.ended and exchange.ended >= cause.time
        if any(exchange.outcomes.get(request_id) == cause.outcome for request_id in ids)
    )
    return min(times, default=None)
