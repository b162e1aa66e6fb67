"""The stack and what the fixtures would give a scenario, for a benchmark that has no pytest around it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass

from dshm_e2e.core import Failed
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.mobile.api.host import Host
from dshm_e2e.mobile.chat import Chat
from dshm_e2e.mobile.computer import Computer
from dshm_e2e.mobile.scenario import Scenario
from dshm_e2e.mobile.stack.stack import Stack
from dshm_e2e.run import subrun
from dshm_e2e.run.lanes import startup
from dshm_e2e.run.options import Options


@dataclass(frozen=True)
class BenchFixtures:
    scenario: Scenario
    computer: Computer
    host: Host
    chat: Chat

    def turn_ended_at(self) -> float:
        """When the chat's last turn ended, by DSH's journal, which rounds down to the millisecond."""
        return float(max(event["time"] for event in self.host.journal(self.chat) if event["type"] == "turn/end") / 1000)


def local_lane(*, with_phone: bool = False) -> AbstractContextManager[startup.RunningLane]:
    return startup.started(Options(), with_phone=with_phone)


@contextmanager
def local_stack() -> Iterator[Stack]:
    with local_lane() as lane:
        yield lane.stack


def prepare() -> None:
    startup.prepare(Options(), with_phone=True)


def run_green(arguments: list[str], sandbox: Sandbox, on_line: Callable[[str], object] = str) -> None:
    """Runs scenarios as `make e2e` does. A figure from a red run would mean nothing."""
    for result in subrun.run(arguments, sandbox.directory / "report", on_line).values():
        if result.status != "passed":
            raise Failed(f"{result.name} is {result.status}: {result.first_line}")


@contextmanager
def fresh_fixtures(stack: Stack) -> Iterator[BenchFixtures]:
    """With a new relay and plugin, whose rate limits nothing has used."""
    with closing(Scenario(stack)) as scenario:
        scenario.begin()
        yield BenchFixtures(scenario, scenario.computer, scenario.host, scenario.computer.create_chat())
