import json

import pytest

from dshm_e2e.run.report import trends


def add_run(store, number):
    """Plays Allure, and returns the runs that it was lent."""
    copy = store.with_name("copy")
    with trends.lent(store, copy):
        lent = [json.loads(line)["uuid"] for line in copy.read_text().splitlines()]
        with copy.open("a") as file:
            print(json.dumps({"uuid": number, "testResults": {"t": {"status": "passed"}}}), file=file)
    return lent


def test_each_run_sees_the_latest_before_it(tmp_path):
    seen = [add_run(tmp_path / "store", number) for number in range(trends.KEPT_RUNS + 3)]
    assert (seen[0], seen[1], seen[-1]) == ([], [0], list(range(2, trends.KEPT_RUNS + 2)))


def test_a_damaged_line_is_named_and_costs_only_itself(tmp_path, capsys):
    store = tmp_path / "store"
    store.write_bytes(b'\xef\xbb\xbf{"uuid": 0, "testResults": {}}\r\n\r\n[]\n{"uuid": 1, "testR')
    assert add_run(store, 2) == [0]
    assert f"{store} has damaged lines" in capsys.readouterr().err


def test_a_report_that_failed_leaves_the_store_alone(tmp_path):
    add_run(tmp_path / "store", 0)
    with pytest.raises(ZeroDivisionError), trends.lent(tmp_path / "store", tmp_path / "copy"):
        (tmp_path / "copy").write_text("") / 0
    assert add_run(tmp_path / "store", 1) == [0]
