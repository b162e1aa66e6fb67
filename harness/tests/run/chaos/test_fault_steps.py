"""A fault that run/chaos has never heard of."""

from datetime import timedelta

import pytest

from dshm_e2e.core import FAULTS, Broken, Fault
from dshm_e2e.mobile.chaos_steps import ChaosStep, Effect
from dshm_e2e.mobile.faults.link import Unreachable
from dshm_e2e.run.chaos import schedule_file
from dshm_e2e.run.chaos.scenario import as_text
from dshm_e2e.run.chaos.schedule import Schedule, step_kinds
from dshm_e2e.run.chaos.shrink import shrink


@pytest.fixture
def register(monkeypatch):
    def register(kind, call):
        kind.call = call
        monkeypatch.setitem(FAULTS, call, kind)
        step_kinds.cache_clear()

    yield register
    step_kinds.cache_clear()


@pytest.fixture
def tunnel(register):
    class Tunnel(Fault, kw_only=True):
        length: timedelta

        lasts = "block"
        chaos = (ChaosStep("tunnel", 5, Effect.CUTS_OFF, {"length": timedelta(seconds=3)}),)

    register(Tunnel, "phone.in_tunnel")


def schedule(*steps):
    return schedule_file.loads("\n".join(["schedule 1", "route relay", *steps]))


def test_it_is_drawn_saved_and_shrunk_to(tunnel):
    def fails(candidate):
        return "tunnel" in str(candidate)

    drawn = next(filter(fails, (Schedule.draw(1, number) for number in range(50))))
    assert schedule_file.loads(schedule_file.dumps(drawn)) == drawn
    assert shrink(drawn, lambda candidates: next(filter(fails, candidates), None)) == Schedule(
        drawn.route, schedule("tunnel").steps
    )


def test_it_is_printed_with_its_arguments_and_their_imports(tunnel):
    text = as_text(schedule("tunnel", "heal", "look"))
    assert text.startswith("import datetime\n")
    assert text.splitlines()[-4:] == [
        "    with phone.in_tunnel(length=datetime.timedelta(seconds=3)):",
        "        pass",
        "    phone.reopen(chat)",
        "    phone.open(chat)",
    ]


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        (["tunnel", "send"], "send needs a connection"),
        (["tunnel", "tunnel"], "tunnel needs no tunnel that still lasts"),
        (["switch-off", "tunnel"], "tunnel needs a phone that is on"),
    ],
)
def test_its_effect_decides_what_is_possible(tunnel, steps, said):
    with pytest.raises(ValueError, match=said):
        schedule(*steps)


def test_one_that_declares_nothing_stays_out_though_its_base_class_is_in(register):
    before = list(step_kinds())
    register(type("Quiet", (Unreachable,), {}), "network.quiet")
    assert list(step_kinds()) == before


@pytest.mark.parametrize("name", ["send", "kill-app", "Two words"])
def test_a_name_that_a_file_could_not_tell_apart_is_refused(register, name):
    register(type("Twin", (Unreachable,), {"chaos": (ChaosStep(name, 1),)}), "network.twin")
    with pytest.raises(Broken, match="Twin cannot call a step"):
        step_kinds()
