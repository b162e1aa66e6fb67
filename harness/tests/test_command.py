"""`dshm-e2e run` as its user meets it, on tests that need no stack."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = """
import pytest
from dshm_e2e import Broken, Failed

def test_green(): assert True
def test_red(): raise Failed("no alert came")
def test_broken(): raise Broken("the fault missed")
def test_not_run(): pytest.skip("Not run: no root")
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "test_them.py").write_text(TESTS)

    def run(*arguments):
        command = [Path(sys.executable).with_name("dshm-e2e"), "run", "test_them.py", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)

    return run


def test_a_red_run_on_workers_leaves_every_result(run, tmp_path):
    done = run("-n", "2", "--out", "my report")

    out = tmp_path / "my report"
    results = [json.loads(file.read_text()) for file in out.glob("allure-results/*-result.json")]
    assert {result["name"]: result["status"] for result in results} == {
        "test_green": "passed",
        "test_red": "failed",
        "test_broken": "broken",
        "test_not_run": "skipped",
    }
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, f"Report: {out / 'report.html'}")
    assert "no alert came" in (out / "junit.xml").read_text()


@pytest.mark.parametrize(("chosen", "status"), [("green", 0), ("not_run", 5), ("no_such_test", 5)])
def test_only_a_run_that_showed_something_succeeds(run, tmp_path, chosen, status):
    assert run("-k", chosen).returncode == status
    assert (tmp_path / "reports/latest/junit.xml").exists()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "is not a file"),
        (b"\xff\xd8\xff" + bytes(99), "is not a readable HEIC"),
        (bytes(20 * 2**20 + 1), "20 MiB"),
    ],
    ids=["missing", "jpeg", "huge"],
)
def test_a_bad_photo_is_refused_before_anything_starts(run, tmp_path, content, complaint):
    if content:
        (tmp_path / "my.heic").write_bytes(content)
    done = run("--photo", "my.heic")
    assert done.returncode == 2
    assert complaint in done.stderr
    assert not (tmp_path / "reports").exists()
