import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer import BadParameter

from dshm_e2e.core.errors import Broken
from dshm_e2e.run.bench.catalog import FIGURES, RATIOS
from dshm_e2e.run.bench.figure import Figure, Reading, percentile


def figure(*readings, name="speed", at_most=0.8):
    return Figure(name, "", "s", at_most, lambda: (reading for reading in itertools.cycle(readings)))


def test_a_ratio_is_taken_within_each_repeat_and_shown_with_its_spread():
    result = figure(Reading(1, 2), Reading(9, 10), Reading(2, 20, "a note")).measure(3)
    assert str(result) == "speed: 0.5 = 2 s ÷ 10 s; 0.1 to 0.9 in 3 repeats; target 0.8 met\n    a note"


def test_a_missed_target_is_called_so():
    assert str(figure(Reading(1500), at_most=150).measure(1)) == "speed: 1500 s; target 150 MISSED"


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(), min_size=1), st.integers(1, 100))
def test_a_percentile_is_the_least_sample_that_so_many_do_not_exceed(samples, percent):
    found = percentile(samples, percent)
    assert sum(s < found for s in samples) * 100 < percent * len(samples) <= sum(s <= found for s in samples) * 100


def test_json_maps_the_eight_names_to_ratios(invoke, monkeypatch, capsys):
    for name in FIGURES:
        monkeypatch.setitem(FIGURES, name, figure(Reading(1, 4), name=name))
    assert invoke("bench", "--json") == 0
    assert json.loads(capsys.readouterr().out) == {ratio.name: 0.25 for ratio in RATIOS}
    assert len(RATIOS) == 8


def test_a_figure_that_cannot_be_measured_is_left_out_and_fails_the_command(invoke, monkeypatch, capsys):
    def broken():
        raise Broken("no Node")

    monkeypatch.setitem(FIGURES, "relay_cpu", Figure("relay_cpu", "", "s", 1, broken))
    monkeypatch.setitem(FIGURES, "core_run", figure(Reading(1, 4)))
    assert invoke("bench", "relay_cpu", "core_run", "--json") == 1
    printed = capsys.readouterr()
    assert json.loads(printed.out) == {"core_run": 0.25}
    assert "relay_cpu could not be measured: no Node" in printed.err


def test_an_unknown_name_is_refused_with_the_known_ones(invoke):
    with pytest.raises(BadParameter, match="Choose from core_run, app_restart"):
        invoke("bench", "relay")
