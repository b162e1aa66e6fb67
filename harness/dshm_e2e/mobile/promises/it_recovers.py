"""With every fault healed the app is online again, unaided or after the one tap that its screen offers.

After one read that failed in passing it gets no tap.
"""

from collections.abc import Iterator

from dshm_e2e.core import Case, History, breached, excused, kept, promise
from dshm_e2e.mobile.app import looks
from dshm_e2e.mobile.app.looks import Look


@promise("It recovers")
def it_recovers(history: History) -> Iterator[Case]:
    yield from looks.unread(history)
    for look in history.of(Look):
        help_given = " and a tap on ".join([f"{look.waited_s:.0f} s", *look.tapped])
        if reason := looks.shut_out(history, look):
            yield excused(f"{look.place} cannot be online, since {reason.state}", look, reason)
        elif not look.is_in_place and (look.by_alert or look.page.link == "online"):
            continue  # Another promise is broken, and says more.
        elif trouble := looks.unrecovered(history, look):
            yield breached(f"{look.place} {trouble} after {help_given}", look)
        elif "Reconnect" in look.tapped and (failed := looks.passing_failure(history, look.time)):
            yield breached(f"{look.place} stayed offline until a tap, though only one request had failed", look, failed)
        else:
            yield kept(f"{look.place} is online after {help_given}", look)
