"""A schedule: how one is drawn, and the scenario that it stands for."""

import random
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from dshm_e2e.run.chaos.moves import MOVES
from dshm_e2e.run.chaos.world import CHATS, World

ROUTES = ("relay", "direct")
ROUTE_WEIGHTS = (2, 1)
CHAT_WEIGHTS = (4, 1)
LENGTHS = (5, 10)


@dataclass(frozen=True)
class Step:
    move: str
    chat: str = CHATS[0]

    def __str__(self) -> str:
        return self.move if self.chat == CHATS[0] else f"{self.move} {self.chat}"

    @property
    def is_fault(self) -> bool:
        return MOVES[self.move].is_fault

    def play(self, world: World) -> bool:
        """Does nothing, and says so, if it is not possible now."""
        move, chat = MOVES[self.move], world.chats[self.chat]
        if possible := bool(move.possible(world, chat)):
            move.play(world, chat)
        return possible


@dataclass(frozen=True)
class Schedule:
    """Every step is possible in its place."""

    route: str
    steps: tuple[Step, ...]

    @classmethod
    def of_possible(cls, route: str, steps: Iterable[Step]) -> Self:
        """Leaves out the steps that are not."""
        world = World(route == "relay")
        return cls(route, tuple(step for step in steps if step.play(world)))

    @classmethod
    def draw(cls, seed: int, number: int) -> Self:
        """It begins with a send, since a phone that owes nothing can break few promises."""
        chance = random.Random(f"{seed}/{number}")
        [route] = chance.choices(ROUTES, ROUTE_WEIGHTS)
        world, steps, length = World(route == "relay"), [Step("send")], chance.randint(*LENGTHS)
        steps[0].play(world)
        while len(steps) < length:
            [move] = chance.choices(list(MOVES), [move.weight for move in MOVES.values()])
            [chat] = chance.choices(CHATS, CHAT_WEIGHTS) if MOVES[move].in_chat else CHATS[:1]
            if (step := Step(move, chat)).play(world):
                steps.append(step)
        return cls(route, tuple(steps))

    def __str__(self) -> str:
        return f"{', '.join(map(str, self.steps))} ({self.route})"

    def scenario(self, name: str) -> str:
        """A test function, for `module`. It asserts little, since the promises are checked after it."""
        world = World(self.route == "relay")
        if any(step.chat != CHATS[0] for step in self.steps):
            world.write(f'{CHATS[1]} = computer.create_chat("Other")')
        for step in self.steps:
            step.play(world)
        world.wind_up()
        body = "".join(f"    {line}\n" for line in world.lines)
        wanted = [f"{each}: {each.title()}" for each in ("computer", "network") if re.search(rf"\b{each}\.", body)]
        route = "" if world.relayed else '@pytest.mark.parametrize("route", ["direct"])\n'
        fixtures = ", ".join(["phone: Phone", "chat: Chat", *wanted])
        return f'{route}def {name}({fixtures}) -> None:\n    """{self}"""\n{body}'


def module(scenarios: Iterable[str]) -> str:
    """The scenarios under the imports that they need."""
    text = "\n\n".join(scenarios)
    types = [name for name in ("Chat", "Computer", "Network", "Phone") if f": {name}" in text]
    marks = "import pytest\n\n" if "@pytest." in text else ""
    return f"{marks}from dshm_e2e import {', '.join(types)}\n\n\n{text}"
