from dataclasses import dataclass

import pytest

from dshm_e2e.core import faults
from dshm_e2e.core.errors import Broken, Failed
from dshm_e2e.core.events import Injection
from dshm_e2e.core.faults import Fault, FaultOwner, Injector, Missed
from dshm_e2e.core.given import Given
from dshm_e2e.core.history import EventLog


@pytest.fixture
def lamp(monkeypatch):
    monkeypatch.setattr(faults, "FAULTS", {})

    class Lamp(FaultOwner, name="lamp"):
        def __init__(self):
            self.done, self.log = [], EventLog()
            self.faults = Injector(self.log, {"done": self.done})

    @dataclass
    class Dim(Fault):
        done: Given[list]
        trouble: str = ""

        call, brief_call, lasts = "lamp.dimmed", "lamp.flicker", "block"
        text = "The lamp is dimmed ({trouble})"

        def strike(self):
            self.done.append("strike")
            return "dimmer"

        def prove(self):
            self.done.append("prove")
            if self.trouble == "misses":
                raise Missed("it was off")

        def heal(self):
            self.done.append("heal")
            if self.trouble == "sticks":
                raise Broken("The dimmer is stuck")

    class Age(Dim):
        call, brief_call, lasts = "lamp.age", None, "scenario"

    return Lamp()


def test_a_registered_fault_is_a_method_that_strikes_proves_and_heals(lamp):
    with lamp.dimmed(trouble="none") as given:
        assert (given, lamp.done) == ("dimmer", ["strike"])
    [injection] = lamp.log.history().of(Injection)
    assert lamp.done == ["strike", "prove", "heal"]
    assert (injection.fault, injection.text, bool(injection.until)) == (
        "lamp.dimmed",
        "The lamp is dimmed (none)",
        True,
    )
    lamp.faults.check_entered()


def test_one_that_missed_is_broken_and_still_healed(lamp):
    with pytest.raises(Missed, match="The fault missed: it was off"):
        lamp.flicker("misses")
    assert lamp.done[-1] == "heal"


@pytest.mark.parametrize("error", [Failed("the step"), KeyboardInterrupt()])
@pytest.mark.parametrize("trouble", ["misses", "sticks"])
def test_a_block_that_raises_is_healed_and_keeps_its_own_error(lamp, trouble, error):
    with pytest.raises(type(error)), lamp.dimmed(trouble):
        raise error
    assert lamp.done == ["strike", "heal"]


def test_one_written_without_with_is_reported(lamp):
    lamp.dimmed()
    with pytest.raises(Broken, match=r"Write `with lamp.dimmed\(…\):`"):
        lamp.faults.check_entered()
    assert lamp.done == []


def test_those_that_last_for_the_scenario_are_proved_at_its_end_and_all_healed(lamp):
    lamp.age("misses")
    lamp.age("sticks")
    with pytest.raises(Missed):
        lamp.faults.prove()
    with pytest.raises(Broken, match="stuck"):
        lamp.faults.heal()
    assert lamp.done.count("heal") == 2
    assert all(injection.until for injection in lamp.log.history().of(Injection))
