import pytest

from dshm_e2e.core import Broken
from dshm_e2e.run.report import reserved_names
from dshm_e2e.run.report.directory import KEPT_RUNS, ReportDirectory
from dshm_e2e.run.report.run_file import Checkout, RunRecord


def test_latest_points_at_the_run_only_once_it_is_whole(tmp_path):
    run = ReportDirectory(None, tmp_path)
    run.claim()
    run.html.write_text("report")
    assert not (tmp_path / "latest").exists()
    assert run.publish() == tmp_path / "latest"
    assert (tmp_path / "latest" / "report.html").read_text() == "report"


def test_old_runs_go_but_not_one_that_is_still_being_written(tmp_path):
    for day in range(10, 30):
        (tmp_path / f"run-200001{day}-000000-1").mkdir()
    busy = ReportDirectory(tmp_path / "run-20000101-000000-1", tmp_path)
    busy.claim()
    run = ReportDirectory(None, tmp_path)
    run.claim()
    run.publish()
    assert busy.results.exists()
    assert len(list(tmp_path.glob("run-*"))) == KEPT_RUNS + 1


def test_a_directory_that_the_user_named_is_never_an_old_run(tmp_path):
    for name in ("run-0-baseline", "latest", *(f"run-999901{day}-000000-1" for day in range(10, 30))):
        (tmp_path / name).mkdir()
        (tmp_path / name / "notes.txt").write_text(name)
    run = ReportDirectory(None, tmp_path)
    run.claim()
    run.publish()
    assert {"run-0-baseline", "latest"} <= {file.read_text() for file in tmp_path.glob("*/notes.txt")}


@pytest.mark.parametrize("known_by", ["its list", "its record"])
def test_a_named_directory_loses_its_old_report_and_keeps_the_users_files(tmp_path, known_by):
    earlier = ReportDirectory(tmp_path, tmp_path / "reports")
    earlier.claim()
    earlier.publish()
    if known_by == "its record":
        RunRecord(lane="local", source=Checkout()).write(tmp_path)
        (tmp_path / reserved_names.LIST).unlink()
    for name in ("notes.txt", "report.html", "allure-results/old-result.json", "histories/old.json.gz"):
        (tmp_path / name).touch()
    run = ReportDirectory(tmp_path, tmp_path / "reports")
    run.claim()
    assert run.publish() == tmp_path
    assert sorted(path.name for path in tmp_path.rglob("*")) == [
        reserved_names.LIST,
        "allure-results",
        "histories",
        "notes.txt",
    ]


@pytest.mark.parametrize(
    "name", ["report.html", "run.json", "junit.xml", "allure-results/theirs.json", "histories/mine.txt"]
)
def test_another_tools_file_stops_the_run_and_stays(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("{}")
    for _ in range(2):
        with pytest.raises(Broken, match=f"{name.partition('/')[0]}, which dshm-e2e did not write"):
            ReportDirectory(tmp_path, tmp_path).claim()
    assert (tmp_path / name).read_text() == "{}"


def test_an_earlier_releases_report_gives_no_right_to_the_users_histories(tmp_path):
    RunRecord(lane="local", source=Checkout()).write(tmp_path)
    (tmp_path / "histories").mkdir()
    (tmp_path / "histories/mine.txt").touch()
    with pytest.raises(Broken, match="histories, which dshm-e2e did not write"):
        ReportDirectory(tmp_path, tmp_path).claim()


def test_a_run_in_a_directory_gives_no_right_to_its_other_names(invoke, tmp_path):
    ReportDirectory(tmp_path, tmp_path).claim()
    (tmp_path / "test_chaos.py").write_text("mine")
    with pytest.raises(Broken, match=r"test_chaos\.py, which"):
        invoke("chaos", f"--out={tmp_path}")
    assert (tmp_path / "test_chaos.py").read_text() == "mine"


def test_two_runs_cannot_share_a_named_directory(tmp_path):
    first = ReportDirectory(tmp_path, tmp_path)
    first.claim()
    with pytest.raises(Broken, match="Another run is writing"):
        ReportDirectory(tmp_path, tmp_path).claim()


def test_a_file_in_the_way_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Broken, match=r"Cannot write the report to .*file"):
        ReportDirectory(tmp_path / "file", tmp_path).claim()
