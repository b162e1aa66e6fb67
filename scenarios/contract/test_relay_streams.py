"""What a stream carries, how it ends, and the limits on its frames."""

import contextlib
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from dshm_e2e import Access, Frame, Opcode

pytestmark = pytest.mark.contract

FULL, TAIL = bytes(32_768), bytes(44)
ACCESS = Access(24 * 3600)


@pytest.fixture
def control(relay_route):
    return relay_route.online(ACCESS)


def fill(socket, message):
    """Sends until the path is full, and returns how many messages went and the frame that TLS must be given again."""
    frame, patience_s = bytes(Frame(message)), socket.connection.gettimeout()
    socket.connection.settimeout(0.5)
    for count in range((256 << 20) // len(message)):
        try:
            socket.connection.send(frame)
        except TimeoutError:
            socket.connection.settimeout(patience_s)
            return count, frame
    pytest.fail("The relay took 256 MiB for a reader that read none of it")


def test_messages_cross_one_for_one_in_both_directions(control):
    phone, host = control.stream(ACCESS)
    messages = [random.Random(size).randbytes(size) for size in (1, 125, 126, 255, 256, 8193, 32_768)]
    for sender, receiver in ((phone, host), (host, phone)):
        sender.send(*messages)
        assert [receiver.receive() for _ in messages] == messages


def test_a_frame_may_arrive_in_any_number_of_reads(control):
    """A message through another stream gives the relay its turn to read each piece."""
    phone, host = control.stream(ACCESS)
    other, other_host = control.stream(ACCESS)
    frame = bytes(Frame(FULL))
    for start in range(0, len(frame), 1000):
        phone.connection.sendall(frame[start : start + 1000])
        other.send(bytes(256))
        other_host.receive()

    assert host.receive() == FULL


def test_data_before_ready_ends_the_stream(relay, relay_route, control):
    phone, order = control.dial(ACCESS)
    phone.send(b"early")
    assert phone.close_codes() == []
    assert relay.status("/v1/host", relay_route.host_headers(order)) == 401


def test_a_bad_frame_ends_its_stream_and_no_other(control):
    faults = {
        "text": ([Frame(b"text", Opcode.TEXT)], []),
        "empty": ([Frame()], []),
        "oversized": ([Frame(FULL + b"x")], [1009]),
        "claiming a terabyte": ([Frame(b"x", claimed_size=1 << 40)], [1009]),
        "fragmented": ([Frame(b"a", final=False), Frame(b"b", Opcode.CONTINUATION)], [1008]),
        "unmasked": ([Frame(b"x", masked=False)], [1002]),
        "compressed": ([Frame(b"x", compressed=True)], [1002]),
        "reserved opcode": ([Frame(b"x", Opcode.RESERVED)], [1002]),
    }
    bystander, its_host = control.stream(ACCESS)

    def codes(frames, offender, other):
        offender.send(*frames)
        return offender.close_codes(), other.close_codes()

    for name, (frames, wanted) in faults.items():
        assert codes(frames, *control.stream(ACCESS)) == (wanted, []), f"{name}, from the phone"
        assert codes(frames, *reversed(control.stream(ACCESS))) == (wanted, []), f"{name}, from the host"
    bystander.send(b"still here")
    assert its_host.receive() == b"still here"


def test_a_close_frame_is_echoed_and_not_passed_on(control):
    phone, host = control.stream(ACCESS)
    phone.send(b"last words", Frame((1000).to_bytes(2), Opcode.CLOSE))

    assert phone.close_codes() == [1000]
    assert host.receive() == b"last words"
    assert host.close_codes() == []


def test_a_ping_is_echoed_and_not_passed_on(control):
    phone, host = control.stream(ACCESS)
    phone.send(Frame(b"sixteen  bytes  ", Opcode.PING), b"next")

    assert phone.next_frame() == Frame(b"sixteen  bytes  ", Opcode.PONG)
    assert host.next_frame(answer_pings=False) == Frame(b"next")


@pytest.mark.parametrize(
    ("lawful", "one_more"),
    [
        ([b"x"] * 64, b"x"),
        ([bytes(255)] * 64, bytes(255)),
        ([Frame(opcode=Opcode.PONG)] * 8, Frame(opcode=Opcode.PONG)),
    ],
    ids=["64 tiny messages", "64 messages of 255 bytes", "8 pongs"],
)
def test_a_burst_at_the_limit_passes_and_one_more_ends_the_stream(control, lawful, one_more):
    phone, host = control.stream(ACCESS)
    phone.send(*lawful, FULL)
    while host.receive() != FULL:
        pass

    phone, host = control.stream(ACCESS)
    phone.send(*lawful, one_more, FULL)

    assert Frame(FULL) not in host.until_end()


def test_large_messages_save_up_no_credit_for_small_ones(control):
    phone, host = control.stream(ACCESS)
    phone.send(*[bytes(256)] * 10, *[b"x"] * 65, FULL)
    assert Frame(FULL) not in host.until_end()


def test_a_flood_of_messages_ends_the_stream(control):
    """Ten times the limit of a second, so that it is over the limit wherever a window begins."""
    phone, host = control.stream(ACCESS)
    with ThreadPoolExecutor(1) as pool:
        arrived = pool.submit(host.until_end)
        phone.send(*[bytes(256)] * 10 * 4096)

    assert 4000 < len(arrived.result()) < 10 * 4096


@pytest.mark.parametrize("direction", ["upload", "download"])
def test_full_messages_with_short_tails_pass(control, direction):
    """The shape of a 5 MB upload, which relays before 0.9.2 cut."""
    sender, receiver = control.stream(ACCESS)[:: 1 if direction == "upload" else -1]
    messages = [FULL, TAIL] * 160
    with ThreadPoolExecutor(1) as pool:
        pool.submit(sender.send, *messages)
        assert [receiver.receive() for _ in messages] == messages


def test_a_stalled_reader_holds_the_sender_back_and_loses_nothing(control):
    phone, host = control.stream(ACCESS)
    bystander, its_host = control.stream(ACCESS)
    message = random.Random(1).randbytes(8192)
    count, unsent = fill(phone, message)

    bystander.send(b"still here")
    assert its_host.receive() == b"still here"

    with ThreadPoolExecutor(1) as pool:
        pool.submit(phone.connection.send, unsent)
        assert all(host.receive() == message for _ in range(count + 1))


def test_what_was_sent_before_a_clean_close_is_delivered(control):
    phone, host = control.stream(ACCESS)
    count, unsent = fill(host, FULL)

    def finish():
        host.connection.send(unsent)
        host.send(Frame((1000).to_bytes(2), Opcode.CLOSE))

    with ThreadPoolExecutor(1) as pool:
        pool.submit(finish)
        assert len(phone.until_end()) == count + 1


@pytest.mark.slow
def test_whatever_stalls_is_closed_after_its_deadline(relay, control, other_relay_route):
    unfinished_request = relay.connect()
    unfinished_request.connection.sendall(b"GET /v1/control HTTP/1.1\r\n")
    without_snapshot = other_relay_route.greeted().socket
    without_host, _ = control.dial(ACCESS)
    held_back, _ = control.stream(ACCESS)
    idle, its_host = control.stream(ACCESS)
    fill(held_back, FULL)

    assert [socket.close_codes() for socket in (without_snapshot, without_host, held_back)] == [[]] * 3
    with contextlib.suppress(ConnectionError):
        while unfinished_request.connection.recv(1024):
            pass
    idle.send(b"still here")
    assert its_host.receive() == b"still here"


@pytest.mark.slow
def test_a_socket_that_answers_no_ping_is_closed(control, other_relay_route):
    deaf = other_relay_route.online().socket
    deaf.connection.settimeout(20)
    control.socket.connection.settimeout(20)
    pings = 0
    while frame := deaf.next_frame(answer_pings=False):
        assert frame.opcode == Opcode.PING
        assert (pings := pings + 1) <= 4
        ping = control.socket.next_frame(answer_pings=False)
        control.socket.send(Frame(ping.payload, Opcode.PONG))

    assert pings >= 2
    control.publish([])
