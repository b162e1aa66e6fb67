import itertools

from hypothesis import given, settings
from hypothesis import strategies as st

from dshm_e2e.run.bench.benchmark import Benchmark, Reading, in_turns, percentile


def benchmark(*readings, name="speed", at_most=0.8):
    return Benchmark(name, "", "s", at_most, lambda: (reading for reading in itertools.cycle(readings)))


def test_a_ratio_is_taken_within_each_repeat_and_shown_with_its_spread():
    result = benchmark(Reading(1, 2), Reading(9, 10), Reading(2, 20, "a note")).measure(3)
    assert str(result) == "speed: 0.5 = 2 s ÷ 10 s; 0.1 to 0.9 in 3 repeats; target 0.8 met\n    a note"


def test_a_missed_target_is_called_so():
    assert str(benchmark(Reading(1500), at_most=150).measure(1)) == "speed: 1500 s; target 150 MISSED"


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(), min_size=1), st.integers(1, 100))
def test_a_percentile_is_the_least_sample_that_so_many_do_not_exceed(samples, percent):
    found = percentile(samples, percent)
    assert sum(s < found for s in samples) * 100 < percent * len(samples) <= sum(s <= found for s in samples) * 100


def test_the_sides_take_turns_and_the_first_round_does_not_count():
    taken = iter([900, 900, 1, 10, 2, 20, 6, 60])
    assert in_turns(taken.__next__, taken.__next__, 3) == Reading(2, 20)
