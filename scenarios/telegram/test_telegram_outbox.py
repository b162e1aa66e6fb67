"""Answers that cannot be delivered now: what the owner sees of them, and what the buttons do."""

import time

import pytest

from dshm_e2e import Broken, Computer, Task, Telegram, Topic

pytestmark = pytest.mark.telegram

PAUSE_S = 15
CAPACITY = 50


def blocked_answer(telegram: Telegram, topic: Topic, text: str) -> Task:
    task = topic.send("Summarise the logs")
    with telegram.refusing(400, "Bad Request: TOPIC_CLOSED", text):
        task.finish(text)
        telegram.general.expect_message(f"Run {telegram.run_of(task)} is blocked")
    return task


@pytest.mark.slow
def test_pause_outlives_restart_retry_and_deletion(computer: Computer, telegram: Telegram, topic: Topic) -> None:
    """After a 429 the owner retries one answer and deletes another, and the plugin is killed."""
    retried, deleted = blocked_answer(telegram, topic, "All quiet"), blocked_answer(telegram, topic, "Never mind")
    listing = topic.ask("/outbox", "blocked")
    task = topic.send("Count the files")
    with telegram.throttling(PAUSE_S, "Twelve") as flood:
        task.finish("Twelve")
        refused = flood.wait_until_caught()
    telegram.expect_entry(task, state="waiting")

    assert "will be retried" in telegram.press(listing, f"Retry {telegram.run_of(retried)}")
    assert "is deleted" in telegram.press(listing, f"Delete {telegram.run_of(deleted)}")
    computer.restart("plugin")
    telegram.held_poll()
    if time.time() > refused.time + PAUSE_S - 1:
        raise Broken("The fault missed: the pause was over before the plugin was back")

    topic.expect_answer(retried)
    topic.expect_answer(task)
    early = [call for call in telegram.writes() if refused.time < call.time < refused.time + PAUSE_S]
    assert not early, "The bot wrote during the pause"
    assert topic.parts(deleted) == []


def test_answer_to_a_deleted_topic_is_blocked_in_plain_sight(telegram: Telegram, topic: Topic) -> None:
    """It holds up no other topic, and General can delete it."""
    task, other = topic.send("Summarise the logs"), telegram.create_topic()
    topic.delete()
    task.finish("All quiet")

    telegram.general.expect_message(f"Run {telegram.run_of(task)} is blocked: Message thread not found")
    telegram.expect_entry(task, state="rejected", attempts=1)
    later = other.send("Count the files")
    later.finish("Twelve")
    other.expect_answer(later)

    listing = telegram.general.ask("/outbox", f"in topic {topic.place.thread_id}")
    telegram.press(listing, f"Delete {telegram.run_of(task)}")
    telegram.general.expect_message("The outbox is empty")
    assert sum("All quiet" in call.parameters["text"] for call in telegram.writes()) == 1


def test_answer_for_a_kicked_bot_stays_blocked_and_last_still_has_it(telegram: Telegram, topic: Topic) -> None:
    topic.ask("/last", "no answer")
    task = topic.send("Summarise the logs")
    telegram.kick_bot()
    task.finish("All quiet")
    telegram.expect_entry(task, state="rejected", reason="Forbidden: bot was kicked from the supergroup chat")
    telegram.invite_bot()

    topic.write("/Last@DSH_test_bot")

    assert [part.body for part in topic.expect_answer(task)] == ["All quiet"]
    telegram.expect_entry(task, state="rejected")
    assert task.script.times_asked() == 1


def test_full_outbox_evicts_nothing_and_keeps_the_answer_for_last(telegram: Telegram, topic: Topic) -> None:
    """Fifty answers wait out an hour's pause in one group, and the owner moves to another, to give two tasks."""
    with telegram.throttling(3600):
        for number in range(CAPACITY):
            topic.write_task(f"Count to {number}").finish(f"Counted to {number}")
        full = telegram.expect_status("a full outbox", lambda now: len(now["outbox"]) == CAPACITY, within_s=120)
    new_topic = telegram.create_topic(beside=telegram.create_group())
    telegram.set_up(new_topic)

    tasks = {}
    for answer in "All quiet", "Twelve":
        task = tasks[answer] = new_topic.send("Look")
        task.finish(answer)
        new_topic.expect_message(f"The outbox is full, so run {telegram.run_of(task)}")
        assert new_topic.parts(task) == []
    new_topic.write("/last")

    for answer, task in tasks.items():
        assert [part.body for part in new_topic.expect_answer(task)] == [answer]
    kept = [entry["run"] for entry in telegram.status()["outbox"] if entry["kind"] == "answer"]
    assert kept == [entry["run"] for entry in full["outbox"]]


def test_answer_waits_while_another_group_is_current(telegram: Telegram, topic: Topic) -> None:
    """It never goes to the new group, and the old group's buttons are dead meanwhile."""
    blocked = blocked_answer(telegram, topic, "Never mind")
    old_listing = topic.ask("/outbox", "blocked")
    task = topic.send("Summarise the logs")
    new_topic = telegram.create_topic(beside=telegram.create_group())
    telegram.set_up(new_topic)
    task.finish("All quiet")

    telegram.expect_entry(task, state="other_group", attempts=0)
    assert telegram.press(old_listing, f"Delete {telegram.run_of(blocked)}") is None
    new_topic.ask("/outbox", "nothing for this topic")
    assert (len(new_topic.messages()), topic.parts(task)) == (1, [])

    telegram.set_up(topic)
    assert [part.body for part in topic.expect_answer(task)] == ["All quiet"]
    telegram.expect_entry(blocked, state="rejected")


def test_stale_button_does_nothing(telegram: Telegram, topic: Topic) -> None:
    """Nor does a fresh one under a stranger's finger."""
    task = blocked_answer(telegram, topic, "All quiet")
    retry, delete = (f"{action} {telegram.run_of(task)}" for action in ("Retry", "Delete"))
    stale = topic.ask("/outbox", "blocked, rejected")
    with telegram.refusing(400, "Bad Request: not enough rights to send text messages to the chat", "All quiet"):
        telegram.press(stale, retry)
        telegram.general.expect_message("Not enough rights")

    assert "has changed" in telegram.press(stale, delete)
    assert "has changed" in telegram.press(stale, retry)
    fresh = topic.expect_message("Not enough rights")
    assert telegram.press(fresh, delete, as_stranger=True) is None
    telegram.expect_entry(task, state="rejected")

    telegram.press(fresh, retry)
    assert [part.body for part in topic.expect_answer(task)] == ["All quiet"]
    telegram.expect_empty_outbox()
