"""How DSH treats the plugin's calls of one method of its session controller, and the prompts that it has taken."""

from collections.abc import Callable
from dataclasses import KW_ONLY

from dshm_e2e.core import Fault, Given, Missed, until
from dshm_e2e.mobile.chaos_steps import ChaosStep, Effect
from dshm_e2e.mobile.dsh.probe import DshTrap, Probe


class HoldCalls(Fault):
    """Has DSH leave calls of this method unanswered. It gives a function that waits until so many are held."""

    probe: Given[Probe]
    method: str

    call, lasts = "host.holding", "block"
    text = "DSH holds every {method}"

    def strike(self) -> Callable[[int], int]:
        self.probe.hold(self.method)
        return self._wait_until_held

    def prove(self) -> None:
        self._wait_until_held()

    def heal(self) -> None:
        self.probe.heal(self.method)

    def _wait_until_held(self, count: int = 1) -> int:
        wanted = f"DSH to hold {count} of the plugin's calls of {self.method}"
        return until(wanted, lambda: self.probe.struck(self.method), lambda held: held >= count, error=Missed)


class SlowTo(HoldCalls):
    """Does the same as `host.holding`, for a scenario that has no `host`."""

    call = "computer.slow_to"
    chaos = (ChaosStep("dsh-holds-prompts", 1, Effect.SURPRISES, {"method": "prompt"}),)


class FailCalls(Fault):
    """Has DSH fail calls of this method with this error code."""

    probe: Given[Probe]
    method: str
    code: str

    call, lasts = "host.failing", "block"
    text = "DSH fails every {method} with {code}"
    chaos = (ChaosStep("dsh-fails-prompts", 1, Effect.SURPRISES, {"method": "prompt", "code": "internal"}),)

    def strike(self) -> None:
        self.probe.fail(self.method, self.code)

    def prove(self) -> None:
        if not self.probe.struck(self.method):
            raise Missed(f"the plugin never called {self.method}")

    def heal(self) -> None:
        self.probe.heal(self.method)


class HoldCall(Fault):
    """Stops the plugin's next call of this method short of DSH, or its result short of the plugin, and gives a trap."""

    probe: Given[Probe]
    method: str
    _: KW_ONLY
    after: bool = False

    call, lasts = "computer.hold_call", "scenario"
    chaos = (
        ChaosStep(
            "slow-follow", 1, Effect.SURPRISES, {"method": "follow"}, decide=lambda trap: trap.release(after_s=3)
        ),
    )

    def __str__(self) -> str:
        return f"The next call of {self.method} is held {'after' if self.after else 'before'} DSH has it"

    def strike(self) -> DshTrap:
        self._trap = self.probe.trap(self.method, after=self.after)
        return self._trap

    def prove(self) -> None:
        if not self._trap.is_caught():
            raise Missed(f"the plugin never called {self.method}")


class HoldStep(Fault):
    """Stops DSH's next step when it has taken its prompts from the queue and the agent has none. It gives a trap."""

    probe: Given[Probe]

    call, lasts = "computer.hold_step", "scenario"
    text = "DSH's next step is held before the agent has its prompts"
    chaos = (ChaosStep("slow-step", 1, Effect.SURPRISES, decide=lambda trap: trap.release(after_s=3)),)

    def strike(self) -> DshTrap:
        self._trap = self.probe.trap("step", after=False)
        return self._trap

    def prove(self) -> None:
        if not self._trap.is_caught():
            raise Missed("DSH began no step")
