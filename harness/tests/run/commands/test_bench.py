import itertools
import json

import pytest
from typer import BadParameter

from dshm_e2e.core import Broken
from dshm_e2e.run.bench.benchmark import Benchmark, Reading
from dshm_e2e.run.bench.catalog import BENCHMARKS, RATIOS


def a_quarter(name):
    return Benchmark(name, "", "s", 1, lambda: (Reading(1, 4) for _ in itertools.count()))


def test_json_maps_the_eight_names_to_ratios(invoke, monkeypatch, capsys):
    for name in BENCHMARKS:
        monkeypatch.setitem(BENCHMARKS, name, a_quarter(name))
    assert invoke("bench", "--json") == 0
    assert json.loads(capsys.readouterr().out) == {ratio.name: 0.25 for ratio in RATIOS}
    assert len(RATIOS) == 8


def test_a_figure_that_cannot_be_measured_is_left_out_and_fails_the_command(invoke, monkeypatch, capsys):
    def broken():
        raise Broken("no Node")

    monkeypatch.setitem(BENCHMARKS, "relay_cpu", Benchmark("relay_cpu", "", "s", 1, broken))
    monkeypatch.setitem(BENCHMARKS, "core_run", a_quarter("core_run"))
    assert invoke("bench", "relay_cpu", "core_run", "--json") == 1
    printed = capsys.readouterr()
    assert json.loads(printed.out) == {"core_run": 0.25}
    assert "relay_cpu could not be measured: no Node" in printed.err


def test_an_unknown_name_is_refused_with_the_known_ones(invoke):
    with pytest.raises(BadParameter, match="Choose from core_run, app_restart"):
        invoke("bench", "relay")
