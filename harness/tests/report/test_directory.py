import pytest

from dshm_e2e.errors import Broken
from dshm_e2e.report.directory import KEPT_RUNS, ReportDirectory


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


def test_a_named_directory_loses_its_old_report_and_keeps_the_users_files(tmp_path):
    (tmp_path / "allure-results").mkdir()
    for name in ("notes.txt", "report.html", "allure-results/old-result.json"):
        (tmp_path / name).touch()
    run = ReportDirectory(tmp_path, tmp_path / "reports")
    run.claim()
    assert run.publish() == tmp_path
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["allure-results", "notes.txt"]


def test_two_runs_cannot_share_a_named_directory(tmp_path):
    first = ReportDirectory(tmp_path, tmp_path)
    first.claim()
    with pytest.raises(Broken, match="Another run is writing"):
        ReportDirectory(tmp_path, tmp_path).claim()


def test_a_file_in_the_way_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Broken, match=r"Cannot write the report to .*file"):
        ReportDirectory(tmp_path / "file", tmp_path).claim()
