import re
from pathlib import Path

from dshm_e2e.core import FAULTS
from dshm_e2e.run.chaos import schedule, schedule_file
from dshm_e2e.run.chaos.schedule import Schedule, step_kinds
from dshm_e2e.run.chaos.statements import walk

RELEASED = Path(__file__).with_name("released")
"""Written by the code of bfb1dd5."""
CHAOS_DOC = Path(__file__).parents[4] / "docs" / "chaos.md"


def test_a_seed_draws_the_schedules_that_it_drew_in_the_release(monkeypatch):
    """A fault that has joined since then changes them, so it is left out here."""
    released = {name: kind for name, kind in step_kinds().items() if name in schedule.ORDER.split()}
    monkeypatch.setattr(schedule, "step_kinds", lambda: released)
    for line in (RELEASED / "drawn.txt").read_text().splitlines():
        seed, number, drawn = line.split(" ", 2)
        assert str(Schedule.draw(int(seed), int(number))) == drawn


def test_every_kind_of_step_is_drawn():
    schedules = (draw(1, number) for draw in (Schedule.draw, Schedule.draw_walk) for number in range(400))
    assert {step.name for each in schedules for step in each.steps} == set(step_kinds())


def test_a_walk_wanders_among_every_fault_and_is_saved_whole():
    walks = [Schedule.draw_walk(1, number) for number in range(400)]
    drawn = {step.name for each in walks for step in each.steps}
    assert drawn == {name for name, kind in step_kinds().items() if not kind.in_chat}
    assert all(schedule_file.loads(schedule_file.dumps(each)) == each for each in walks)
    assert {each.steps[0].name for each in walks} == {"wander"}


def test_walks_inject_every_registered_fault_but_those_that_the_docs_excuse():
    statements = (each for number in range(200) for each in walk(Schedule.draw_walk(1, number).statements()))
    called = {f"{each.receiver}.{each.method}" for each in statements}
    left_out = {call for call, fault in FAULTS.items() if not called & {call, fault.brief_call}}
    limits = CHAOS_DOC.read_text().partition("## Limits")[2]
    assert {call for call in left_out if not call.startswith("telegram.")} == set(re.findall(r"`(\w+\.\w+)`", limits))
