import pytest

from dshm_e2e.core import Broken, cache
from dshm_e2e.run.coverage.product import ProductSource
from dshm_e2e.run.coverage.store import CoverageStore, CoveredRun

SOURCE = ProductSource({"a.py": b"a = 1\n"})


@pytest.fixture
def run(tmp_path):
    (file := tmp_path / "test_a.py").write_text("def test_a(): ...")
    about = {"node_id": "test_a.py::test_a", "test": f"{file}::test_a", "test_file": cache.digest([file])}
    run = CoveredRun(**about, status="passed", seconds=1.5, lines={"a.py": 1 << 300 | 2})
    CoverageStore(tmp_path, SOURCE).add(run)
    return run


def test_a_run_counts_only_for_the_source_and_the_test_that_it_was_recorded_for(tmp_path, run):
    assert CoverageStore(tmp_path, SOURCE).runs() == {run.test: run}
    assert CoverageStore(tmp_path, ProductSource({"a.py": b"a = 2\n"})).runs() == {}
    (tmp_path / "test_a.py").write_text("def test_a(): pass")
    assert CoverageStore(tmp_path, SOURCE).runs() == {}


def test_another_version_is_refused(tmp_path, run):
    [file] = tmp_path.glob("*/runs/*")
    file.write_text(file.read_text().replace('"version":1', '"version":2'))
    with pytest.raises(Broken, match="not coverage of version 1"):
        CoverageStore(tmp_path, SOURCE).runs()
