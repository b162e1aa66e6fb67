"""The phone believes that it is online, and the link says otherwise."""

import random

import pytest

from dshm_e2e import Answer, Chat, Network, Ongoing, Phone


@pytest.mark.both_routes
def test_send_whose_reply_was_lost_runs_once(phone: Phone, chat: Chat, network: Network) -> None:
    """The app finds its message in the chat, and so needs no reply."""
    reply = network.hold_reply("message")
    reply.lose()
    task = phone.send(chat, "Pay the invoice")
    reply.wait_until_caught()
    phone.go_home()
    task.finish("Paid")

    phone.shade.expect(Answer(chat.title))
    task.expect(receipt="accepted", outcome="completed")
    assert (len(network.messages()), task.runs) == (1, 1)


def test_send_that_was_lost_is_left_to_the_user(phone: Phone, chat: Chat, network: Network) -> None:
    """No receipt is no proof, so only the user may clear the doubt and send again."""
    post = network.hold_request("message")
    post.lose()
    task = phone.tap_send(phone.draft(chat, "Pay the invoice"))
    post.wait_until_caught()

    phone.tap("Check delivery")
    phone.expect_text("The computer has no record of it")
    phone.tap("Clear local delivery warning")
    phone.tap("Clear warning")
    phone.expect_no_text("Delivery is not confirmed")
    assert (len(network.messages()), task.state) == (1, "absent")

    phone.expect_sent(phone.tap_send(task))
    task.expect(receipt="accepted", outcome="running")


@pytest.mark.slow
@pytest.mark.both_routes
def test_app_notices_a_silent_black_hole(phone: Phone, chat: Chat, network: Network) -> None:
    """Nothing resets the connection, so only the app's own deadlines can end the poll."""
    task = phone.send(chat, "Check the backups")
    phone.go_home()
    network.held_poll()

    with network.black_hole():
        task.finish("The backups are fine")
        phone.expect_failed_request(within_s=45)
        phone.shade.expect(Ongoing())

    phone.shade.expect(Answer(chat.title))


@pytest.mark.slow
@pytest.mark.both_routes
def test_answer_is_prompt_after_a_long_outage(phone: Phone, chat: Chat, network: Network) -> None:
    """No callback says that the outage is over, so the pause between tries must stay within 5 s."""
    task = phone.send(chat, "Check the backups")
    phone.go_home()
    poll = network.held_poll()

    with network.unreachable():
        network.expect_cut(poll)
        task.finish("The backups are fine")
        # Without a cap, the pause after so many failures would be a minute or more.
        phone.expect_failed_request(times=9, within_s=60)
        phone.shade.expect(Ongoing())

    phone.shade.expect(Answer(chat.title), within_s=15)


@pytest.mark.both_routes
def test_task_goes_through_on_slow_cellular(phone: Phone, chat: Chat, network: Network) -> None:
    phone.open(chat)
    with network.delayed(each_way_ms=300), network.throttled(kilobytes_per_s=16):
        phone.switch_network("cellular")
        task = phone.send(chat, "Check the backups")
        phone.go_home()
        task.finish("The backups are fine")

        phone.shade.expect(Answer(chat.title))
    task.expect(receipt="accepted", outcome="completed")


@pytest.mark.both_routes
def test_task_goes_through_a_link_that_slices_finely(phone: Phone, chat: Chat, network: Network) -> None:
    """No TLS record arrives whole, at either end."""
    content = random.Random(2).randbytes(10_000)
    with network.slicing(piece_bytes=13):
        phone.attach(chat, "notes.bin", content, source="files")
        task = phone.send(chat, "Прочитай это")
        task.say("Читаю 📖")
        phone.expect_text("Читаю 📖")
        phone.go_home()
        task.finish(" Готово")

        phone.shade.expect(Answer(chat.title))
    task.expect_files({"notes.bin": content})
