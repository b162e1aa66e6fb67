import json
import os
import re
import subprocess
import sys

TESTS = """
import pytest

@pytest.fixture
def untidy(request):
    yield
    assert "run1" not in request.node.name

@pytest.mark.both_routes
def test_flaky(route, request):
    assert route == "direct" or "run2" not in request.node.name

def test_teardown(untidy): pass
def test_not_run(): pytest.skip("Not run: no root")
def test_other(): assert False
"""


def run(directory, *arguments):
    (directory / "test_them.py").write_text(TESTS)
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    command = [sys.executable, "-m", "pytest", "-p", "no:schemathesis", "--alluredir=results", *arguments]
    return subprocess.run(command, cwd=directory, env=env, capture_output=True, text=True, timeout=120)


def rates(done):
    return re.findall(r"^ +(.+?)  test_them.py::(\S+)$", done.stdout.partition("pass rates")[2], re.MULTILINE)


def test_each_selected_scenario_gets_a_rate_and_no_run_hides_another(tmp_path):
    done = run(tmp_path, "--repeat=3", "-n1", "-k", "not other")

    assert done.returncode == 1
    assert rates(done) == [
        ("3/3 100%", "test_flaky[direct]"),
        ("2/3  66%", "test_flaky[relay]"),
        ("not run", "test_not_run"),
        ("2/3  66%", "test_teardown"),
    ]
    results = [json.loads(file.read_text()) for file in tmp_path.glob("results/*-result.json")]
    assert len({result["historyId"] for result in results}) == 12


def test_an_id_copied_from_a_failure_can_be_repeated(tmp_path):
    done = run(tmp_path, "--repeat=4", "test_them.py::test_flaky[relay]")
    assert rates(done) == [("3/4  75%", "test_flaky[relay]")]
