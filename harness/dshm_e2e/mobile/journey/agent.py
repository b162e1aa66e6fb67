"""The agent's part in a journey. A fault may have ended a task, so each move is for whatever runs in the chat now."""

from contextlib import suppress

from dshm_e2e.core import Failed, until
from dshm_e2e.mobile.chat import Chat
from dshm_e2e.mobile.dsh.probe import Probe
from dshm_e2e.mobile.dsh.script import ASK_USER
from dshm_e2e.mobile.task import Task

# DSH starts a queued prompt at once, unless the turn before it did not end well.
STARTING_S = 2.0
CHOICE, REASON = "Go on?", "Why?"


class Agent:
    def __init__(self, probe: Probe) -> None:
        self._probe = probe
        self.tasks: list[Task] = []
        """All that may have been sent."""

    def task_in(self, chat: Chat, state: str) -> Task | None:
        """The newest that is in this state."""
        return next((each for each in reversed(self.tasks) if each.chat_id == chat.id and each.state == state), None)

    def say(self, chat: Chat, text: str) -> None:
        if task := self._at_work(chat):
            task.say(text)

    def ask(self, chat: Chat) -> None:
        if (task := self._at_work(chat)) and not task.script.lacks(ASK_USER):
            choice = {"id": "choice", "question": CHOICE, "options": [{"label": "Yes"}, {"label": "No"}]}
            options = [{"label": "Time"}, {"label": "Money"}]
            reason = {"id": "reason", "question": REASON, "options": options, "multi_select": True}
            task.script.call(ASK_USER, {"questions": [choice, reason]})
            task.wait_until("waiting")

    def fail(self, chat: Chat, message: str) -> None:
        if task := self._at_work(chat):
            task.fail(message)

    def finish(self, chat: Chat, text: str) -> None:
        """Ends the turn, with whatever was steered into it."""
        if not (first := self._at_work(chat)):
            return
        answered: list[Task] = []

        def answer() -> str:
            # In this order, or the task could be the next turn's.
            if (task := self._being_answered(chat)) and task not in answered and first.state == "running":
                answered.append(task)
                task.script.finish(text)
            return first.state

        until(f"the turn of “{first.text}” to end", answer, lambda state: state != "running")

    def answer_on_desktop(self, chat: Chat) -> None:
        if task := self.task_in(chat, "waiting"):
            card = until("a question on the desktop", lambda: self._probe.question_cards(chat.id))[0]
            answers = [{"id": "choice", "selected": ["No"]}, {"id": "reason", "selected": [], "custom": "At my desk"}]
            self._probe.call("answer", eventId=card["eventId"], answers=answers)
            task.wait_until("running")

    def stop_on_desktop(self, chat: Chat) -> None:
        if task := self._at_work(chat) or self.task_in(chat, "waiting"):
            chat.stop_on_desktop()
            task.wait_until("stopped")
            self._probe.call("idle", sessionId=chat.id)

    def end_all(self, chat: Chat) -> None:
        self.answer_on_desktop(chat)
        while self._at_work(chat):
            self.finish(chat, "Done")
        while task := self.task_in(chat, "queued"):
            task.delete_on_desktop()

    def _at_work(self, chat: Chat) -> Task | None:
        with suppress(Failed):
            until("a start", chat.read, lambda now: now.activity != "idle" or not now.queue, within_s=STARTING_S)
        if chat.read().activity != "running":
            return None

        def asked_about() -> Task | None:
            task = self._being_answered(chat)
            return task if task and task.script.times_asked() else None

        # The turn may be one that no task of ours began, such as a greeting, and end by itself.
        until("the model to be asked", lambda: asked_about() or chat.read().activity != "running")
        return asked_about()

    def _being_answered(self, chat: Chat) -> Task | None:
        """Of the tasks that share a turn, the model follows the one that reached it last."""
        running = {task.text: task for task in self.tasks if task.chat_id == chat.id and task.state == "running"}
        return next((running[text] for text in reversed(chat.read().messages) if text in running), None)
