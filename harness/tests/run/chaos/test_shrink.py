import pytest

from dshm_e2e.run.chaos import schedule_file
from dshm_e2e.run.chaos.schedule import Schedule
from dshm_e2e.run.chaos.shrink import shrink

DRAWN = [Schedule.draw(1, number) for number in range(400)]


@pytest.mark.parametrize(("culprit", "shortest"), [("kill-app", 1), ("finish", 2), ("desktop-delete", 3)])
def test_shrinking_keeps_the_failure_and_leaves_no_spare_step(culprit, shortest):
    def fails(candidate):
        return any(step.name == culprit for step in candidate.steps)

    lengths = []
    for drawn in filter(fails, DRAWN[:150]):
        shrunk = shrink(drawn, lambda candidates: next(filter(fails, candidates), None))
        assert fails(shrunk)
        for place in range(len(shrunk.steps)):
            assert not fails(Schedule.of_possible(shrunk.route, shrunk.steps[:place] + shrunk.steps[place + 1 :]))
        lengths.append(len(shrunk.steps))
    assert (min(lengths), max(lengths) <= 5) == (shortest, True)


def test_every_candidate_can_be_saved_and_loaded():
    def none_fails(candidates):
        assert [schedule_file.loads(schedule_file.dumps(each)) for each in candidates] == candidates

    shrink(schedule_file.loads("schedule 1\nroute relay\nsend other\nfinish other\nkill-app"), none_fails)
