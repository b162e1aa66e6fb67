"""One prompt: the scenario plays the agent's part in it, and checks what became of it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from dshm_e2e.core import EventLog, Failed, until
from dshm_e2e.core.arguments import checked
from dshm_e2e.mobile.dsh.journal import Ending, Prompt, read_prompts
from dshm_e2e.mobile.dsh.probe import JournalEvent, Probe
from dshm_e2e.mobile.dsh.script import Script
from dshm_e2e.mobile.receipts import Receipts

type TaskState = Literal["absent", "queued", "deleted", "running", "waiting"] | Ending
type Receipt = Literal["pending", "accepted", "rejected", "uncertain"]
type Outcome = Literal["unknown", "queued", "running", "waiting", "completed", "failed", "rejected"]


@dataclass(frozen=True)
class Attachment:
    """As DSH stored it."""

    name: str
    media_type: str | None
    data: bytes = field(repr=False)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


@checked
@dataclass
class Task:
    """One prompt. With it the scenario plays the agent, and checks what became of the prompt."""

    text: str
    chat_id: str = field(repr=False)
    script: Script = field(repr=False)
    _log: EventLog = field(repr=False)
    _probe: Probe = field(repr=False)
    _receipts: Receipts = field(repr=False)

    def say(self, text: str) -> None:
        """The agent streams this and goes on working."""
        with self._log.step(f"The agent says “{text}”"):
            self.script.say(text)

    def finish(self, text: str) -> None:
        """The agent answers and ends its turn. It returns once DSH's journal shows that."""
        with self._log.step(f"The agent answers “{text}”"):
            self.script.finish(text)
            self.wait_until("completed")

    def will_answer(self, text: str) -> None:
        """The agent ends its turn with this as soon as it gets the prompt. Nothing is waited for."""
        with self._log.step(f"The agent will answer “{text}”"):
            self.script.finish(text)

    def yield_to_steering(self, text: str) -> None:
        """The agent ends its reply, and goes on with what was steered into its turn."""
        with self._log.step(f"The agent says “{text}” and takes the next step"):
            self.script.finish(text)

    def run_out_of_tokens(self) -> None:
        """The model stops in mid-answer, which fails the turn."""
        with self._log.step("The model runs out of tokens"):
            self.script.run_out_of_tokens("The answer begins, and")
            self.wait_until("failed")

    def ask_approval(self) -> None:
        """The agent asks for leave to run a command, and waits."""
        with self._log.step("The agent asks for an approval"):
            self.script.ask_approval()
            self.wait_until("waiting")

    def fail(self, message: str) -> None:
        """The model fails with this message, which ends the turn."""
        with self._log.step(f"The model fails with “{message}”"):
            self.script.fail(message)
            self.wait_until("failed")

    def ask(self, question: str, *options: str) -> None:
        """The agent asks a question with these options, and waits."""
        with self._log.step(f"The agent asks “{question}”"):
            self.script.ask(question, *options)
            self.wait_until("waiting")

    def answer_on_desktop(self, option: str) -> None:
        """The desktop answers the open question."""
        with self._log.step(f"The desktop answers “{option}”"):
            self._probe.answer(self.chat_id, option)
            self.wait_until("running")

    def delete_on_desktop(self) -> None:
        """The desktop deletes the prompt from the queue."""
        with self._log.step(f"The desktop deletes “{self.text}” from the queue"):
            item_id = self.wait_until_in_dsh().item_id
            self._probe.controller("updateQueue", sessionId=self.chat_id, itemId=item_id, action={"kind": "remove"})
            self.wait_until("deleted")

    @property
    def runs(self) -> int:
        """How many times the prompt has reached the agent."""
        return prompt.runs if (prompt := self._prompt()) else 0

    @property
    def state(self) -> str:
        """By DSH's journal: absent, queued, deleted, running, waiting, completed, failed or stopped."""
        return prompt.state if (prompt := self._prompt()) else "absent"

    def summary(self) -> str:
        """Why it failed, as the plugin told the phone. The wording is the plugin's own."""
        wanted = f"the phone to be told why “{self.text}” failed"
        return until(wanted, lambda: self._receipts.summaries(self.script.marker))[-1]

    def attachments(self) -> list[Attachment]:
        """Lists the files that came with the prompt, as DSH stored them."""
        return [
            Attachment(
                part["attachment"].get("name", ""),
                part["attachment"].get("mediaType"),
                self._probe.attachment(self.chat_id, part),
            )
            for part in self.wait_until_in_dsh().attachments
        ]

    def expect_files(self, files: Mapping[str, bytes]) -> None:
        """The agent got exactly these, by name, byte for byte."""
        with self._log.step(f"Expect the agent to have got {', '.join(files)} intact"):
            wanted = sorted((name, len(data), hashlib.sha256(data).hexdigest()) for name, data in files.items())
            got = sorted((file.name, len(file.data), file.sha256) for file in self.attachments())
            if got != wanted:
                raise Failed(f"Wanted the files (name, bytes, SHA-256) {wanted}, but the agent got {got}")

    def answers(self) -> list[list[str]]:
        """The options that the agent was given for each question of the chat's latest `ask`."""
        return [answer["selected"] for answer in self._answers()]

    def own_answers(self) -> list[str]:
        """The user's own words for each of those questions. They are empty where there were none."""
        return [answer.get("custom", "") for answer in self._answers()]

    def wait_until_at_work(self) -> None:
        """Waits until the model has been asked, by when DSH has the turn on disk."""
        until(f"the model to be asked about “{self.text}”", self.script.times_asked)

    def wait_until(self, state: TaskState) -> None:
        """Waits until DSH's journal shows this state."""
        until(f"“{self.text}” to be {state} in DSH's journal", lambda: self.state, lambda seen: seen == state)

    def wait_until_in_dsh(self, error: type[Exception] = Failed) -> Prompt:
        """Waits until the prompt is in DSH's journal, in any state."""
        prompt = until(f"“{self.text}” to reach DSH", self._prompt, error=error)
        assert prompt
        return prompt

    def expect(self, *, receipt: Receipt, outcome: Outcome) -> None:
        """Checks what the plugin tells the phone about this task."""
        with self._log.step(f"Expect the receipt {receipt} and the outcome {outcome}"):
            self._receipts.expect(self.script.marker, self.text, receipt=receipt, outcome=outcome)

    def _answers(self) -> list[dict[str, Any]]:
        def results() -> list[JournalEvent]:
            return [event for event in self._probe.journal(self.chat_id) if event["type"] == "tool/result"]

        result = until("the agent to get an answer", results)[-1]["data"]["message"]["content"][0]["text"]
        return list(json.loads(result)["answers"])

    def _prompt(self) -> Prompt | None:
        return read_prompts(self.chat_id, self._probe.journal(self.chat_id)).get(self.script.marker)
