"""What became of a prompt, and the poll that waits to hear it."""

import time
import uuid
from datetime import datetime

import pytest

from dshm_e2e import Chat, Client, Computer, Host

pytestmark = pytest.mark.contract


def test_a_held_poll_ends_at_each_change_and_only_then(host: Host, client: Client, chat: Chat) -> None:
    ahead = chat.send_from_desktop("Ahead in the queue")
    task, request_id = client.send(chat, "Follow me")
    assert "turnId" not in client.outcome(chat, request_id, "queued")
    tokens = [client.poll(chat, request_id).reply().json["token"]]

    def woken_by(change, *arguments) -> dict:
        poll = client.hold_poll(chat, request_id)
        change(*arguments)
        reply = poll.reply().expect(200)
        assert reply["token"] != tokens[-1]
        tokens.append(reply["token"])
        return reply["outcomes"][0]

    # Between leaving the queue and reaching the agent, a prompt is unknown.
    assert woken_by(ahead.finish, "Done")["status"] in ("unknown", "running")
    running = client.outcome(chat, request_id, "running")

    token, began = client.poll(chat, request_id).reply().json["token"], time.monotonic()
    quiet = client.poll(chat, request_id, since=token, waitSeconds=1)
    task.say("Streamed text changes no outcome")
    assert quiet.reply().expect(200) == {"token": token, "outcomes": [running]}
    assert time.monotonic() - began > 0.9
    tokens.append(token)

    assert woken_by(task.ask, "Go on?", "Yes")["status"] == "waiting"
    asked = client.snapshot(chat, "the question", lambda snapshot: snapshot.get("pendingQuestions"))
    skip = {"callId": asked["pendingQuestions"][0]["callId"], "skip": True}
    assert woken_by(lambda: client.run(f"sessions/{chat.id}/answers", **skip))["status"] == "running"

    done = woken_by(task.finish, "Done")
    ended = next(event["time"] for event in reversed(host.journal(chat)) if event["type"] == "turn/end")
    assert (done["status"], done["turnId"]) == ("completed", running["turnId"])
    assert round(datetime.fromisoformat(done["updatedAt"]).timestamp() * 1000) == ended
    assert "summary" not in done

    stale = client.poll(chat, request_id, since=tokens[0], waitSeconds=25)
    stale.wait_until_over(within_s=20)
    assert stale.reply().expect(200) == {"token": tokens[-1], "outcomes": [done]}


def test_every_ending_has_its_outcome_and_keeps_it_after_a_crash(
    client: Client, computer: Computer, chat: Chat
) -> None:
    def after(ending, status: str) -> dict:
        client.wait_until_idle(chat)
        task, request_id = client.send(chat, f"End as {status}")
        client.outcome(chat, request_id, "running")
        ending(task)
        return client.outcome(chat, request_id, status)

    completed = after(lambda task: task.finish("Done"), "completed")
    failed = after(lambda task: task.fail("No\n\tcredit " + "я" * 2000), "failed")
    cut_short = after(lambda task: task.run_out_of_tokens(), "failed")
    waiting = after(lambda task: task.ask_approval(), "waiting")
    approval = client.snapshot(chat)
    assert (approval["activity"], approval["activityDetail"]["tool"]) == ("waiting", "bash")
    assert "notice" in approval
    assert not approval.get("pendingQuestions")
    chat.stop_on_desktop()
    stopped = client.outcome(chat, waiting["requestId"], "rejected")

    def crash(_) -> None:
        # The flush after another prompt makes the running turn durable.
        chat.send_from_desktop("Left in the queue")
        computer.restart("dsh")

    interrupted = after(crash, "failed")

    assert "No credit яяя" in failed["summary"]
    assert cut_short["summary"] != interrupted["summary"]
    assert "summary" not in stopped
    outcomes = [interrupted, completed, stopped, failed, cut_short]
    assert len({outcome["turnId"] for outcome in outcomes}) == len(outcomes)
    assert client.poll(chat, *(outcome["requestId"] for outcome in outcomes)).reply().json["outcomes"] == outcomes


def test_a_poll_names_up_to_32_prompts_and_ends_with_the_plugin(client: Client, computer: Computer, chat: Chat) -> None:
    """Another kind of command, or a prompt to another chat, is as unknown as an id that was never used."""
    task, own = client.send(chat, "Mine")
    task.finish("Done")
    client.outcome(chat, own, "completed")
    renamed = client.run(f"sessions/{chat.id}/title", title="Renamed")["requestId"]
    _, elsewhere = client.send(computer.create_chat(), "Elsewhere")
    ids = [renamed, own, elsewhere, *(str(uuid.uuid4()) for _ in range(29))]

    outcomes = client.poll(chat, *ids, own.upper()).reply().expect(200)["outcomes"]
    assert [outcome["requestId"] for outcome in outcomes] == ids
    assert outcomes.pop(1)["status"] == "completed"
    assert {(each["status"], each["updatedAt"]) for each in outcomes} == {("unknown", "1970-01-01T00:00:00.000Z")}

    for bad_ids in ([], ["not-a-uuid"], [*ids, str(uuid.uuid4())]):
        assert client.poll(chat, *bad_ids).reply().gist == "400 invalid_request", bad_ids
    for wait in (-1, 26, 1.5, "soon", [1, 1]):
        assert client.poll(chat, own, waitSeconds=wait).reply().gist == "400 invalid_request", wait

    poll = client.hold_poll(chat, own)
    computer.restart("plugin", kill=False)
    assert poll.reply().gist == "503 unavailable"
