"""What a history holds about Telegram, beside the bot's calls and the agent's answers."""

from dshm_e2e.core import Event
from dshm_e2e.mobile.telegram.calls import Place


class TaskWritten(Event):
    """By an allowed user. Its answer belongs in the same topic."""

    marker: str
    place: Place


class CopyingSet(Event):
    """Where the answers go to what the phone sends from now on."""

    place: Place | None


class RunBlocked(Event):
    """The owner is shown that its answer is blocked."""

    run: str


class RunDeleted(Event):
    """An allowed user deleted its answer from the outbox."""

    run: str
