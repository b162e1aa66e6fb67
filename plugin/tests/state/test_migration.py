import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from dshm_plugin.devices import registry
from dshm_plugin.state import ledger, receipts, schema
from dshm_plugin.state.connection import connect, open_state
from dshm_plugin.telegram import latest, outbox, unsent, watches


def from_dump(path, version):
    with closing(connect(path)) as db:
        db.executescript(Path(__file__).with_name(f"format-{version}.sql").read_text())
        ledger.witness_path(path).write_text(json.dumps(ledger.read(db).as_witness()))
    return path


@pytest.fixture
def old_path(tmp_path):
    return from_dump(tmp_path / "old.db", 1)


def layout(db):
    statements = db.execute("SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL")
    return db.execute("PRAGMA user_version").fetchone()[0], sorted(sql for (sql,) in statements)


def test_format_1_is_upgraded_to_a_new_databases_layout_and_keeps_its_phones_and_receipts(db, old_path):
    for _ in range(2):
        with closing(open_state(old_path)) as upgraded:
            assert layout(upgraded) == layout(db)
            assert receipts.find(upgraded, registry.authenticate(upgraded, "t" * 43).id, "r1").status == "accepted"
            assert (ledger.read(upgraded).admitted, ledger.read(upgraded).hold_reason) == (1, None)
    assert layout(db)[0] == schema.VERSION == 3


def test_format_2_keeps_all_that_telegram_had(db, tmp_path):
    topic, crowded = (outbox.Topic(-1001234567890, thread_id) for thread_id in (5, 6))
    with closing(open_state(from_dump(tmp_path / "old.db", 2))) as upgraded:
        assert layout(upgraded) == layout(db)
        assert watches.binding(upgraded, topic).session_id == "session-1"
        assert [(each.topic, each.record.request_id) for each in watches.unfinished(upgraded)] == [(topic, "r1")]
        assert unsent.runs(upgraded) == [(crowded, "bbbbbbbb")]
        now = outbox.paused_until(upgraded, topic.group_id)

        assert [latest.resend(upgraded, each, now) for each in (topic, crowded)] == [True, True]

        held = [(each.state, each.parts[0].text.splitlines()[1]) for each in outbox.entries(upgraded)]
        assert held == [("rejected", "Queued"), ("waiting", "Queued"), ("waiting", "No room")]


def test_an_upgrade_that_fails_half_way_changes_nothing(old_path):
    with closing(connect(old_path)) as db:
        db.execute("CREATE TABLE telegram_pauses (in_the_way)")
        before = layout(db)

        with pytest.raises(sqlite3.OperationalError, match="telegram_pauses already exists"):
            open_state(old_path)

        assert layout(db) == before
