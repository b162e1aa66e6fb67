"""What a history holds about Telegram, beside the bot's calls and the agent's answers."""

from dataclasses import dataclass

from dshm_e2e.core.events import Event
from dshm_e2e.mobile.telegram.calls import Place


@dataclass(frozen=True)
class TaskWritten(Event):
    """By an allowed user. Its answer belongs in the same topic."""

    marker: str
    place: Place


@dataclass(frozen=True)
class CopyingSet(Event):
    """Where the answers go to what the phone sends from now on."""

    place: Place | None


@dataclass(frozen=True)
class RunBlocked(Event):
    """The owner is shown that its answer is blocked."""

    run: str


@dataclass(frozen=True)
class RunDeleted(Event):
    """An allowed user deleted its answer from the outbox."""

    run: str
