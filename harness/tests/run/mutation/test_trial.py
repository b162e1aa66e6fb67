"""From the recorded runs to the shares, with the results of the runs given."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from dshm_e2e.run.coverage.line_map import GreenRun
from dshm_e2e.run.mutation import building, order, runs, trial
from dshm_e2e.run.mutation.mutants import Mutant
from dshm_e2e.run.mutation.summary import MutationSummary
from dshm_e2e.run.report.scenario_result import ScenarioResult

MUTANT = Mutant("relay-1", "relay", "a.py", 1, "drop a statement", "pass\n", "the diff\n", {"a.py": 0b10})


def covered(name, lines=0b10, seconds=1):
    return GreenRun(name, seconds, {"a.py": lines})


@pytest.fixture
def tried(monkeypatch):
    """`statuses` are those with the mutant. Where they end, the time is up."""

    def tried(statuses, red_without=()):
        def run_listed(tests, arguments, out, on_result):
            for test in tests:
                without = "failed" if test in red_without else "passed"
                status = statuses.get(test) if "--patch=p" in arguments else without
                if status:
                    on_result(ScenarioResult(test, status, node_id=test))
                if status != "passed":
                    return

        monkeypatch.setattr(runs, "run_listed", run_listed)
        return trial.try_mutant(MUTANT, Path("p"), [(f"kind {name}", covered(name)) for name in "ab"], 300)

    return tried


@pytest.mark.parametrize(
    ("statuses", "red_without", "fate", "kind"),
    [
        ({"a": "passed", "b": "failed"}, "", "caught", "kind b"),
        ({"a": "failed", "b": "failed"}, "", "caught", "kind a"),
        ({"a": "broken", "b": "failed"}, "", "caught", "kind b"),
        ({"a": "failed", "b": "failed"}, "a", "caught", "kind b"),
        ({"a": "failed", "b": "passed"}, "a", "broken", None),
        ({"a": "broken", "b": "broken"}, "", "broken", None),
        ({"a": "passed", "b": "passed"}, "", "survived", None),
        ({"a": "passed"}, "", "out of time", None),
    ],
)
def test_only_a_failure_that_the_mutant_causes_is_a_catch(tried, statuses, red_without, fate, kind):
    result = tried(statuses, red_without)
    assert (result.fate, result.kind) == (fate, kind)


def test_every_mutant_that_is_not_caught_lowers_the_share_and_is_shown(tried):
    unreached = trial.try_mutant(replace(MUTANT, name="app-1", part="app"), Path("p"), [], 300)
    trials = [tried({"a": "failed"}), tried({"a": "broken"}), unreached]
    summary = MutationSummary(1, "", {"kind a": 1, "kind b": 1}, trials, lambda mutant: f"again {mutant.name}")

    assert summary.shares() == {
        "overall": {"caught": 1, "of": 3},
        "by_part": {"app": {"caught": 0, "of": 1}, "relay": {"caught": 1, "of": 2}},
        "by_kind": {"kind a": {"caught": 1, "of": 3}, "kind b": {"caught": 0, "of": 3}},
    }
    assert "a.py:1: not reached\nthe diff\nRepeat it with: again app-1\n" in "\n".join(summary.lines())


def test_runs_that_reach_the_mutant_come_in_turns_and_new_lines_first():
    one = [covered("wide", 0b01110), covered("same", 0b01110, 2), covered("new", 0b10010, 3), covered("far", 0b100)]
    queue = order.to_meet(MUTANT, {"one": one, "other": [covered("other")]}, 300)
    assert [run.test for _, run in queue] == ["wide", "other", "new", "same"]


def test_a_mutant_that_does_not_compile_is_replaced_by_the_next(tmp_path):
    drawn = [replace(MUTANT, name=f"relay-{n}", text=text) for n, text in enumerate(["a", "return", "b", "c"])]
    with ThreadPoolExecutor(2) as pool:
        assert building.first_that_compile(iter(drawn), 2, tmp_path, pool, str) == [drawn[0], drawn[2]]
