"""An alert stays in the shade until the user has dealt with it, or its question has closed."""

import math
from collections.abc import Iterator

from dshm_e2e.core import Case, History, Injection, breached, kept, promise
from dshm_e2e.mobile.alerts import DueAlert, due_alerts
from dshm_e2e.mobile.app import looks
from dshm_e2e.mobile.app.notices import Question, Stopped
from dshm_e2e.mobile.app.shade import AlertsSeen, Posted
from dshm_e2e.mobile.events import State
from dshm_e2e.mobile.observers.screen import Shown, Touched

# After any other fault of the phone, Android may have cleared the shade.
HARMLESS = {"phone.kill_app", "phone.switch_network", "phone.in_airplane_mode", "phone.doze", "phone.hold_write"}


@promise("Alerts stay", eventual=True)
def alerts_stay(history: History) -> Iterator[Case]:
    if unread := list(looks.unread(history)):
        yield from unread
        return
    alerts = {alert.post: alert for alert in due_alerts(history) if alert.post}
    for seen in history.of(AlertsSeen):
        posts = (post for post in history.of(Posted) if post.time < seen.time and not isinstance(post.notice, Stopped))
        for post in {post.chat_id: post for post in posts}.values():
            if post in alerts and _is_still_news(alerts[post]) and _was_left_alone(history, post, seen.time):
                if post.chat_id in seen.chat_ids:
                    yield kept(f"{post.notice!r} is still in the shade", post, seen)
                else:
                    yield breached(f"{post.notice!r} left the shade, though nobody had seen it", post, seen)


def _is_still_news(alert: DueAlert) -> bool:
    return alert.kind is not Question or (alert.closed == math.inf and not any(each.end for each in alert.watches))


def _was_left_alone(history: History, post: Posted, until: float) -> bool:
    """A gesture or a new screen may have opened its chat or swiped it away, with nothing else to show for it."""
    faults = (each for each in history.of(Injection) if each.fault.startswith("phone.") and each.fault not in HARMLESS)
    screens = (each for each in history.of(Shown) if each.page.kind != "away")
    return not (
        history.stretches({State.ON_SCREEN}, post.time, until, post.chat_id)
        or any(post.time <= each.time <= until for each in (*history.of(Touched), *screens))
        or any(each.time <= until and post.time <= (each.until or math.inf) for each in faults)
    )
