"""Tells the scripted model what to do with one prompt."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from dshm_e2e.core import Mistake
from dshm_e2e.core.control import Control
from dshm_e2e.mobile.dsh.markers import new_marker

ASK_USER = "ask_user_question"


@dataclass(frozen=True)
class Script:
    """Moves are queued, so they may be given before DSH asks. Until the next one comes, the turn keeps running."""

    model: Control
    marker: str = field(default_factory=new_marker)

    def marked(self, text: str) -> str:
        """The text of a prompt that follows this script."""
        return f"{text} ({self.marker})"

    def times_asked(self) -> int:
        return int(self.model.call("asked", marker=self.marker))

    def lacks(self, tool: str) -> bool:
        """Whether DSH has asked the model without offering it this tool. That depends on the chat's preset."""
        offered = self.model.call("tools", marker=self.marker)
        return offered is not None and tool not in offered

    def say(self, text: str) -> None:
        self._move(text=text)

    def finish(self, text: str) -> None:
        self._move(text=text, stop="end_turn")

    def run_out_of_tokens(self, text: str) -> None:
        self._move(text=text, stop="max_tokens")

    def fail(self, message: str) -> None:
        self._move(error=message)

    def call(self, tool: str, arguments: Mapping[str, object]) -> None:
        if self.lacks(tool):
            raise Mistake(f"The agent of this chat has no tool called {tool!r}. Check the name, and the chat's preset.")
        self._move(tool=tool, arguments=arguments, stop="tool_use")

    def ask(self, question: str, *options: str) -> None:
        choices = [{"label": label} for label in options]
        self.call(ASK_USER, {"questions": [{"id": "q1", "question": question, "options": choices}]})

    def ask_approval(self) -> None:
        reason = "The scenario wants an approval"
        access = {"sandbox_permissions": "danger-full-access", "justification": reason}
        self.call("bash", {"command": "true", "description": reason, **access})

    def _move(self, **move: object) -> None:
        self.model.call("move", marker=self.marker, **move)
