import subprocess
import sys

SCENARIOS = """
import gc
import weakref

gc.disable()
ended = []

def test_first(dshm_scenario, chat):
    ended.append(weakref.ref(dshm_scenario))

def test_next():
    assert [scenario() for scenario in ended] == [None]
"""


def test_a_scenario_is_freed_before_the_next_begins(tmp_path):
    (tmp_path / "test_them.py").write_text(SCENARIOS)
    command = [sys.executable, "-m", "pytest", "-p", "no:schemathesis", "--alluredir=results"]

    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)

    assert "2 passed" in done.stdout, done.stdout
