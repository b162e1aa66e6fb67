"""What a schedule has done so far, and the statements that do it.

It holds only what the schedule itself decides, such as which task runs. What the product owes is left to the promises.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from dshm_e2e.mobile.chaos_steps import ChaosStep, Effect
from dshm_e2e.run.chaos.statements import Invocation, Variable, walk

CHATS = ("chat", "other")

phone, wanderer = Variable("phone"), Variable("wanderer")


@dataclass
class PlannedChat:
    variable: Variable
    running: Variable | None = None
    asking: bool = False
    queue: list[Variable] = field(default_factory=list)

    @property
    def task(self) -> Variable:
        assert self.running
        return self.running

    def end_turn(self, *, well: bool) -> Variable:
        """After a turn that did not end well, DSH leaves its queue idle until the next prompt."""
        ended = self.task
        self.running, self.asking = self.queue.pop(0) if well and self.queue else None, False
        return ended


@dataclass
class Plan:
    relayed: bool
    statements: list[Invocation] = field(default_factory=list)
    chats: dict[str, PlannedChat] = field(default_factory=lambda: {name: PlannedChat(Variable(name)) for name in CHATS})
    blocks: list[tuple[ChaosStep, list[Invocation]]] = field(default_factory=list)
    """The faults that last until `heal`, each with the list that takes the statements until then."""
    to_the_end: list[ChaosStep] = field(default_factory=list)
    uses: Counter[str] = field(default_factory=Counter)
    from_phone: dict[Variable, bool] = field(default_factory=dict)
    """For every task so far."""
    kills: int = 0
    app_alive: bool = True
    """For certain. A kill must prove that it struck."""
    force_stopped: bool = False
    disturbed: bool = False
    """The app may not have noticed yet that a connection is gone."""
    is_walk: bool = False
    """Its user has wandered, so the plan no longer knows what the chats hold."""

    @property
    def lasting(self) -> list[ChaosStep]:
        return [*self.to_the_end, *(step for step, _ in self.blocks)]

    @property
    def online(self) -> bool:
        return not self.under(Effect.CUTS_OFF | Effect.SWITCHES_OFF | Effect.ENDS_RELAY | Effect.LOCKS_SCREEN)

    @property
    def _body(self) -> list[Invocation]:
        return self.blocks[-1][1] if self.blocks else self.statements

    def under(self, effects: Effect) -> bool:
        return any(step.effect & effects for step in self.lasting)

    def add(self, *statements: Invocation) -> None:
        self._body.extend(statements)

    def begin(self, step: ChaosStep, manager: Invocation) -> None:
        body: list[Invocation] = []
        self.add(replace(manager, body=body))
        self.blocks.append((step, body))

    def leave_unmended(self, step: ChaosStep) -> None:
        self.blocks.append((step, self._body))

    def heal(self) -> None:
        step, _ = self.blocks.pop()
        self.add(*map(Invocation.of, step.mended_by))

    def go_home(self) -> None:
        if [*walk(self.statements)][-1:] != [phone.go_home()]:
            self.add(phone.go_home())

    def new_task(self, chat: PlannedChat, *, from_phone: bool) -> tuple[Variable, str]:
        """Returns its prompt too."""
        number = len(self.from_phone) + 1
        task = Variable(f"task{number}")
        self.from_phone[task] = from_phone
        chat.queue.append(task)
        chat.running = chat.running or chat.queue.pop(0)
        return task, f"Task {number}"

    def take_up_phone(self, chat: PlannedChat) -> None:
        if self.disturbed:
            self.add(phone.reopen(chat.variable))
        self.app_alive, self.force_stopped, self.disturbed = True, False, False

    def open(self, chat: PlannedChat) -> None:
        """A user who wanders stays on whatever the app shows."""
        if self.is_walk:
            self.add(wanderer.return_to_app())
            self.app_alive, self.force_stopped = True, False
        else:
            self.take_up_phone(chat)
            self.add(phone.open(chat.variable))

    def wander(self, seed: int) -> None:
        self.add(wanderer.wander(seed))
        if not self.lasting:
            self.add(wanderer.look())
        self.is_walk, self.app_alive, self.force_stopped = True, True, False

    def wind_up(self) -> None:
        """Ends every fault and task, so that the phone owes nothing and no promise is excused."""
        while self.blocks:
            self.heal()
        for chat in self.chats.values():
            if chat.asking:
                self.add(chat.task.answer_on_desktop("Yes"))
            while chat.running:
                self.add(chat.end_turn(well=True).finish("Done"))
            self.add(*(task.delete_on_desktop() for task in chat.queue))
        if self.is_walk:
            self.add(wanderer.end())
        if self.force_stopped:
            self.add(wanderer.return_to_app() if self.is_walk else phone.open_app())


class Need(NamedTuple):
    text: str
    """It is shown when a schedule asks for the impossible."""
    is_met: Callable[[Plan, PlannedChat], object]


class StepKind(NamedTuple):
    weight: int
    needs: Sequence[Need]
    play: Callable[[Plan, PlannedChat], None]
    in_chat: bool
    is_fault: bool
