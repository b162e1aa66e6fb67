"""Each result of a task from the phone is announced, or the user is told that the app has given the task up."""

import math
from collections.abc import Iterator

from dshm_e2e.core import Case, History, breached, excused, kept, promise
from dshm_e2e.mobile.alerts import due_alerts, stop_told, unable_to_post
from dshm_e2e.mobile.app.notices import Stopped
from dshm_e2e.mobile.events import Unobserved
from dshm_e2e.mobile.watches import watches


@promise("No lost alert", eventual=True)
def no_lost_alert(history: History) -> Iterator[Case]:
    for alert in due_alerts(history):
        what = f"{' and '.join(watch.send.marker for watch in alert.watches)} is {alert.outcome}"
        prompts = [watch.prompt for watch in alert.watches if watch.prompt]
        if alert.post:
            yield kept(what, *prompts, alert.post)
        elif alert.excuse:
            yield excused(f"{what}, but {alert.excuse}", *prompts)
        else:
            yield breached(f'{what}, but no "{alert.kind.label}" was posted', *prompts)
    for watch in watches(history):
        # The result may have outrun the news that ended the watch.
        if watch.end and watch.prompt and watch.heard_over == math.inf:
            what = f"{watch.send.marker} is given up as {watch.end.why}"
            if post := stop_told(history, watch):
                yield kept(what, watch.end.cause, post)
            elif obstacle := watch.dropped or next(iter(unable_to_post(history)), None):
                yield excused(f"{what}, but {obstacle.state}", watch.end.cause, obstacle)
            elif unseen := [each for each in history.of(Unobserved) if each.source == "stopped notice"]:
                yield excused(f"{what}, but {unseen[0].why}", watch.end.cause, *unseen)
            else:
                yield breached(f'{what}, but no "{Stopped.label}" was posted', watch.end.cause)
