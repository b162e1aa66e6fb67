"""The promise that no part crashes, and that the product's logs are safe to share."""

import re
from collections.abc import Iterator

from dshm_e2e.mobile.dsh.markers import MARKER
from dshm_e2e.mobile.history.history import History

PRODUCT = ("plugin", "relay", "app")
EVIDENCE_LINES = 25

# As Python, Android and Node.js report an exception that nothing caught.
_CRASH = re.compile(r"^.*(Traceback \(most recent call last\)|FATAL EXCEPTION|^Node\.js v\d)", re.MULTILINE)


def crashes_and_leaks(history: History) -> Iterator[str]:
    for part in history.unasked_exits:
        yield f"the {part} exited although nothing had stopped it"
    for part in (*PRODUCT, "dsh"):
        log = history.logs.get(part, "")
        if crash := _CRASH.search(log):
            evidence = "\n".join(log[crash.start() :].splitlines()[:EVIDENCE_LINES])
            yield f"the {part} had an uncaught exception\n{evidence}"
    for part in PRODUCT:
        log = history.logs.get(part, "")
        if any(secret in log for secret in history.secrets):
            yield f"the {part} wrote a token to its log"
        if marker := re.search(MARKER, log):
            yield f"the {part} wrote the text of {marker[0]} to its log"
