import random
from datetime import timedelta

import pytest

from dshm_e2e import Chat, Computer, Network, Phone, User

LIMIT_BYTES = 20 * 2**20


def noise(size: int) -> bytes:
    return random.Random(size).randbytes(size)


@pytest.mark.both_routes
def test_file_of_twenty_mebibytes_arrives_intact(phone: Phone, chat: Chat) -> None:
    content = noise(LIMIT_BYTES)
    phone.attach(chat, "dump.bin", content, source="files")

    phone.send(chat, "Read this dump").expect_files({"dump.bin": content})


def test_large_uploads_are_not_taken_for_a_flood(phone: Phone, chat: Chat) -> None:
    """TLS leaves short tails between the full messages. How many is up to the scheduler, so there are four files."""
    files = {f"dump{n}.bin": noise(12_000_000 + n) for n in range(4)}
    for name, content in files.items():
        phone.attach(chat, name, content, source="files")

    phone.send(chat, "Read these dumps").expect_files(files)


def test_file_one_byte_larger_is_refused_on_the_phone(phone: Phone, chat: Chat, network: Network) -> None:
    phone.open(chat)

    phone.tray.pick({"dump.bin": noise(LIMIT_BYTES + 1)}, source="files")

    phone.tray.expect_failure("The file is over 20 MiB")
    assert network.uploads() == []


def test_empty_file_offers_no_retry(phone: Phone, user: User, chat: Chat) -> None:
    phone.open(chat)

    phone.tray.pick({"notes.txt": b""}, source="files")

    phone.tray.expect_failure("The file is empty")
    user.expect("notes.txt", "Some attachments cannot be sent. Remove them to go on.", without=("Retry upload",))


@pytest.mark.slow
@pytest.mark.both_routes
def test_upload_may_take_longer_than_other_calls(phone: Phone, chat: Chat, network: Network) -> None:
    """Other calls are given 15 s. Through the relay, the tunnel's ping must get past the queued bytes."""
    content = noise(6_500_000)
    with network.throttled(kilobytes_per_s=250):
        phone.attach(chat, "dump.bin", content, source="files")

    phone.send(chat, "Read this dump").expect_files({"dump.bin": content})
    [upload] = network.uploads()
    assert upload.ended - upload.started > 15


@pytest.mark.both_routes
def test_cut_upload_can_be_retried(phone: Phone, chat: Chat, network: Network) -> None:
    content = noise(2_000_000)
    phone.open(chat)
    with network.cutting(after_bytes=1_000_000):
        phone.tray.pick({"dump.bin": content}, source="files")
        phone.tray.expect_failure()

    phone.tray.retry()
    phone.tray.expect_uploaded()

    phone.send(chat, "Read this dump").expect_files({"dump.bin": content})


def test_upload_that_expired_is_made_again_before_sending(phone: Phone, chat: Chat, network: Network) -> None:
    """An upload lives for ten minutes, and the user took longer over the text."""
    phone.attach(chat, "dump.bin", noise(1000), source="files")
    phone.jump_clock(timedelta(minutes=11))

    phone.send(chat, "Read this dump").expect_files({"dump.bin": noise(1000)})

    [_, fresh], [message] = network.uploads(), network.messages()
    assert message.request["uploadIds"] == [fresh.reply["uploadId"]]


def test_upload_that_the_plugin_forgot_is_made_again(
    phone: Phone, chat: Chat, computer: Computer, network: Network
) -> None:
    """The app learns of it from a 404, and sends again under the same request id."""
    phone.attach(chat, "dump.bin", noise(1000), source="files")
    computer.restart("plugin", kill=False)

    phone.send(chat, "Read this dump").expect_files({"dump.bin": noise(1000)})

    refused, taken = network.messages()
    assert (refused.status, refused.request_id) == (404, taken.request_id)


@pytest.mark.both_routes
def test_several_files_go_two_at_a_time(phone: Phone, chat: Chat, network: Network) -> None:
    """The plugin refuses a third upload at once."""
    files = {f"part{n}.bin": noise(300_000 + n) for n in range(5)}
    phone.open(chat)
    with network.throttled(kilobytes_per_s=500):
        phone.tray.pick(files, source="files")
        phone.tray.expect_uploaded()

    phone.send(chat, "Join these").expect_files(files)
    uploads = network.uploads()
    assert [upload.status for upload in uploads] == [201] * 5
    assert max(sum(other.started <= one.started < other.ended for other in uploads) for one in uploads) == 2
