"""What a device finds on the computer: its features, its chats, and the chats that the device adds."""

import time
import uuid

import pytest

from dshm_e2e import Chat, Client, Computer, Host

pytestmark = pytest.mark.contract


def ids(page: dict, key: str = "items") -> list[str]:
    return [item["id"] for item in page[key]]


def test_pages_follow_the_newest_chat_and_cursors_are_bound(host: Host, computer: Computer) -> None:
    """A chat that jumps to the top between two pages moves no other chat."""
    client, other = host.pair(), host.pair()
    workspace_id = host.create_workspace()
    chats = []
    for _ in range(5):
        chats.insert(0, computer.create_chat(workspace_id=workspace_id))
    outside = computer.create_chat()
    query = f"sessions?workspaceId={workspace_id}&limit=2"

    whole = client.get("sessions?limit=100").expect(200)
    assert ids(whole)[:6] == [outside.id, *(chat.id for chat in chats)]
    assert [item["title"] for item in whole["items"][1:6]] == [chat.title for chat in chats]
    assert whole["nextCursor"] is None

    first = client.get(query).expect(200)
    task = chats[2].send_from_desktop("Come to the top")
    task.ask("Stay there?", "Yes", "No")
    second = client.get(f"{query}&cursor={first['nextCursor']}").expect(200)
    assert (ids(first), ids(second)) == ([chats[0].id, chats[1].id], [chats[3].id, chats[4].id])
    assert second["nextCursor"] is None
    assert "activeItems" not in second

    client.snapshot(chats[2], "the question", lambda snapshot: snapshot.get("pendingQuestions"))
    top = client.get("sessions?limit=1").expect(200)
    assert ids(top) == [chats[2].id]
    assert {*ids(top, "activeItems")} & {chat.id for chat in chats} == {chats[2].id}
    assert (top["items"][0]["running"], top["items"][0]["waitingForAnswer"]) == (True, True)
    assert top["activeItemsTruncated"] is False

    assert other.get(f"{query}&cursor={first['nextCursor']}").gist == "400 invalid_request"
    for bad in (f"cursor={first['nextCursor']}", "cursor=made-up", "limit=0", "limit=101", "limit=1.5", "limit=x"):
        assert client.get(f"sessions?{bad}").gist == "400 invalid_request", bad


def test_a_blank_chat_is_listed_only_if_a_device_made_it(host: Host, client: Client, computer: Computer) -> None:
    hidden = host.blank_chat()
    request = {"requestId": str(uuid.uuid4()), "workspaceId": host.workspace_id}
    assert client.command("sessions", **request, presetId="no-such-preset").gist == "400 invalid_request"
    presets = client.get("presets").expect(200)
    request["presetId"] = ids(presets)[0]

    receipt = client.run("sessions", **request)
    made = host.chat(receipt["result"]["sessionId"])
    assert made.id == f"session-{request['requestId']}"

    computer.restart("plugin")
    assert client.post("sessions", request).expect(201) == receipt
    listed = [item for item in client.get("sessions").expect(200)["items"] if item["id"] in (hidden.id, made.id)]
    assert [(item["id"], item["workspaceId"], item["blank"]) for item in listed] == [(made.id, host.workspace_id, True)]
    assert client.snapshot(made)["messages"] == []


def test_features_and_models_are_offered_and_a_chat_takes_a_model_and_a_title(
    host: Host, client: Client, chat: Chat, request: pytest.FixtureRequest
) -> None:
    about = client.get("capabilities").expect(200)
    off = {"approvals", "push", "notifications"}
    on = {"sessions", "textPrompt", "cancel", "liveSnapshots", "attachments", "questions", "steer", "queue", "rename"}
    on |= {"models", "questionSkip", "fileDownload", "promptOutcomes"}
    assert {name for name in on | off if about["capabilities"].get(name)} == on
    assert {"approvals", "push"} <= set(about["capabilities"])
    assert {"pendingCleanups", "cleanupFailures"} <= set(about["storage"])
    assert about["notificationCapabilities"] == {
        "version": 1,
        "coverage": "degraded",
        "feed": False,
        "unifiedPush": False,
        "retentionMs": 604_800_000,
    }

    catalog, models = host.desktop.controller("modelCatalog"), client.get("models").expect(200)
    offered = [(item["provider"], item["id"]) for item in models["items"]]
    assert offered == [(group["id"], model["id"]) for group in catalog["groups"] for model in group["models"]]
    assert models["default"] == catalog["default"]

    # DSH makes a chosen model the owner's default, which later scenarios would inherit.
    request.addfinalizer(lambda: host.desktop.controller("selectModel", sessionId=chat.id, **catalog["default"]))
    model = next(item for item in models["items"] if item["id"] != catalog["default"]["model"])
    choice = {"provider": model["provider"], "reasoningEffort": model["reasoningEfforts"][-1]["id"]}
    for wrong in ({"model": "no-such-model"}, {"model": model["id"], "reasoningEffort": "no-such-effort"}):
        receipt = client.settled(client.command(f"sessions/{chat.id}/model", **choice | wrong))
        assert (receipt["status"], receipt["error"]["code"]) == ("rejected", "invalid_request")
    client.run(f"sessions/{chat.id}/model", **choice, model=model["id"])
    assert client.snapshot(chat)["model"] == choice | {"id": model["id"]}

    for title in (" ", "two\nlines", "é" * 128 + "x"):
        assert client.command(f"sessions/{chat.id}/title", title=title).gist == "400 invalid_request", title
    client.run(f"sessions/{chat.id}/title", title="  Новое имя ")
    assert host.desktop.controller("projections", sessionId=chat.id)["values"]["title"] == "Новое имя"
    assert client.snapshot(chat)["session"]["title"] == "Новое имя"
    assert client.get("sessions").expect(200)["items"][0]["title"] == "Новое имя"


@pytest.mark.parametrize("by", ["the device", "the desktop"])
def test_a_new_title_is_listed_though_dsh_dies_soon_after(
    client: Client, computer: Computer, chat: Chat, by: str
) -> None:
    """DSH's list is a cache, which DSH itself saves up to 5 s late."""
    if by == "the device":
        client.run(f"sessions/{chat.id}/title", title="Renamed")
    else:
        chat.rename_on_desktop("Renamed")
        time.sleep(1)

    computer.restart("dsh")

    assert [each["title"] for each in client.get("sessions").expect(200)["items"] if each["id"] == chat.id] == [
        "Renamed"
    ]
