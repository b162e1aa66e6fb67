"""A command runs once, and its receipt tells the truth about it."""

import hashlib
import json
import uuid

import pytest

from dshm_e2e import Chat, Client, Computer, Host

pytestmark = pytest.mark.contract


def test_a_replay_returns_the_receipt_and_anything_else_is_a_conflict(
    host: Host, client: Client, computer: Computer, chat: Chat
) -> None:
    messages, other_chat = f"sessions/{chat.id}/messages", computer.create_chat()
    request_id = str(uuid.uuid4())
    task, told_id = client.send(chat, "Once", requestId=request_id.upper())
    task.finish("Done")
    assert told_id == request_id
    receipt, prompts = client.receipt(request_id.upper()), host.calls("prompt")
    request = {"requestId": request_id, "text": task.text}

    for same in ({}, {"delivery": "queue"}, {"uploadIds": []}):
        assert client.post(messages, same | request).expect(200) == receipt
    for target, different in (
        (messages, request | {"text": "Other text"}),
        (messages, request | {"delivery": "steer"}),
        (f"sessions/{other_chat.id}/messages", request),
        (f"sessions/{chat.id}/title", {"requestId": request_id, "title": task.text}),
    ):
        assert client.post(target, different).gist == "409 conflict", different
    assert client.receipt(request_id) == receipt
    assert host.calls("prompt") == prompts

    seed = json.dumps(["dsh-mobile-prompt-v1", client.id, request_id], separators=(",", ":"))
    h = hashlib.sha256(seed.encode()).hexdigest()
    sources = [event["data"]["source"] for event in host.journal(chat) if event["type"] == "user/message"]
    rpc_ids = [source["rpcId"] for source in sources if source["kind"] == "user"]
    assert rpc_ids[1:] == [f"{h[:8]}-{h[8:12]}-5{h[13:16]}-8{h[17:20]}-{h[20:32]}"]


def test_a_refused_prompt_leaves_no_receipt(client: Client, chat: Chat) -> None:
    messages, request_id = f"sessions/{chat.id}/messages", str(uuid.uuid4())
    for bad_id in ("1", request_id.replace("-", ""), f"{request_id[:14]}0{request_id[15:]}", str(uuid.UUID(int=0))):
        assert client.command(messages, requestId=bad_id, text="Hello").gist == "400 invalid_request", bad_id
        assert client.get(f"commands/{bad_id}").gist == "400 invalid_request", bad_id

    for fields, refusal in (
        ({"text": " \n"}, "400 invalid_request"),
        ({"text": "a\0b"}, "400 invalid_request"),
        ({"delivery": "now"}, "400 invalid_request"),
        ({"delivery": None}, "400 invalid_request"),
        ({"uploadIds": [request_id, request_id]}, "400 invalid_request"),
        ({"uploadIds": [str(uuid.uuid4()) for _ in range(21)]}, "400 invalid_request"),
        ({"uploadIds": [str(uuid.uuid4())]}, "404 not_found"),
        ({"delivery": "steer"}, "409 conflict"),
        ({"text": "é" * 16384 + "x"}, "413 payload_too_large"),
    ):
        assert client.post(messages, {"requestId": request_id, "text": "Hello"} | fields).gist == refusal, fields
    assert client.get(f"commands/{request_id}").gist == "404 not_found"
    client.run(messages, requestId=request_id, text="é" * 16384)


def test_the_same_request_50_times_at_once_runs_once(host: Host, client: Client, chat: Chat) -> None:
    """The last byte of each is kept back until all are under way. Twenty are over the device's rate."""
    task, messages = chat.new_task("Once"), f"sessions/{chat.id}/messages"
    body = json.dumps({"requestId": str(uuid.uuid4()), "text": task.text}).encode()
    prompts = host.calls("prompt")

    calls = [client.start("POST", messages, body=body[:-1], headers={"Content-Length": len(body)}) for _ in range(50)]
    for call in calls:
        call.send(body[-1:])
    replies = [call.reply() for call in calls]

    told = [reply for reply in replies if reply.gist != "429 rate_limited"]
    assert len(told) == 30
    assert {reply.gist for reply in told} <= {"202 pending", "200 accepted"}
    assert client.settled(told[0])["status"] == "accepted"
    task.finish("Done")
    assert (task.runs, host.calls("prompt") - prompts) == (1, 1)


def test_a_receipt_is_pending_until_dsh_answers_and_uncertain_if_it_fails(
    host: Host, client: Client, chat: Chat
) -> None:
    messages = f"sessions/{chat.id}/messages"
    slow, lost = chat.new_task("Slow"), chat.new_task("Lost")
    with host.holding("prompt"):
        pending = client.command(messages, text=slow.text)
        assert pending.gist == "202 pending"
        assert client.receipt(pending.json["requestId"]) == pending.json
    assert client.settled(pending)["status"] == "accepted"
    slow.finish("Done")

    with host.failing("prompt", "some/new-error"):
        uncertain = client.settled(client.command(messages, text=lost.text))
    assert (uncertain["status"], uncertain["error"]["code"]) == ("uncertain", "delivery_uncertain")

    assert client.command(messages, requestId=uncertain["requestId"], text=lost.text).expect(202) == uncertain
    client.send(chat, "After it")[0].finish("Done")
    assert lost.state == "absent"


@pytest.mark.parametrize(("kill", "code"), [(False, "delivery_uncertain"), (True, None)], ids=["SIGTERM", "SIGKILL"])
def test_a_command_cut_off_by_a_restart_is_uncertain_for_good(
    host: Host, client: Client, computer: Computer, chat: Chat, kill: bool, code: str | None
) -> None:
    """DSH takes it after all, but the receipt stays and the command is not sent again."""
    task, messages = chat.new_task("Cut off"), f"sessions/{chat.id}/messages"
    with host.holding("prompt") as wait_for:
        request_id = client.command(messages, text=task.text).expect(202)["requestId"]
        wait_for(1)
        prompts = host.calls("prompt")
        computer.restart("plugin", kill=kill)

    receipt = client.receipt(request_id)
    assert (receipt["status"], receipt.get("error", {}).get("code")) == ("uncertain", code)
    assert client.command(messages, requestId=request_id, text=task.text).expect(202) == receipt
    task.script.finish("Done")
    client.send(chat, "After it")[0].finish("Done")
    assert client.receipt(request_id) == receipt
    assert host.calls("prompt") == prompts + 1
