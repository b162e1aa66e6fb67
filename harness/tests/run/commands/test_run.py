"""`dshm-e2e run` as its user meets it, on tests that need no stack."""

import base64
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = """
import pytest
from dshm_e2e import Broken, Failed

def test_green(): "All is well."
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


def test_a_failure_leads_with_a_command_that_repeats_it_and_the_next_report_remembers_it(run, tmp_path):
    run("-k", "test_red or test_green", "--out", "out")
    results = {r["name"]: r for r in map(json.loads, map(Path.read_text, tmp_path.glob("out/*/*-result.json")))}
    line, _, command = results["test_red"]["statusDetails"]["message"].splitlines()[0].partition(". Repeat with: ")
    assert line == '"Red" does not hold: no alert came'
    assert results["test_green"]["description"] == "All is well."

    program, *arguments = shlex.split(command)
    again = [Path(sys.executable).with_name(program), *arguments, "--out", "out"]
    output = subprocess.run(again, cwd=tmp_path, capture_output=True, text=True, timeout=300).stdout
    assert "collected 1 item" in output
    assert line in output
    files = re.findall(r'"([\w/.-]+)\.json",\s*"([\w+/=]+)"', (tmp_path / "out/report.html").read_text())
    data = {name: json.loads(base64.b64decode(content)) for name, content in files}
    (red,) = (test for name, test in data.items() if name.startswith("data/test-results/"))
    assert [earlier["status"] for earlier in red["history"]] == ["failed"]
    assert [category["name"] for category in red["categories"]] == ["The product failed"]
    assert "Them" in [group["name"] for group in data["widgets/tree"]["groupsById"].values()]


@pytest.mark.parametrize("workers", ["0", "1"])
def test_a_failure_shows_no_token_in_the_terminal(run, tmp_path, workers):
    body = 'token = "Secret" + "x" * 37; print(token); assert not token, f"refused: {token}"'
    (tmp_path / "test_them.py").write_text(f"def test_leaky(): {body}")
    output = run("--showlocals", "--tb=long", "-vv", "-n", workers).stdout
    assert "AssertionError: refused: [masked]" in output
    assert "Secretx" not in output


@pytest.mark.parametrize(("chosen", "status"), [("green", 0), ("not_run", 5), ("no_such_test", 5)])
def test_only_a_run_that_showed_something_succeeds(run, tmp_path, chosen, status):
    assert run("-k", chosen).returncode == status
    assert (tmp_path / "reports/latest/junit.xml").exists()


@pytest.mark.parametrize(
    ("size", "complaint"),
    [(None, "is not a file"), (102, "is not a readable HEIC"), (200 * 2**20 + 1, "200 MiB")],
    ids=["missing", "jpeg", "huge"],
)
def test_a_bad_photo_is_refused_before_anything_starts(run, tmp_path, size, complaint):
    if size:
        with (tmp_path / "my.heic").open("wb") as photo:
            photo.write(b"\xff\xd8\xff")
            photo.truncate(size)
    done = run("--photo", "my.heic")
    assert done.returncode == 2
    assert complaint in done.stderr
    assert not (tmp_path / "reports").exists()
