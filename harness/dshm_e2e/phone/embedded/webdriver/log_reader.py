"""Logcat, as WebDriver's log commands give it."""

import itertools

from dshm_e2e.phone.embedded.system.logcat import LogBuffer


class LogReader:
    def __init__(self, log: LogBuffer) -> None:
        self._log = log
        self._last = log.lines[-1] if log.lines else None

    def unread(self) -> list[dict[str, object]]:
        """The lines since the last call, or since the session began."""
        new = list(itertools.takewhile(lambda line: line is not self._last, reversed(self._log.lines)))
        self._last = new[0] if new else self._last
        return [
            {"timestamp": line.epoch_ms, "level": "ALL", "message": line.threadtime(epoch=False)} for line in new[::-1]
        ]
