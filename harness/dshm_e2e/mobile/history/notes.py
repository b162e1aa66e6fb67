"""Where a scenario notes what it does, as it does it."""

import copy
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import allure

from dshm_e2e.mobile.history.events import Action, Send, Spell, Start, State
from dshm_e2e.mobile.history.history import History


class Notes:
    def __init__(self) -> None:
        self._history = History(began=time.time())

    @contextmanager
    def step(self, text: str) -> Iterator[None]:
        with self._action("step", text, text):
            yield

    @contextmanager
    def fault(self, text: str) -> Iterator[None]:
        with self._action("fault", text, f"Fault: {text}"):
            yield

    @contextmanager
    def cure(self, text: str) -> Iterator[None]:
        """The end of a fault that lasted."""
        with self._action("cure", text, text):
            yield

    @contextmanager
    def _action(self, kind: Literal["step", "fault", "cure"], text: str, title: str) -> Iterator[None]:
        self._history.actions.append(Action(time.time(), kind, text))
        with allure.step(title):
            yield

    def happened(self, text: str) -> None:
        """A step that takes no time."""
        with self.step(text):
            pass

    def sent(self, chat_id: str, marker: str) -> None:
        self._history.sends.append(Send(time.time(), chat_id, marker))

    def started(self, part: str, instance: str) -> None:
        self._history.starts.append(Start(time.time(), part, instance))

    def exited_unasked(self, part: str) -> None:
        self._history.unasked_exits.append(part)

    def app_died(self) -> None:
        self._history.app_deaths.append(time.time())

    def secret(self, *tokens: str) -> None:
        """These must never be seen in a log."""
        self._history.secrets.update(tokens)

    def enter(self, state: State, chat_id: str | None = None) -> None:
        self._history.spells.append(Spell(state, time.time(), chat_id=chat_id))

    def leave(self, state: State) -> None:
        for spell in self._history.spells:
            if spell.state is state and not spell.is_over:
                spell.until = time.time()

    def so_far(self) -> History:
        """A copy, to which the parts add what they saw."""
        history = copy.deepcopy(self._history)
        history.taken = time.time()
        return history
