"""Waiting with a deadline, for something that can be looked at."""

import time
from collections.abc import Callable

from dshm_e2e.core.errors import Failed

DEADLINE_S = 30.0
FIRST_PAUSE_S = 0.02
LONGEST_PAUSE_S = 0.2
LONGEST_LIMITED_PAUSE_S = 2.0


def until[T](
    wanted: str,
    look: Callable[[], T],
    holds: Callable[[T], object] = bool,
    *,
    within_s: float = DEADLINE_S,
    error: Callable[[str], Exception] = Failed,
    rate_limited: bool = False,
) -> T:
    """Looks until what it sees holds, and returns that. Pass `error=Broken` where the harness is the one to blame.

    `rate_limited` is for a look that counts against a rate limit.
    """
    deadline = time.monotonic() + within_s
    pause_s = FIRST_PAUSE_S
    while not holds(seen := look()):
        if time.monotonic() > deadline:
            raise error(f"Wanted {wanted} within {within_s:g} s, but saw {seen!r}")
        time.sleep(pause_s)
        pause_s = min(pause_s * 3, LONGEST_LIMITED_PAUSE_S) if rate_limited else min(pause_s * 1.5, LONGEST_PAUSE_S)
    return seen
