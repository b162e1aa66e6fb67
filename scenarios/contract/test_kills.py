"""SIGKILL of the plugin, and of DSH, at seeded random moments in a stream of prompts."""

import itertools
import uuid
from collections import Counter

import pytest

from dshm_e2e import Barrage, Chat, Client, Computer, Host

pytestmark = pytest.mark.contract

FEW = ["plugin", "dsh", "plugin", "plugin"]
# Ten parts of twenty kills, each with a seed of its own.
LONG_FORM = [pytest.param(seed, FEW * 5, id=f"part {seed}", marks=pytest.mark.slow) for seed in range(1, 11)]


def texts(messages) -> Counter[str]:
    return Counter(message["content"][0]["text"] for message in messages if message["source"]["kind"] == "user")


@pytest.mark.parametrize(("seed", "victims"), [pytest.param(0, FEW, id="a few"), *LONG_FORM])
def test_no_prompt_is_lost_or_run_twice(
    host: Host, client: Client, computer: Computer, chat: Chat, seed: int, victims: list
) -> None:
    chats = [chat, computer.create_chat()]
    barrage = Barrage(client, computer, chats, seed)
    earlier = []
    for victim in victims:
        shots = barrage.kill(victim)
        for shot in (*earlier, *shots):
            told, reply = bool(shot.receipts), barrage.ask(shot)
            assert reply.json.get("status") != "pending", f"{shot} is still pending after the {victim} was killed"
            assert reply.status == (200 if told or shot.receipts else 404), f"{shot}: {reply}"
        for shot in shots[-2:]:
            barrage.settle(shot)
        earlier = shots

    # A prompt starts whatever a killed DSH left in the queue.
    for each in chats:
        each.send_from_desktop("The last").finish("Done")
    events = [event for each in chats for event in host.journal(each)]
    entered = texts(m for event in events if event["type"] == "agent/inbox/spliced" for m in event["data"]["inserted"])
    ran = texts(event["data"] for event in events if event["type"] == "user/message")

    for shot in barrage.shots:
        settled = set(itertools.dropwhile(lambda status: status == "pending", shot.receipts))
        times = {"accepted": [1], "uncertain": [0, 1], None: [0]}.get(next(iter(settled), None), [])
        assert len(settled) <= 1, f"The receipt of {shot} changed"
        assert entered[shot.request_id] in times, f"{shot} entered DSH {entered[shot.request_id]} times"
        assert ran[shot.request_id] <= 1, f"{shot} ran twice"

    accepted = [shot for shot in barrage.shots if "accepted" in shot.receipts]
    assert accepted, "No prompt got through"
    for each in chats:
        for batch in itertools.batched((shot.request_id for shot in accepted if shot.chat is each), 32):
            for outcome in client.poll(each, *batch).reply().expect(200)["outcomes"]:
                # A prompt that DSH had taken from the queue when it died fails with its turn, unread.
                assert outcome["status"] in (("completed", "failed") if ran[outcome["requestId"]] else ("failed",))


def test_a_prompt_that_a_snapshot_has_shown_outlives_dsh(client: Client, computer: Computer, chat: Chat) -> None:
    """A phone that sees its message lets go of the draft. DSH has it in memory a moment before it has it on disk."""
    chat.send_from_desktop("Summarise the logs").wait_until_at_work()
    task, trap = chat.new_task("Then delete them"), computer.hold_call("prompt", after=True)
    stream = client.stream(chat)
    stream.expect("the first snapshot")

    client.start("POST", f"sessions/{chat.id}/messages", json={"requestId": str(uuid.uuid4()), "text": task.text})
    trap.wait_until_caught()
    stream.expect("the prompt in the queue", lambda snapshot: snapshot["pendingQueue"])
    computer.restart("dsh")

    assert task.state == "queued"
