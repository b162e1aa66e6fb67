import pytest

from dshm_e2e.run import subrun

TESTS = """
import pytest
from pathlib import Path
from dshm_e2e import Failed
from dshm_e2e.core import until

def test_red(): raise Failed("no alert came. Repeat with: nothing\\nThe last events: were none")
def test_waits_to_be_heard(): until("the first result to be heard", Path(__file__).with_name("test_red").exists)
def test_broken(): raise KeyError("A" * 43)
def test_not_run(): pytest.skip("Not run: no root")
"""


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_each_result_is_a_value_and_is_heard_while_the_run_goes_on(tmp_path, workers):
    (file := tmp_path / "test_them.py").write_text(TESTS)
    lines = []
    results = subrun.run([str(file), workers], tmp_path / "out", lines.append, lambda r: (tmp_path / r.name).touch())

    assert {name: (result.status, result.message) for name, result in results.items()} == {
        "test_red": ("failed", "no alert came. Repeat with: nothing\nThe last events: were none"),
        "test_waits_to_be_heard": ("passed", ""),
        "test_broken": ("broken", "KeyError: '[masked]'"),
        "test_not_run": ("skipped", "no root"),
    }
    assert results["test_red"].headline == '"Red" does not hold: no alert came. Repeat with: nothing'
    assert results["test_red"].repeat.endswith("test_them.py::test_red")
    assert any("test_waits_to_be_heard" in line and "PASSED" in line for line in lines)
