import json
from contextlib import closing

import pytest

from dshm_plugin.errors import OwnerError
from dshm_plugin.state import ledger, schema
from dshm_plugin.state.connection import open_state, transaction


@pytest.fixture
def witness(db, state_path):
    return ledger.witness_path(state_path)


def edit(witness, **changes):
    witness.write_text(json.dumps(json.loads(witness.read_text()) | changes))


def reopened(state_path):
    with closing(open_state(state_path)) as db:
        return ledger.read(db)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"epoch": 2}, "rollback"),
        ({"admittedCount": 1}, "rollback"),
        ({"completedCount": 1}, "rollback"),
        ({"ledgerId": "other"}, "ledger_replaced"),
        ({"epoch": "one"}, "witness_corrupt"),
    ],
)
def test_a_witness_that_knows_better_sets_a_hold_that_outlasts_it(state_path, witness, changes, reason):
    edit(witness, **changes)
    evidence = witness.read_text()

    assert reopened(state_path).hold_reason == reason
    assert witness.read_text() == evidence
    witness.unlink()
    assert reopened(state_path).hold_reason == reason
    assert witness.exists()


def test_a_witness_that_lags_or_is_missing_is_written_again(db, state_path, witness):
    ledger.count(db, admitted=1)
    assert (reopened(state_path).hold_reason, json.loads(witness.read_text())["admittedCount"]) == (None, 1)

    witness.unlink()
    assert (reopened(state_path).hold_reason, json.loads(witness.read_text())["admittedCount"]) == (None, 1)


def test_a_release_goes_past_both_epochs(db, state_path, witness):
    edit(witness, epoch=7, admittedCount=3)
    reopened(state_path)

    ledger.release(db, state_path)

    assert (reopened(state_path).epoch, reopened(state_path).hold_reason) == (8, None)


def test_the_hold_stays_if_the_witness_is_corrupt_or_cannot_be_written(db, state_path, witness):
    witness.write_text("{")
    reopened(state_path)
    with pytest.raises(OwnerError, match="witness_corrupt"), transaction(db):
        ledger.release(db, state_path)
    with pytest.raises(OwnerError, match="witness_unwritable"), transaction(db):
        ledger.release(db, witness / "below-a-file.db")

    assert (ledger.read(db).epoch, ledger.read(db).hold_reason) == (1, "witness_corrupt")


def test_files_of_a_newer_plugin_are_not_touched(db, state_path, witness):
    edit(witness, version=2)
    with pytest.raises(OwnerError, match="newer_format"):
        reopened(state_path)

    witness.unlink()
    db.execute(f"PRAGMA user_version = {schema.VERSION + 1}")
    with pytest.raises(OwnerError, match="newer_format"):
        reopened(state_path)
