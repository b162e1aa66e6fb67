"""Follows one prompt through the journal to its final text."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from dshm_plugin.dsh.channel import Json
from dshm_plugin.outcomes.fold import Progress, Unreadable, fold


@dataclass
class Run:
    id: str
    progress: Progress
    reached_dsh: bool = False
    _texts: list[str] = field(default_factory=list)

    def read(self, events: Iterable[Json]) -> None:
        """Passes over the events that it has already read."""
        for event in events:
            if event["seq"] >= self.progress.next_seq and not self.progress.is_final:
                try:
                    self.progress = fold(self.progress, self.id, [event])
                    self._gather(event)
                except (KeyError, TypeError, AttributeError) as error:
                    raise Unreadable(f"event {event['seq']} has an unknown form") from error
                self.reached_dsh |= self.progress.status != "unknown"

    @property
    def text(self) -> str:
        """What the agent wrote after the last tool call of the prompt's turn."""
        return "\n\n".join(self._texts) if self.progress.is_final else ""

    @property
    def awaited(self) -> set[str]:
        """A name for each open question and approval, which is the same after a restart."""
        return {name for _, name in self.progress.awaited} if self.progress.status == "waiting" else set()

    @property
    def is_over(self) -> bool:
        """True only at the end of the journal: steering, too, takes a prompt out of the queue for a moment."""
        progress = self.progress
        was_dropped = self.reached_dsh and progress.status == "unknown" and progress.open_turn is None
        return progress.is_final or progress.status == "rejected" or was_dropped

    @property
    def remark(self) -> str:
        """What a reader must be told beside the text, once the run is over."""
        match self.progress.status:
            case "completed":
                return "" if self.text else "The task is done. The agent wrote no answer."
            case "failed":
                return f"The task failed. {self.progress.summary or ''}".strip()
            case "rejected" if self.progress.terminal_reason:
                return "The task was stopped."
            case "rejected":
                return "The task was taken out of DSH's queue, and did not run."
        return "The task ended without an answer."

    def _gather(self, event: Json) -> None:
        match event["type"], event["data"]:
            case (("turn/start" | "tool/call"), _):
                self._texts.clear()
            case "assistant/message", {"message": {"content": content}}:
                self._texts += [each["text"] for each in content if each["type"] == "text" and each["text"].strip()]
