"""The hold that keeps a restored database from running old commands again."""

import json
import uuid
from collections.abc import Iterator

import pytest

from dshm_e2e import Broken, Chat, Client, Computer, Host

pytestmark = pytest.mark.contract

WITNESS = ".ledger.json"


@pytest.fixture(autouse=True)
def no_hold_left_behind(host: Host, computer: Computer) -> Iterator[None]:
    yield
    if computer.command("recovery-status")["hold"]:
        host.write_state(WITNESS, None)
        computer.command("recovery-release", "--new-epoch")


def test_a_hold_stops_new_commands_and_nothing_else(client: Client, computer: Computer, chat: Chat) -> None:
    messages = f"sessions/{chat.id}/messages"
    before, before_id = client.send(chat, "Before the hold")
    held = chat.new_task("During the hold")
    request = {"requestId": str(uuid.uuid4()), "text": held.text}

    with computer.recovery_hold():
        assert client.post(messages, request).gist == "503 recovery_hold"
        assert client.post("sessions/no-such-chat/messages", request).gist == "503 recovery_hold"
        assert client.command(messages, text=1).gist == "400 invalid_request"
        assert client.get(f"commands/{request['requestId']}").gist == "404 not_found"

        assert client.command(messages, requestId=before_id, text=before.text).gist == "200 accepted"
        assert client.command(messages, requestId=before_id, text="Other text").gist == "409 conflict"
        client.upload(chat, b"file").expect(201)
        stream = client.stream(chat)
        before.finish("Done")
        stream.expect("the answer", lambda snapshot: snapshot["messages"][-1]["text"] == "Done")
        client.outcome(chat, before_id, "completed")
        assert held.state == "absent"

    client.run(messages, **request)
    held.finish("Done")


@pytest.mark.parametrize(
    ("reason", "forge"),
    [
        ("rollback", lambda witness: witness | {"admittedCount": witness["admittedCount"] + 1}),
        pytest.param("rollback", lambda witness: witness | {"epoch": witness["epoch"] + 5}, marks=pytest.mark.slow),
        pytest.param("ledger_replaced", lambda w: w | {"ledgerId": str(uuid.uuid4())}, marks=pytest.mark.slow),
    ],
    ids=["more commands", "later epoch", "another ledger"],
)
def test_a_witness_that_knows_better_sets_a_lasting_hold(
    host: Host, client: Client, computer: Computer, chat: Chat, reason: str, forge
) -> None:
    """The file beside the database is what it would be after the database alone was restored."""
    title = f"sessions/{chat.id}/title"
    earlier = json.loads(host.read_state(WITNESS))
    client.run(title, title="Counted")
    computer.restart("plugin", kill=False)
    true = json.loads(host.read_state(WITNESS))
    assert [true[count] - earlier[count] for count in ("admittedCount", "completedCount")] == [1, 1]

    forged = forge(true)
    host.write_state(WITNESS, json.dumps(forged).encode())
    computer.restart("plugin")
    assert client.command(title, title="Held").gist == "503 recovery_hold"
    assert computer.command("recovery-status")["holdReason"] == reason

    computer.command("recovery-release", "--new-epoch")
    client.run(title, title="Released")
    released = json.loads(host.read_state(WITNESS))
    assert (released["ledgerId"], released["epoch"]) == (true["ledgerId"], forged["epoch"] + 1)


@pytest.mark.slow
def test_a_missing_witness_is_made_again_but_a_corrupt_one_holds(
    host: Host, client: Client, computer: Computer, chat: Chat
) -> None:
    title, witness = f"sessions/{chat.id}/title", host.read_state(WITNESS)
    host.write_state(WITNESS, None)
    computer.restart("plugin")
    assert json.loads(host.read_state(WITNESS))["ledgerId"] == json.loads(witness)["ledgerId"]
    with pytest.raises(Broken, match="recovery-release"):
        computer.command("recovery-release", "--new-epoch")

    host.write_state(WITNESS, witness[:20])
    computer.restart("plugin")
    assert computer.command("recovery-status")["holdReason"] == "witness_corrupt"
    with pytest.raises(Broken, match="recovery-release"):
        computer.command("recovery-release", "--new-epoch")

    host.write_state(WITNESS, witness)
    computer.restart("plugin")
    assert client.command(title, title="Held").gist == "503 recovery_hold"
    computer.command("recovery-release", "--new-epoch")
    client.run(title, title="Released")
