import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st
from quick import quick

from dshm_plugin.clock import DAY_MS
from dshm_plugin.state import schema
from dshm_plugin.telegram import latest, listing, outbox, unsent
from dshm_plugin.telegram.outbox import Topic
from dshm_plugin.telegram.parts import Part

GROUP = -100
TOPIC = Topic(GROUP, 5)


def add(db, run="a", *, topic=TOPIC, now=0, parts=("1", "2")):
    return outbox.add(db, topic, run, "answer", [Part(text) for text in parts], now)


def runs(db):
    return [entry.run_id for entry in outbox.entries(db)]


def test_a_run_is_queued_once(db):
    assert [add(db), add(db)] == ["queued", "duplicate"]


def test_a_full_outbox_evicts_nothing(db):
    assert [add(db, str(number)) for number in range(51)] == ["queued"] * 50 + ["full"]
    assert runs(db) == [str(number) for number in range(50)]


def said(db):
    return [tuple(row) for row in db.execute("SELECT thread_id, text FROM telegram_notes ORDER BY number")]


def overfill(db):
    for number in range(50):
        add(db, str(number), topic=Topic(GROUP, 6))
    for run in "ab":
        unsent.keep(db, TOPIC, run, [Part(run)], 0, wants_room=True)
        latest.keep(db, TOPIC, run, [Part(run)], 0)


def test_answers_that_found_no_room_follow_in_order_when_there_is_some(db):
    overfill(db)
    assert "outside the outbox: 2" in listing.page(db, TOPIC, 0, 0).text
    first = outbox.entries(db)[0]
    outbox.delete(db, GROUP, first.number, first.revision, 0)

    unsent.tidy(db, GROUP, 0)

    assert (runs(db)[-2:], unsent.runs(db)) == (["49", "a"], [(TOPIC, "b")])


def test_last_sends_each_answer_that_found_no_room_and_never_drops_a_blocked_one(db):
    overfill(db)
    db.execute("DELETE FROM telegram_outbox")
    latest.resend(db, TOPIC, 0)
    outbox.rejected(db, outbox.lease(db, GROUP, 0), "no")

    latest.resend(db, TOPIC, 0)

    assert (runs(db), unsent.runs(db)) == (["a", "b"], [])


def test_an_answer_leaves_after_seven_days_with_a_word_and_last_still_has_it(db):
    add(db, "a")
    add(db, "b")
    unsent.tidy(db, GROUP, 7 * DAY_MS - 1)
    assert (runs(db), said(db)) == (["a", "b"], [])

    unsent.tidy(db, GROUP, 7 * DAY_MS)

    assert (runs(db), said(db)) == ([], [(5, f"Run {run} {unsent.EXPIRED}") for run in "ab"])
    assert (latest.resend(db, TOPIC, 36 * DAY_MS), runs(db)) == (True, ["a", "b"])


def test_the_current_group_hears_of_another_groups_answer_as_it_leaves_and_as_it_is_dropped(db):
    add(db, topic=Topic(-200, 5))

    for days in 7, 36, 37:
        unsent.tidy(db, GROUP, days * DAY_MS)

    assert said(db) == [(0, f"Run a, of the group -200, {fate}") for fate in (unsent.EXPIRED, unsent.DROPPED)]
    assert unsent.runs(db) == []


def test_eight_mebibytes_fill_it_too(db):
    assert [add(db, run, parts=["x" * 3 * 2**20]) for run in "abc"] == ["queued", "queued", "full"]


def test_the_earliest_due_of_the_current_group_goes_first_then_the_oldest(db):
    add(db, "elsewhere", topic=Topic(-200, 5))
    for run, now in ("a", 1), ("b", 2), ("c", 2):
        add(db, run, now=now)
    outbox.failed(db, outbox.lease(db, GROUP, 3), "down", 3)

    assert [outbox.lease(db, GROUP, 9000).run_id for _ in range(3)] == ["b", "c", "a"]
    assert outbox.lease(db, GROUP, 9000) is None


def test_each_crash_costs_one_attempt_and_one_lease(db):
    add(db)
    for attempt in range(8):
        assert outbox.lease(db, GROUP, 60_000 * attempt).attempts == attempt + 1
        assert outbox.lease(db, GROUP, 60_000 * attempt + 59_999) is None

    assert outbox.lease(db, GROUP, 8 * 60_000).state == "exhausted"


def test_retry_is_for_blocked_entries_and_keeps_the_progress(db):
    add(db)
    waiting = outbox.delivered(db, outbox.lease(db, GROUP, 0))
    with pytest.raises(outbox.Refused, match="not blocked"):
        outbox.retry(db, GROUP, waiting.number, waiting.revision)
    blocked = outbox.rejected(db, outbox.lease(db, GROUP, 0), "no")

    retried = outbox.retry(db, GROUP, blocked.number, blocked.revision)

    assert (retried.state, retried.attempts, retried.next_part) == ("waiting", 0, 1)


def test_delete_is_refused_during_a_live_lease_and_from_another_group(db):
    add(db)
    leased = outbox.lease(db, GROUP, 0)
    with pytest.raises(outbox.Refused, match="being sent"):
        outbox.delete(db, GROUP, leased.number, leased.revision, 59_999)
    with pytest.raises(outbox.Stale):
        outbox.delete(db, -200, leased.number, leased.revision, 60_000)

    outbox.delete(db, GROUP, leased.number, leased.revision, 60_000)
    add(db, "next")

    with pytest.raises(outbox.Stale):
        outbox.delete(db, GROUP, leased.number, 0, 60_000)
    assert runs(db) == ["next"]


def test_a_pause_only_grows_and_outlives_the_entry_that_met_it(db):
    add(db)
    outbox.pause(db, GROUP, 30_000, 0)
    entry = outbox.throttled(db, outbox.lease(db, GROUP, 0), "429")
    outbox.pause(db, GROUP, 5_000, 1)
    outbox.delete(db, GROUP, entry.number, entry.revision, 1)

    assert (outbox.paused_until(db, GROUP), outbox.paused_until(db, -200)) == (31_000, 0)


@quick
@given(st.lists(st.sampled_from(["delivered", "failed", "throttled", "plain", "rejected", "crash", "retry"])))
def test_whatever_happens_parts_go_in_order_and_an_old_revision_changes_nothing(outcomes):
    db = sqlite3.connect(":memory:")
    db.row_factory = sqlite3.Row
    db.executescript(";".join(schema.MIGRATIONS[1]))
    add(db, parts="abc")
    sent = ""
    for step, outcome in enumerate(outcomes[:200]):
        now = step * 600_000
        if not (before := outbox.entries(db)):
            break
        if outcome == "retry" and before[0].is_blocked:
            outbox.retry(db, GROUP, before[0].number, before[0].revision)
        elif (entry := outbox.lease(db, GROUP, now)) is None:
            assert before[0].is_blocked
            continue
        elif not entry.is_blocked:
            assert 1 <= entry.attempts <= 8
            sent += entry.parts[entry.next_part].text if outcome == "delivered" else ""
            match outcome:
                case "delivered" | "plain":
                    (outbox.delivered if outcome == "delivered" else outbox.made_plain)(db, entry)
                case "throttled" | "rejected":
                    getattr(outbox, outcome)(db, entry, "why")
                case "failed":
                    outbox.failed(db, entry, "why", now)
        with pytest.raises(outbox.Stale):
            outbox.delivered(db, before[0])
    left = "".join(part.text for entry in outbox.entries(db) for part in entry.parts[entry.next_part :])
    db.close()

    assert sent + left == "abc"


def test_last_keeps_one_answer_for_each_of_100_topics_for_30_days(db):
    for thread_id in (*range(100), 0, 100):
        latest.keep(db, Topic(GROUP, thread_id), f"run {thread_id}", [Part("x")], 0)

    assert [latest.resend(db, Topic(GROUP, each), 30 * DAY_MS - 1) for each in (0, 1, 2)] == [True, False, True]
    assert not latest.resend(db, Topic(GROUP, 3), 30 * DAY_MS)


def test_last_adds_one_resend_and_replaces_a_blocked_one(db):
    latest.keep(db, TOPIC, "a", [Part("x")], 0)
    latest.resend(db, TOPIC, 0)
    latest.resend(db, TOPIC, 0)
    assert runs(db) == ["a"]
    outbox.rejected(db, outbox.lease(db, GROUP, 0), "no")

    latest.resend(db, TOPIC, 0)

    assert [entry.state for entry in outbox.entries(db)] == ["waiting"]


def test_the_list_has_five_entries_a_page_and_general_has_every_topics(db):
    for number in range(6):
        add(db, f"run{number}")
    add(db, "other", topic=Topic(GROUP, 6))
    add(db, "parked", topic=Topic(-200, 5))
    outbox.rejected(db, outbox.lease(db, GROUP, 0), "no")

    def captions(topic, page):
        return {caption: data for row in listing.page(db, topic, page, 0).buttons for caption, data in row}

    first = captions(TOPIC, 0)
    assert list(first) == ["Retry run0", *(f"Delete run{number}" for number in range(5)), "Refresh", "Next ›"]
    assert list(captions(TOPIC, listing.Button.loads(first["Next ›"]).page)) == ["Delete run5", "‹ Previous", "Refresh"]
    assert list(captions(Topic(GROUP, 0), 9))[:-2] == ["Delete run5", "Delete other"]


@pytest.mark.parametrize("data", ["", "2:delete:5:0:1:1", "1:drop:5:0:1:1", f"1:delete:5:0:{'9' * 19}:1"])
def test_a_button_that_is_not_ours_is_not_read(data):
    assert listing.Button.loads(data) is None
