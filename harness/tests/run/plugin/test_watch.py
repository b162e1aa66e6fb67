import signal
import subprocess
import sys

import pytest

from dshm_e2e.run.report import scenario_result

TEXTS = {"passed": "def test_it(): pass", "failed": "def test_it(): assert 1 == 2"}


def allow_ctrl_c():
    """A shell's background job ignores it, and so would all that the job starts."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def end_of_round(run):
    return next(line for line in run.stdout if "Waiting for a save" in line)


@pytest.mark.parametrize(("first", "last", "status"), [("failed", "passed", 0), ("passed", "failed", 1)])
def test_a_save_runs_again_and_ctrl_c_ends_with_the_last_verdict(tmp_path, first, last, status):
    file = tmp_path / "test_them.py"
    file.write_text(TEXTS[first])
    command = [sys.executable, "-m", "dshm_e2e", "run", "--watch", "--out=out", file]

    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, preexec_fn=allow_ctrl_c) as run:
        try:
            assert f"1 {first}" in end_of_round(run)
            file.write_text(TEXTS[last])
            assert f"1 {last}" in end_of_round(run)
        finally:
            run.send_signal(signal.SIGINT)
            run.communicate(timeout=120)

    assert run.returncode == status
    assert [each.status for each in scenario_result.read(tmp_path / "out/allure-results")] == [last]
