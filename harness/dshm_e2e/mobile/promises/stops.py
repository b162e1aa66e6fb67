"""When the app may give a task up, and the notification that it then owes in place of the result."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from dshm_e2e.mobile.history.events import Post, Send, State
from dshm_e2e.mobile.history.history import History
from dshm_e2e.mobile.notices import Answer, Error, Stopped

MAX_WATCHES = 32
# How far the phone's clock may be off after correction. Android reports times in whole milliseconds.
CLOCK_SLACK_S = 0.05
# How long the app may take from hearing a result to posting it, and from posting it to noting that it did.
POSTING_S = 2.0

ENDING_STATES = {State.REFUSED, State.EXPIRED, State.DAMAGED, State.ARCHIVED}


@dataclass(frozen=True)
class Ending:
    """Something that ends the watch of a task whose result the phone has not heard."""

    send: Send
    time: float
    why: str


def endings(history: History) -> Iterator[Ending]:
    heard = {send: _heard_end(history, send) for send in history.sends}
    for send in history.sends:
        candidates = [*_by_state(history, send), *_by_reply(history, send), *_by_limit(send, heard)]
        if ahead := [ending for ending in candidates if ending.time < heard[send]]:
            yield min(ahead, key=lambda ending: ending.time)


def was_told(history: History, ending: Ending) -> bool:
    return any(
        isinstance(post.notice, Stopped) and _concerns(post, ending.send) and post.time >= ending.time - CLOCK_SLACK_S
        for post in history.posts
    )


def untold(history: History) -> Iterator[str]:
    for ending in endings(history):
        chat_id = ending.send.chat_id
        if (
            ending.send.marker in history.prompts
            and not was_told(history, ending)
            # The result may have outrun the news that ended the watch.
            and _heard_end(history, ending.send) > history.taken
            and not history.held({State.FORCE_STOPPED, State.LOCKED}, chat_id, history.taken, history.taken)
            and not history.held({State.NOTIFICATIONS_OFF}, chat_id, ending.send.time, history.taken)
        ):
            yield f'{ending.send.marker} is given up as {ending.why}, but no "{Stopped.titles["en"]}" was posted'


def needless(history: History) -> Iterator[str]:
    posts = [post for post in history.posts if isinstance(post.notice, Stopped)]
    for post in posts:
        # A damaged record cannot say whether it held any task.
        damaged = history.held({State.DAMAGED}, "", history.began, post.time + CLOCK_SLACK_S)
        if not damaged and not any(_was_awaited(history, send, post) for send in history.sends):
            yield f"{post.notice!r} was posted, but the app was waiting for no such task"
    for first, second in combinations(posts, 2):
        tasks = sum(_was_awaited(history, send, second) for send in history.sends)
        died = any(0 <= death - first.time <= POSTING_S for death in history.app_deaths)
        if (first.notice, first.chat_id) == (second.notice, second.chat_id) and tasks < 2 and not died:
            yield f"{second.notice!r} was posted twice"


def _was_awaited(history: History, send: Send, post: Post) -> bool:
    prompt = history.prompts.get(send.marker)
    ended = prompt.turn.ended if prompt and prompt.turn else None
    announced = ended is not None and any(
        isinstance(other.notice, Answer | Error) and other.chat_id == send.chat_id and ended <= other.time < post.time
        for other in history.posts
        if other.time >= _heard_end(history, send) - CLOCK_SLACK_S
    )
    return _concerns(post, send) and send.time <= post.time + CLOCK_SLACK_S and not announced


def _concerns(post: Post, send: Send) -> bool:
    return post.chat_id in (None, send.chat_id)


def _heard_end(history: History, send: Send) -> float:
    """When the phone was first told that the task is over."""
    ids = history.request_ids(send.marker)
    return min(
        (
            exchange.ended
            for exchange in history.exchanges
            if exchange.delivered and exchange.ended
            if any(exchange.outcomes.get(each) in ("completed", "failed", "rejected") for each in ids)
        ),
        default=float("inf"),
    )


def _by_state(history: History, send: Send) -> Iterator[Ending]:
    for spell in history.spells:
        if spell.state in ENDING_STATES and spell.chat_id in (None, send.chat_id) and spell.since >= send.time:
            yield Ending(send, spell.since, spell.state)


def _by_reply(history: History, send: Send) -> Iterator[Ending]:
    ids = history.request_ids(send.marker)
    for exchange in history.exchanges:
        if exchange.delivered and exchange.ended and any(map(exchange.says_gone, ids)):
            yield Ending(send, exchange.ended, "its chat is gone")


def _by_limit(send: Send, heard: dict[Send, float]) -> Iterator[Ending]:
    newer = [other for other in heard if other.time > send.time]
    for latest in newer[MAX_WATCHES - 1 :]:
        if sum(other.time <= latest.time < heard[other] for other in newer) >= MAX_WATCHES:
            yield Ending(send, latest.time, f"{MAX_WATCHES} newer tasks are watched")
