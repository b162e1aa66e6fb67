import pytest

from dshm_e2e.phone.embedded.shell import scheduling
from dshm_e2e.phone.embedded.shell.exits import ShellExit


def run(android, line):
    return scheduling.run(android, line.split())


@pytest.fixture
def waiting(android):
    """With a job that is not due, and lacks its network."""
    job = {"id": 3, "namespace": "n", "service": "a.b.Job", "latency_ms": 9000, "networks": ["CELLULAR"]}
    android.call("schedule_job", job=job)
    return android


def test_dumpsys_says_what_a_job_waits_for(waiting):
    listing = run(waiting, "dumpsys jobscheduler a.b")
    assert "JOB n:u0a100/3: a.b/.Job\n    Unsatisfied constraints: TIMING_DELAY CONNECTIVITY\n" in listing


def test_job_without_its_network_runs_only_by_force(waiting):
    with pytest.raises(ShellExit, match="--force"):
        run(waiting, "cmd jobscheduler run -n n a.b 3")
    assert run(waiting, "cmd jobscheduler run -f -n n a.b 3") == "Running job [FORCED]\n"
    waiting.publish()
    assert waiting.app.process.handle.calls[-1] == "start_job"


def test_job_of_another_namespace_is_not_found(waiting):
    with pytest.raises(ShellExit, match="Could not find job 3"):
        run(waiting, "cmd jobscheduler run -f a.b 3")


def test_dumpsys_lists_alarms(android):
    android.call("set_alarm", alarm={"target": 1, "at_ms": 9000})
    listing = run(android, "dumpsys alarm")
    assert "1 pending alarms" in listing
    assert "maxWhenElapsed=+9000ms" in listing
