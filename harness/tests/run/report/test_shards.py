"""`dshm-e2e report` on real shards of tests that need no stack."""

import base64
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from dshm_e2e.core import Broken

TESTS = """
from dshm_e2e.core import History
from dshm_e2e.core.judgement import Judgement
from dshm_e2e.core import Verdict, kept
from dshm_e2e.run.plugin.verdict import JUDGEMENT

JUDGED = Judgement(History(), [Verdict("No orphan", (kept("the shade is empty"),))], True)

def test_long(request): request.node.stash[JUDGEMENT] = JUDGED
def test_short(request): request.node.stash[JUDGEMENT] = JUDGED
def test_red(): assert 1 == 2
"""
DURATIONS = {"test_them.py::test_long": 9, "test_them.py::test_short": 1, "test_them.py::test_red": 1}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    directory = tmp_path_factory.mktemp("shards")
    (directory / "test_them.py").write_text(TESTS)
    (directory / ".test_durations").write_text(json.dumps(DURATIONS))
    for group, out, workers in (("1", "one", "0"), ("2", "two", "1")):
        arguments = ["run", "test_them.py", "--splits", "2", "--group", group, "--out", out, "-n", workers]
        subprocess.run([Path(sys.executable).with_name("dshm-e2e"), *arguments], cwd=directory, timeout=300)
    return directory


@pytest.fixture(autouse=True)
def shards(finished, tmp_path, monkeypatch):
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def names(run):
    return sorted(case.get("name") for case in ElementTree.parse(f"{run}/junit.xml").iter("testcase"))


def test_tests_are_shared_by_their_recorded_durations():
    assert (names("one"), names("two")) == (["test_long"], ["test_red", "test_short"])


def test_the_merged_run_is_whole_and_red_if_one_shard_is(invoke, capsys):
    assert invoke("report", "two", "one") == 1
    totals = "No orphan  kept (2 checked, 0 excused, 0 breached)"
    assert capsys.readouterr().out == f"{totals}\n2 passed, 1 failed\nReport: reports/latest/report.html\n"
    assert sorted(file.name.partition(".")[0] for file in Path("reports/latest/histories").iterdir()) == [
        "test_long",
        "test_short",
    ]
    assert names("reports/latest") == ["test_long", "test_red", "test_short"]
    assert json.loads(Path("reports/latest/durations.json").read_text()).keys() == DURATIONS.keys()
    page = Path("reports/latest/report.html").read_text()
    assert page.count('"data/test-results/') == 3
    [heading] = re.findall(r'"widgets/allure_environment.json",\s*"([\w+/=]+)"', page)
    assert json.loads(base64.b64decode(heading)) == [
        {"name": "No orphan", "values": ["2 checked, 0 excused, 0 breached"]}
    ]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["one"], "Shard 2 of 2 is missing. Add its directory, or run it with --splits 2 --group 2"),
        (["one", "one"], "both shard 1 of 2"),
        (["one", "elsewhere"], "elsewhere holds no finished run"),
        (["one", "two", "--out", "./two"], "two is one of the shards"),
    ],
)
def test_the_wrong_directories_are_refused(invoke, arguments, complaint):
    with pytest.raises(Broken, match=complaint):
        invoke("report", *arguments)
    assert names("two") == ["test_red", "test_short"]
    assert not Path("reports").exists()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"source": {"commit": "0123abcd"}}, r"(?s)different commits.*two: 0123abcd"),
        ({"lane": "compose"}, "different lanes"),
        ({"shard": {"number": 2, "of": 3}}, "different values of --splits"),
        ({"exit_status": 2}, "shard 2 of 2, was interrupted"),
        ({"chosen": ["test_them.py::test_red"]}, "chose different scenarios"),
        ({"version": 2}, "from another version"),
    ],
)
def test_a_shard_of_another_run_is_refused(invoke, change, complaint):
    record = Path("two/run.json")
    record.write_text(json.dumps(json.loads(record.read_text()) | change))
    with pytest.raises(Broken, match=complaint):
        invoke("report", "one", "two")


def test_a_shard_that_came_without_its_histories_is_refused(invoke):
    shutil.rmtree("two/histories")
    with pytest.raises(Broken, match="two is incomplete"):
        invoke("report", "one", "two")


def test_a_test_that_no_shard_ran_or_that_both_did_is_named(invoke):
    (result,) = Path("one/allure-results").glob("*-result.json")
    copy = Path(shutil.copy(result, "two/allure-results"))
    with pytest.raises(Broken, match=r"Several shards ran test_them\.py::test_long\."):
        invoke("report", "one", "two")
    copy.unlink()
    result.unlink()
    with pytest.raises(Broken, match=r"No shard ran test_them\.py::test_long\."):
        invoke("report", "one", "two")


@pytest.mark.parametrize(
    ("selection", "workers", "status"), [("short", "0", 0), ("short", "1", 0), ("no_such_test", "0", 5)]
)
def test_a_shard_with_nothing_to_run_is_green_only_if_the_others_have_something(selection, workers, status):
    arguments = ["run", "test_them.py", "-k", selection, "--splits=2", "--group=2", "--out=empty", "-n", workers]

    done = subprocess.run([Path(sys.executable).with_name("dshm-e2e"), *arguments], timeout=300)

    assert (done.returncode, names("empty")) == (status, [])
    # Otherwise it would make a merged run green in which nothing else could run either.
    assert json.loads(Path("empty/run.json").read_text())["exit_status"] == 5
