"""Watching must not use up the requests that the user's own commands need."""

import pytest

from dshm_e2e import Answer, Chat, Computer, Network, Ongoing, Phone, Stopped

COMMANDS_PER_MINUTE = 30


def test_one_held_poll_covers_every_chat_at_work(
    phone: Phone, chat: Chat, computer: Computer, network: Network
) -> None:
    chats = [chat, computer.create_chat("Other"), computer.create_chat("Third")]
    tasks = [phone.send(each, "Run the tests") for each in chats]
    phone.go_home()

    poll = network.held_poll()
    assert poll.target.count("requestId=") == len(tasks), "the poll leaves some chats out"
    assert "waitSeconds=25" in poll.target
    tasks[1].finish("They pass")

    phone.shade.expect(Ongoing(), Answer(chats[1].title))


@pytest.mark.slow
def test_32_chats_at_work_leave_room_for_sending(
    phone: Phone, chat: Chat, computer: Computer, network: Network
) -> None:
    """The user sends as fast as the computer takes commands. The 33rd task pushes the oldest watch out."""
    phone.send(chat, "Run the tests")
    for _ in range(COMMANDS_PER_MINUTE - 1):
        phone.send(computer.create_chat(), "Run the tests")
    phone.go_home()
    first = poll = network.held_poll()
    for _ in range(3):
        poll = network.held_poll(after=poll)
    assert poll.started - first.started > 60, "the idle app polled more than three times in a minute"

    for _ in range(3):
        task = phone.send(newest := computer.create_chat(), "Run the tests")
    phone.go_home()
    task.finish("They pass")

    phone.shade.expect(Ongoing(), Stopped("too many", chat.title), Answer(newest.title))
    assert [request.path for request in network.requests() if request.is_message and request.status == 429] == []
    assert [request.path for request in network.requests() if request.is_poll and request.status == 429] == []
