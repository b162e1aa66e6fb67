import hashlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from quick import quick

from dshm_plugin.clock import now_ms
from dshm_plugin.state import ledger, receipts

RECORD = receipts.Record("device", "request", "message", "hash", "work", "chat", 0, 0, 0)


def admit(db, count, **changes):
    for number in range(count):
        receipts.admit(db, replace(RECORD, request_id=f"{changes.get('operation')}-{number}", **changes))


def test_the_rpc_id_is_cut_from_the_hash_as_the_api_says():
    digits = hashlib.sha256(b'["dsh-mobile-prompt-v1","device","request"]').hexdigest()

    groups = receipts.rpc_id("device", "request").split("-")

    assert groups == [digits[:8], digits[8:12], "5" + digits[13:16], "8" + digits[17:20], digits[20:32]]


@quick
@given(moves=st.lists(st.sampled_from(["accepted", "rejected", "uncertain", "restart"]), min_size=1))
def test_only_the_first_result_counts(db, moves):
    db.execute("BEGIN")
    receipts.admit(db, RECORD)
    for move in moves:
        receipts.abandon_pending(db) if move == "restart" else receipts.settle(db, RECORD, move, None)
    status, counts = receipts.find(db, "device", "request").status, ledger.read(db)
    db.execute("ROLLBACK")

    assert status == moves[0].replace("restart", "uncertain")
    assert (counts.admitted, counts.completed) == (1, 1)


def test_a_device_gets_back_the_ids_of_its_last_1024_prompts(db):
    admit(db, 1025, operation="message")

    assert set(receipts.request_ids_by_rpc_id(db, "device", "chat").values()) == {
        f"message-{n}" for n in range(1, 1025)
    }
    assert receipts.request_ids_by_rpc_id(db, "other", "chat") == {}


@pytest.mark.parametrize(
    "query",
    [
        lambda db: receipts.find(db, "device", "request"),
        lambda db: receipts.request_ids_by_rpc_id(db, "device", "chat"),
        lambda db: receipts.describe_recent(db, 20),
        receipts.recently_created_sessions,
        receipts.abandon_pending,
    ],
)
def test_no_query_takes_more_steps_as_receipts_pile_up(db, query):
    def steps_with_more_receipts(round_name):
        db.execute("BEGIN")
        for number in range(2200):
            operation = "create" if number % 2 else "message"
            old = replace(RECORD, request_id=f"{round_name}{number}", status="accepted", created_at=now_ms())
            receipts.admit(db, replace(old, operation=operation))
        db.execute("COMMIT")
        steps = []
        db.set_progress_handler(lambda: steps.append(None), 100)
        query(db)
        db.set_progress_handler(None, 0)
        return len(steps)

    assert steps_with_more_receipts("a") + 1 >= steps_with_more_receipts("b")
