from dshm_plugin.clock import DAY_MS, now_ms
from dshm_plugin.questions import archive


def save(db, session_id, call_id, age_ms=0):
    archive.save(db, session_id, {"callId": call_id}, now_ms() - age_ms)


def kept(db, session_id):
    return [record["callId"] for record in archive.load(db, session_id)]


def test_the_newest_twenty_of_a_chat_and_128_of_all_are_kept(db):
    for number in range(21):
        save(db, "first", str(number))
    assert kept(db, "first") == [str(number) for number in range(1, 21)]

    for number in range(126):
        save(db, f"other-{number}", "call")
    assert kept(db, "first") == ["19", "20"]


def test_an_answer_lasts_a_day_and_a_repeated_report_does_not_renew_it(db, monkeypatch):
    save(db, "chat", "old", age_ms=DAY_MS // 2)
    save(db, "chat", "old")
    save(db, "chat", "new")
    assert kept(db, "chat") == ["old", "new"]

    monkeypatch.setattr(archive, "now_ms", lambda: now_ms() + DAY_MS // 2)
    assert kept(db, "chat") == ["new"]
