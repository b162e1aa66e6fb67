import pytest

from dshm_e2e.core import Broken, EventLog, Failed, Fault, FaultOwner, Given, Injection, Injector, Miss, Missed, faults


@pytest.fixture
def lamp(monkeypatch):
    monkeypatch.setattr(faults, "FAULTS", {})

    class Lamp(FaultOwner, name="lamp"):
        def __init__(self):
            self.done, self.log = [], EventLog()
            self.faults = Injector(self.log, {"done": self.done})

    class Dim(Fault):
        done: Given[list]
        trouble: str = ""

        call, brief_call, lasts = "lamp.dimmed", "lamp.flicker", "block"
        text = "The lamp is dimmed ({trouble})"

        def strike(self):
            if self.trouble == "misses at once":
                raise Missed("there is no lamp")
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
    [injection] = lamp.log.history().of(Injection)
    assert list(injection.lines())[-1].text.startswith("Not healed" if trouble == "sticks" else "Healed")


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
    ends = [(bool(each.until), each.healed) for each in lamp.log.history().of(Injection)]
    assert ends == [(True, True), (True, False)]


def test_where_misses_are_allowed_each_is_recorded_and_the_scenario_goes_on(lamp):
    lamp.faults.allow_misses()
    lamp.flicker("misses")
    lamp.flicker("none")
    with lamp.dimmed("misses at once"):
        lamp.done.append("body")
    lamp.age("misses")
    lamp.faults.prove()
    assert [miss.fault for miss in lamp.log.history().of(Miss)] == ["lamp.dimmed", "lamp.dimmed", "lamp.age"]
    assert lamp.done == [*["strike", "prove", "heal"] * 2, "body", "strike", "prove"]


def test_allowing_misses_hides_no_error_of_the_block_or_of_healing(lamp):
    lamp.faults.allow_misses()
    with pytest.raises(Missed, match="a step"), lamp.dimmed():
        raise Missed("a step")
    with pytest.raises(Broken, match="stuck"):
        lamp.flicker("sticks")


def test_wrong_arguments_are_refused_with_the_right_ones(lamp):
    with pytest.raises(Broken, match=r"Call it as `lamp.dimmed\(trouble: str = ''\)`: too many"):
        lamp.dimmed("one", "two")
