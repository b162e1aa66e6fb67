"""The promise that the app goes quiet once it owes nothing."""

from collections.abc import Iterator

from dshm_e2e.mobile.history.events import Send, State
from dshm_e2e.mobile.history.history import History
from dshm_e2e.mobile.notices import Ongoing


def orphans(history: History) -> Iterator[str]:
    if any(_is_owed(history, send) for send in history.sends):
        return
    if Ongoing() in history.shade:
        yield "nothing is owed, yet the ongoing card is in the shade"
    if history.app_services:
        yield f"nothing is owed, yet {', '.join(history.app_services)} is running"
    if any(exchange.is_poll and exchange.ended is None for exchange in history.exchanges):
        yield "nothing is owed, yet the app is polling for outcomes"


def _is_owed(history: History, send: Send) -> bool:
    if history.held({State.EXPIRED, State.ARCHIVED, State.DAMAGED}, send.chat_id, send.time, history.taken):
        return False
    if prompt := history.prompts.get(send.marker):
        return not prompt.is_over
    return not _was_refused(history, send)


def _was_refused(history: History, send: Send) -> bool:
    """These replies tell the phone for certain that a prompt will never run."""
    ids = history.request_ids(send.marker)
    return any(
        exchange.receipt == "rejected"
        or exchange.reply.get("error", {}).get("code") in ("recovery_hold", "rate_limited")
        for exchange in history.exchanges
        if exchange.delivered and exchange.request_id in ids
    )
