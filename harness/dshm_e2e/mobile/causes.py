"""What a history shows of why a step may have waited in vain."""

from dshm_e2e.core import DEADLINE_S, History, Injection, Step
from dshm_e2e.mobile.events import Sent
from dshm_e2e.mobile.exchanges import Exchange

# The request that a step waited for may have been made just before the wait began.
RECENT_S = DEADLINE_S + 10


def likely(history: History) -> str | None:
    """For the history as it was when the step failed. It states facts, and leaves the conclusion to the reader."""
    began = max((step.time for step in history.of(Step)), default=history.taken)
    since = min(history.taken - RECENT_S, began)
    request = _request_that_failed(history, since, began)
    return request or _fault_that_lasted(history) or _prompt_never_sent(history, since)


def _request_that_failed(history: History, since: float, step_began: float) -> str | None:
    """One that no later request of its route has made good. A command says more than a read."""
    latest = {each.route: each for each in history.of(Exchange) if each.time >= since}
    told = [(each, trouble) for each in latest.values() if (trouble := _trouble(each, step_began))]
    if not told:
        return None
    exchange, trouble = max(told, key=lambda pair: (pair[0].method == "POST", pair[0].time))
    return f"The phone's {exchange.route} {trouble}"


def _trouble(exchange: Exchange, step_began: float) -> str | None:
    error = exchange.reply.get("error", {})
    code = f" ({error['code']})" if "code" in error else ""
    if (exchange.status or 0) >= 400:
        return f"was refused with {exchange.status}{code}"
    if exchange.receipt in ("rejected", "uncertain"):
        return f"got the receipt {exchange.receipt}{code}"
    # Streams and polls are meant to stay open, and to be hung up on.
    if exchange.is_poll or exchange.path.endswith("/events"):
        return None
    # The app hangs up on a read whenever the user leaves its screen, so one that ended earlier says nothing.
    if exchange.method == "GET" and (exchange.ended or step_began) < step_began:
        return None
    return "was cut off" if exchange.was_cut else "has had no reply" if exchange.ended is None else None


def _fault_that_lasted(history: History) -> str | None:
    last_step = max((step.time for step in history.of(Step)), default=history.began)
    lasting = (each for each in history.of(Injection) if each.lasting and (each.until or history.taken) > last_step)
    return next((f"The fault “{each.text}” was in force" for each in lasting), None)


def _prompt_never_sent(history: History, since: float) -> str | None:
    for sent in history.of(Sent)[-1:]:
        if sent.time >= since and not any(each.carries(sent.marker) for each in history.of(Exchange)):
            return "No request with the last prompt reached the computer"
    return None
