"""How much one device or address may ask for in a minute."""

import pytest

from dshm_e2e import Chat, Client, Computer, Host, Reply

pytestmark = pytest.mark.contract

LIMITED = "429 rate_limited"


def gists(request, times: int) -> list[str]:
    return [request().gist for _ in range(times)]


def test_each_device_has_its_own_rates_and_the_address_ten_pairings(host: Host, chat: Chat) -> None:
    """Refused requests count too. The rate comes after the URL and the token, and before the route and the body."""
    client, other = host.pair(), host.pair()
    session = f"sessions/{chat.id}"

    assert gists(lambda: client.command(f"{session}/title", title=" "), 31) == ["400 invalid_request"] * 30 + [LIMITED]
    assert client.command("sessions", workspaceId=host.workspace_id).gist == LIMITED
    assert gists(lambda: client.upload(chat, b"file"), 13) == ["201"] * 12 + [LIMITED]
    assert gists(lambda: client.get(f"{session}/files/none"), 31) == ["404 not_found"] * 30 + [LIMITED]
    assert gists(lambda: client.get("capabilities"), 45) == ["200"] * 44 + [LIMITED]
    assert client.get("no-such-route").gist == LIMITED
    assert client.get("capabilities?x=1").gist == "400 invalid_request"

    other.run(f"{session}/title", title="Still served")
    other.upload(chat, b"file").expect(201)
    guess = {"pairingToken": "A" * 43, "deviceName": "Guess"}
    anonymous = {"Authorization": None}
    assert gists(lambda: other.post("pairings", guess, headers=anonymous), 9) == ["401 unauthorized"] * 8 + [LIMITED]


def test_a_device_has_three_streams_and_polls_take_none(client: Client, chat: Chat) -> None:
    events = f"sessions/{chat.id}/events"
    client.hold_poll(chat, client.id)
    streams = [client.stream(chat) for _ in range(3)]
    assert client.get(events).gist == LIMITED

    streams[0].close()
    client.stream(chat, once_free=True).expect("the first snapshot")


def test_streams_and_uploads_that_a_device_left_behind_give_way_to_its_new_ones(client: Client, chat: Chat) -> None:
    """To the plugin, a phone that has changed its network is one that has gone silent."""
    oldest, *others = [client.stream(chat) for _ in range(3)]
    stranded, slow = client.hold_uploads(chat, 8)
    for _ in range(4):
        slow.send(b".")
        client.outlast(chat, 3)

    client.upload(chat, b"again").expect(201)
    newest = client.stream(chat)

    stranded.wait_until_over()
    oldest.expect_end()
    slow.send(b"done")
    slow.reply().expect(201)
    chat.send_from_desktop("Tell everyone").finish("Told")
    for stream in (*others, newest):
        stream.expect("the answer", lambda snapshot: snapshot["messages"][-1]["text"] == "Told")


@pytest.mark.slow
def test_the_host_has_32_streams(host: Host, computer: Computer, chat: Chat) -> None:
    devices = [host.pair() for _ in range(10)]
    computer.restart("plugin")  # which forgets the pairing rate
    last = host.pair()

    streams = [device.stream(chat) for device in devices for _ in range(3)] + [last.stream(chat), last.stream(chat)]
    assert last.get(f"sessions/{chat.id}/events").gist == LIMITED
    chat.send_from_desktop("Tell everyone").finish("Told")
    for stream in streams:
        stream.expect("the answer", lambda snapshot: snapshot["messages"][-1]["text"] == "Told")


@pytest.mark.slow
def test_a_rate_is_restored_after_a_minute_but_staged_uploads_stay_capped(client: Client, chat: Chat) -> None:
    def upload() -> Reply:
        return client.upload(chat, b"file")

    staged = [upload().expect(201)["uploadId"] for _ in range(12)]
    for _ in range(2):
        client.outlast(chat, 20)
        assert upload().gist == LIMITED
    client.outlast(chat, 21)

    assert gists(upload, 9) == ["201"] * 8 + [LIMITED]
    client.delete(f"sessions/{chat.id}/uploads/{staged[0]}").expect(204)
    assert upload().gist == "201"


def test_receipts_leave_the_screen_its_reads(client: Client) -> None:
    assert gists(lambda: client.get(f"commands/{client.id}"), 120) == ["404 not_found"] * 120
    assert client.get("capabilities").gist == "200"


def test_reading_uses_up_nothing_that_commands_or_the_watch_need(client: Client, chat: Chat) -> None:
    session = f"sessions/{chat.id}"

    def watch() -> Reply:
        return client.poll(None, client.id).reply()

    assert gists(watch, 60) == ["200"] * 60
    assert gists(lambda: client.get("capabilities"), 121) == ["200"] * 120 + [LIMITED]
    assert gists(watch, 61) == ["200"] * 60 + [LIMITED]

    staged = client.upload(chat, b"file").expect(201)["uploadId"]
    assert gists(lambda: client.delete(f"{session}/uploads/{staged}"), 61) == ["204"] + ["404 not_found"] * 59 + [
        LIMITED
    ]
    assert gists(lambda: client.get(f"commands/{client.id}"), 100) == ["404 not_found"] * 100
    renamed = client.run(f"{session}/title", title="Still served")["requestId"]
    assert client.receipt(renamed)["status"] == "accepted"
    assert gists(lambda: client.get(f"commands/{renamed}"), 20)[-1] == LIMITED
    client.delete("device").expect(204)
