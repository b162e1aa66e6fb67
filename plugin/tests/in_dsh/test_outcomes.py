"""The fold against journals that the real DSH writes, for every kind of ending."""

from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

import pytest
from live_plugin import error_of, new_id

from dshm_e2e.core.waiting import until
from dshm_plugin.outcomes.fold import Progress, fold
from dshm_plugin.state.receipts import rpc_id


def refolded(host, phone, chat, request_id):
    """The prompt's progress from the whole journal, read apart from the plugin, with a restart after every event."""
    progress = Progress(next_seq=0, updated_at=0)
    for event in host.probe.journal(chat):
        progress = Progress.loads(fold(progress, rpc_id(phone.device_id, request_id), [event]).dumps())
    return progress


@pytest.fixture(autouse=True)
def served_outcomes_agree_with_the_whole_journal(host, phone, chat):
    yield
    if phone.get(f"/sessions/{chat}").ok:
        served = phone.poll(chat, *phone.sent)["outcomes"]
        folded = [refolded(host, phone, chat, each) for each in phone.sent]
        assert [(each["status"], each.get("turnId"), each.get("summary")) for each in served] == [
            (each.status, each.turn_id, each.summary) for each in folded
        ]


def test_completed(phone, chat):
    script, request_id = phone.start_task(chat)
    running = phone.outcome(chat, request_id, "running")
    script.finish("Done")

    assert phone.outcome(chat, request_id, "completed")["turnId"] == running["turnId"] == "1"


def test_failed_by_the_model(phone, chat):
    script, request_id = phone.start_task(chat)
    script.fail("Not\n\tthis way")

    summary = phone.outcome(chat, request_id, "failed")["summary"]
    assert "Not this way" in summary
    assert phone.snapshot(chat)["failure"] == {"message": summary, "code": "INVALID_REQUEST"}


def test_out_of_tokens(phone, chat):
    script, request_id = phone.start_task(chat)
    script.run_out_of_tokens("And so")

    assert "output limit" in phone.outcome(chat, request_id, "failed")["summary"]


def test_stopped_while_waiting_for_an_approval(phone, chat):
    script, request_id = phone.start_task(chat)
    script.ask_approval()
    phone.outcome(chat, request_id, "waiting")
    waiting = phone.snapshot(chat)

    stale = phone.command(f"/sessions/{chat}/cancellations", expectedCursor=waiting["cursor"] - 1)
    fresh = phone.command(f"/sessions/{chat}/cancellations", expectedCursor=waiting["cursor"])

    assert (waiting["activity"], waiting["activityDetail"]["tool"], "notice" in waiting) == ("waiting", "bash", True)
    assert (stale["status"], stale["error"]["code"], fresh["status"]) == ("rejected", "conflict", "accepted")
    assert phone.outcome(chat, request_id, "rejected")["turnId"] == "1"


def test_deleted_from_the_queue_between_two_others(phone, chat):
    script, _ = phone.start_task(chat)
    before, deleted, after = (phone.send(chat, text) for text in ("One", "Two", "Three"))
    phone.outcome(chat, deleted, "queued")
    item = next(each for each in phone.snapshot(chat)["pendingQueue"] if each["requestId"] == deleted)

    removals = [phone.command(f"/sessions/{chat}/queue", itemId=item["id"], action="remove") for _ in range(2)]
    script.finish("Done")

    assert [each["status"] for each in removals] == ["accepted", "rejected"]
    assert "turnId" not in phone.outcome(chat, deleted, "rejected")
    assert [phone.outcome(chat, each, "completed")["turnId"] for each in (before, after)] == ["2", "3"]


@pytest.mark.parametrize("delivery", ["steer", "queue"])
def test_steered_prompts_share_the_running_turn(host, phone, chat, delivery):
    assert error_of(phone.post(f"/sessions/{chat}/messages", text="Left", delivery="steer")) == (409, "conflict")
    host.desktop_turn(chat)
    script, first = phone.start_task(chat)
    steered = phone.send(chat, "Left", delivery=delivery)
    if delivery == "queue":
        (item,) = phone.snapshot(chat)["pendingQueue"]
        assert phone.command(f"/sessions/{chat}/queue", itemId=item["id"], action="steer")["status"] == "accepted"
    assert phone.poll(chat, steered)["outcomes"][0]["status"] == "queued"
    script.finish("Straight on")

    assert [phone.outcome(chat, each, "completed")["turnId"] for each in (first, steered)] == ["2", "2"]
    assert [each["delivery"] for each in phone.snapshot(chat)["messages"] if each["text"] == "Left"] == ["steer"]


def test_dsh_killed_in_a_turn_with_a_prompt_queued(host, phone, chat):
    script, running = phone.start_task(chat)
    queued, deleted = phone.send(chat, "Next"), phone.send(chat, "Never")
    phone.outcome(chat, running, "running")
    host.dsh.process.kill()
    host.start()

    assert "DSH stopped" in phone.outcome(chat, running, "failed")["summary"]
    assert phone.poll(chat, queued)["outcomes"][0]["status"] == "queued"
    item = phone.snapshot(chat)["pendingQueue"][1]
    (row,) = (each for each in host.probe.controller("list")["items"] if each["sessionId"] == chat)
    assert not row["agentAvailable"], "reading woke the chat"
    assert phone.command(f"/sessions/{chat}/queue", itemId=item["id"], action="remove")["status"] == "accepted"
    # DSH sends the interrupted prompt to the model again, along with the next one.
    script.finish("Done")
    later = phone.send(chat, "Later")
    assert [phone.outcome(chat, each, "completed")["turnId"] for each in (queued, later)] == ["2", "3"]
    phone.outcome(chat, deleted, "rejected")


def test_dsh_stopped_in_a_turn_cancels_the_queue(host, phone, chat):
    _, running = phone.start_task(chat)
    queued = phone.send(chat, "Next")
    host.stop()
    host.start()

    assert "DSH stopped" in phone.outcome(chat, running, "failed")["summary"]
    assert "turnId" not in phone.outcome(chat, queued, "rejected")


def test_blocked_since_the_chat_was_archived(host, phone, chat):
    request_id = new_id()
    host.probe.hold("prompt")
    phone.post(f"/sessions/{chat}/messages", requestId=request_id, text="Too late")
    host.probe.archive(chat)
    host.probe.heal()

    assert [each["reason"] for each in until("the end", lambda: host.turns_ended(chat))] == [{"kind": "blocked"}]
    # DSH took the prompt from its inbox and never gave it to the agent.
    progress = refolded(host, phone, chat, request_id)
    assert (progress.status, progress.summary) == ("failed", "DSH blocked the task.")
    assert error_of(phone.get(f"/sessions/{chat}/prompt-outcomes", requestId=request_id)) == (404, "not_found")


def test_a_turn_longer_than_a_page_of_the_journal(host, phone, chat):
    script, request_id = phone.start_task(chat)
    for number in range(256):
        host.probe.controller("rename", sessionId=chat, title=f"Title {number}")
    script.finish("Done")
    until("the turn to end", lambda: host.turns_ended(chat))

    with host.counting_calls() as calls:
        (outcome,) = phone.poll(chat, request_id)["outcomes"]

    assert (outcome["status"], calls["newer"]) == ("completed", 2)


def test_a_chat_whose_journal_is_slow_to_read_keeps_no_other_waiting(host, phone, chat):
    _, slow = phone.start_task(chat)
    other, done = host.chat(), new_id()
    phone.command(f"/sessions/{other}/messages", requestId=done, text="Hello")
    completed = phone.outcome(None, done, "completed")

    host.probe.hold("page")
    stuck = phone.poll(None, slow, done)
    assert (stuck["outcomes"][0]["status"], "gone" in stuck["outcomes"][0]) == ("unknown", False)
    assert stuck["outcomes"][1] == completed
    assert phone.poll(None, slow, done) == stuck
    assert host.probe.struck("page") == 1
    host.probe.heal()

    assert phone.poll(None, slow, done, since=stuck["token"], waitSeconds=20)["outcomes"][0]["status"] == "running"


def test_a_poll_for_all_chats_may_come_before_its_message(phone, chat):
    request_id = new_id()
    token = phone.poll(None, request_id)["token"]
    with ThreadPoolExecutor() as threads:
        polls = [threads.submit(phone.poll, None, request_id, since=token, waitSeconds=20) for _ in range(2)]
        # The later one ends the earlier, which shows that it is held.
        _, (held,) = wait(polls, return_when=FIRST_COMPLETED)
        phone.send(chat, "Hello", requestId=request_id)
        assert held.result()["token"] != token
    phone.outcome(None, request_id, "completed")


def test_only_the_devices_own_messages_in_this_chat_are_known(host, phone, chat):
    sent = phone.send(chat, "Hello")
    phone.outcome(chat, sent, "completed")
    renamed = phone.command(f"/sessions/{chat}/title", title="Other")["requestId"]
    stranger = host.phone()

    replies = [stranger.poll(chat, sent), phone.poll(host.chat(), sent), phone.poll(chat, renamed, new_id())]

    outcomes = [(each["status"], each["updatedAt"]) for reply in replies for each in reply["outcomes"]]
    assert outcomes == [("unknown", "1970-01-01T00:00:00.000Z")] * 4
    assert error_of(stranger.get(f"/commands/{sent}")) == (404, "not_found")
    assert not any("requestId" in each for each in stranger.snapshot(chat)["messages"])
