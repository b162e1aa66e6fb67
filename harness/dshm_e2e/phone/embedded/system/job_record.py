"""One job: what the app asked for, and when it is due."""

import enum
from dataclasses import dataclass

from pydantic import BaseModel

from dshm_e2e.phone.embedded.system.radios import Transport

STOPS_PER_FAILURE = 3
LONGEST_BACKOFF_MS = 5 * 60 * 60_000

type JobKey = tuple[str | None, int]
"""The namespace and the id."""


class JobStopReason(enum.IntEnum):
    """As `JobParameters` numbers them."""

    CANCELLED_BY_APP = 1
    TIMEOUT = 3
    DEVICE_STATE = 4
    CONSTRAINT_CONNECTIVITY = 7


class JobRequest(BaseModel, frozen=True):
    """A `JobInfo`, whose builder has already held it to Android's least period and backoff."""

    id: int
    service: str
    namespace: str | None = None
    parcel: str = ""
    """All of it, for the app to get back."""
    latency_ms: int = 0
    deadline_ms: int | None = None
    period_ms: int | None = None
    flex_ms: int = 0
    networks: frozenset[Transport] | None = None
    """Those that will do. None if it needs no network."""
    charging: bool = False
    device_idle: bool = False
    persisted: bool = False
    expedited: bool = False
    backoff_ms: int = 30_000
    linear_backoff: bool = False

    @property
    def key(self) -> JobKey:
        return self.namespace, self.id


@dataclass
class JobRun:
    token: int
    until_ms: int
    forced: bool
    stop_reason: JobStopReason | None = None


class JobRecord:
    """Its times count from the boot."""

    def __init__(self, request: JobRequest, now_ms: int, boot_epoch_ms: int) -> None:
        self.request = request
        self.boot_epoch_ms = boot_epoch_ms
        self.run: JobRun | None = None
        self.failures = self.system_stops = 0
        self.deadline_ms = None if request.deadline_ms is None else now_ms + request.deadline_ms
        self._period_end_ms = now_ms + (request.period_ms or 0)
        self.earliest_ms = self._period_end_ms - request.flex_ms if request.period_ms else now_ms + request.latency_ms

    def overdue(self, now_ms: int) -> bool:
        return self.deadline_ms is not None and self.deadline_ms <= now_ms

    def back_off(self, now_ms: int, *, own_fault: bool) -> None:
        """A job that the system stopped, or whose process died, is held back only every third time."""
        self.failures += own_fault
        self.system_stops += not own_fault
        attempts = self.failures + self.system_stops // STOPS_PER_FAILURE
        factor = attempts if self.request.linear_backoff or not attempts else 1 << (attempts - 1)
        self.earliest_ms = now_ms + min(self.request.backoff_ms * factor, LONGEST_BACKOFF_MS)
        self.deadline_ms = None

    def next_period(self, now_ms: int, period_ms: int) -> None:
        """A run that came late counts for the period in which it ended."""
        missed = max(now_ms - self._period_end_ms, 0) // period_ms
        self._period_end_ms += (missed + 1) * period_ms
        if self._period_end_ms - self.request.flex_ms < now_ms:
            self._period_end_ms += period_ms
        self.earliest_ms = self._period_end_ms - self.request.flex_ms
        self.failures = self.system_stops = 0

    def rebase(self, boot_epoch_ms: int) -> None:
        """Android stores a job's times as dates, so they hold through a reboot."""
        shift_ms, self.boot_epoch_ms = self.boot_epoch_ms - boot_epoch_ms, boot_epoch_ms
        self.earliest_ms += shift_ms
        self._period_end_ms += shift_ms
        if self.deadline_ms is not None:
            self.deadline_ms += shift_ms
