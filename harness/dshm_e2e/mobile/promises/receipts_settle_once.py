"""A receipt changes only from `pending`, and a prompt whose receipt says `accepted` is in DSH."""

from collections.abc import Iterator

from dshm_e2e.core import Case, History, breached, kept, promise
from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.watches import watches


@promise("Receipts settle once")
def receipts_settle_once(history: History) -> Iterator[Case]:
    by_command: dict[tuple[str, str], list[Exchange]] = {}
    for exchange in sorted(history.of(Exchange), key=lambda each: each.ended or history.taken):
        if exchange.receipt:
            by_command.setdefault((exchange.token, exchange.request_id), []).append(exchange)
    not_in_dsh = {id: watch.send for watch in watches(history) if not watch.prompt for id in watch.request_ids}
    for (_, request_id), told in by_command.items():
        if not (first := next((exchange for exchange in told if exchange.receipt != "pending"), None)):
            continue
        if changed := [each for each in told[told.index(first) :] if _contradicts(each, first)]:
            change = f"from {first.receipt} to {changed[0].receipt}"
            yield breached(f"the receipt of {request_id} changed {change}", first, *changed)
        elif first.receipt == "accepted" and (send := not_in_dsh.get(request_id)):
            yield breached(f"{send.marker} was accepted, but never entered DSH's inbox", send, first)
        else:
            yield kept(f"the receipt of {request_id} stayed {first.receipt}", *told)


def _contradicts(exchange: Exchange, settling: Exchange) -> bool:
    """Two requests that overlap may be answered in either order."""
    overlapped = settling.ended is None or exchange.time < settling.ended
    return exchange.receipt != settling.receipt and not (exchange.receipt == "pending" and overlapped)
