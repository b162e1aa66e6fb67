import pytest

from dshm_e2e.core import cache
from dshm_e2e.run.coverage.line_map import GreenRun
from dshm_e2e.run.coverage.product import ProductSource
from dshm_e2e.run.coverage.store import CoverageStore, CoveredRun
from dshm_e2e.run.mutation import runs

MAPPED = {"test_a": GreenRun("test_a", 1, {"a.py": 0b10})}


@pytest.mark.parametrize(
    ("mapped", "earlier", "now", "recorded", "lines"),
    [
        (MAPPED, None, "passed", False, [0b10]),
        (MAPPED, "passed", "passed", False, [0b100]),
        (MAPPED, "failed", "passed", True, [0b100]),
        (MAPPED, "failed", "failed", True, []),
        ({}, None, "passed", True, [0b100]),
    ],
)
def test_a_recording_beats_the_map_and_only_what_has_neither_is_run(
    tmp_path, monkeypatch, mapped, earlier, now, recorded, lines
):
    (file := tmp_path / "test_x.py").touch()
    store, test, ran = CoverageStore(tmp_path, ProductSource({})), f"{file}::test_a", []

    def record(status, test=test):
        about = {"node_id": test, "test": test, "test_file": cache.digest([file])}
        store.add(CoveredRun(**about, status=status, seconds=1, lines={"a.py": 0b100}))

    monkeypatch.setattr(runs, "run_listed", lambda tests, *_: (ran.extend(tests), record(now)))
    record("passed", f"{file}::test_b")
    if earlier:
        record(earlier)

    green = runs.green({test: "one", f"{file}::test_b": "other"}, mapped, store, tmp_path, 1, str)

    assert (ran, [run.lines["a.py"] for run in green["one"]]) == ([test] * recorded, lines)
