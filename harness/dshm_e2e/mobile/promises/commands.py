"""Promises about commands and their receipts."""

from collections.abc import Iterator

from dshm_e2e.mobile.history.exchanges import Exchange
from dshm_e2e.mobile.history.history import History


def run_twice(history: History) -> Iterator[str]:
    for prompt in history.prompts.values():
        if prompt.runs > 1:
            yield f"{prompt.marker} reached the agent {prompt.runs} times"
    for send in history.sends:
        accepted = _accepted_ids(history, send.marker)
        if len(accepted) > 1:
            yield f"{send.marker} was accepted under the request ids {', '.join(accepted)}"


def unsettled_receipts(history: History) -> Iterator[str]:
    settled: dict[tuple[str, str], Exchange] = {}
    for exchange in sorted((e for e in history.exchanges if e.receipt), key=lambda e: e.ended or history.taken):
        key = (exchange.token, exchange.request_id)
        first = settled.get(key)
        if first is None:
            if exchange.receipt != "pending":
                settled[key] = exchange
        elif exchange.receipt != first.receipt and not _still_pending_when_asked(exchange, first):
            yield f"the receipt of {exchange.request_id} changed from {first.receipt} to {exchange.receipt}"
    for send in history.sends:
        if _accepted_ids(history, send.marker) and send.marker not in history.prompts:
            yield f"{send.marker} was accepted, but never entered DSH's inbox"


def _accepted_ids(history: History, marker: str) -> list[str]:
    return sorted(id for id in history.request_ids(marker) if "accepted" in history.receipts(id))


def _still_pending_when_asked(exchange: Exchange, settling: Exchange) -> bool:
    """Two requests that overlap may be answered in either order."""
    return exchange.receipt == "pending" and (settling.ended is None or exchange.started < settling.ended)
