import pytest

from dshm_e2e import Answer, Chat, Network, Ongoing, Phone


@pytest.mark.core
def test_answer_that_came_in_a_network_gap_is_announced_once(phone: Phone, chat: Chat, network: Network) -> None:
    """The phone goes from Wi-Fi to cellular, to no network and back. The task ends in the gap."""
    task = phone.send(chat, "Check the backups")
    phone.go_home()

    with network.cutting_a_poll():
        phone.switch_network("cellular")
    with network.cutting_a_poll():
        phone.switch_network("none")
    with network.silent():
        task.finish("The backups are fine")
        phone.shade.expect(Ongoing())
    phone.switch_network("wifi")

    phone.shade.expect(Answer(chat.title))
    task.expect(receipt="accepted", outcome="completed")


@pytest.mark.both_routes
@pytest.mark.parametrize(("old", "new"), [("wifi", "cellular"), ("cellular", "wifi")])
def test_answer_is_prompt_after_a_handover(phone: Phone, chat: Chat, network: Network, old, new) -> None:
    """On the way to Wi-Fi the old connection stays open and silent. The app must not wait out its 35 s."""
    phone.switch_network(old)
    task = phone.send(chat, "Check the backups")
    phone.go_home()
    poll = network.held_poll()

    phone.switch_network(new)
    network.held_poll(after=poll, within_s=15)
    task.finish("The backups are fine")

    phone.shade.expect(Answer(chat.title), within_s=15)
    task.expect(receipt="accepted", outcome="completed")


@pytest.mark.both_routes
def test_open_chat_stays_live_through_one_handover_after_another(phone: Phone, chat: Chat) -> None:
    """Each leaves a stream behind that nothing closes, and the plugin allows a phone three."""
    task = phone.send(chat, "Check the backups")

    for number, radio in enumerate(["cellular", "wifi"] * 2):
        phone.switch_network(radio)
        task.say(f"Checked {number}. ")
        phone.expect_text(f"Checked {number}.")

    phone.expect_no_text("Offline")


@pytest.mark.both_routes
def test_answer_that_came_in_airplane_mode_is_announced(phone: Phone, chat: Chat, network: Network) -> None:
    task = phone.send(chat, "Check the backups")
    phone.go_home()
    poll = network.held_poll()

    with phone.in_airplane_mode():
        network.expect_cut(poll)
        with network.silent():
            task.finish("The backups are fine")
            phone.shade.expect(Ongoing())

    phone.shade.expect(Answer(chat.title))
    task.expect(receipt="accepted", outcome="completed")


@pytest.mark.both_routes
@pytest.mark.parametrize("first", ["capabilities", "poll"])
def test_answer_is_announced_when_the_first_request_after_a_flap_fails(
    phone: Phone, chat: Chat, network: Network, first
) -> None:
    """Android reports a network a moment before it works, and says nothing more once it does."""
    task = phone.send(chat, "Check the backups")
    phone.go_home()
    with network.cutting_a_poll():
        phone.switch_network("none")
    task.finish("The backups are fine")

    request = network.hold_request(first)
    request.lose()
    phone.switch_network("wifi")
    request.wait_until_caught()

    phone.shade.expect(Answer(chat.title))


def test_draft_written_offline_waits_for_the_user(phone: Phone, chat: Chat, network: Network) -> None:
    """The app says that it is offline, comes back by itself, and sends nothing unasked."""
    phone.open(chat)
    phone.switch_network("none")
    phone.expect_text("Offline")
    task = phone.draft(chat, "Restart the server")

    phone.switch_network("wifi")
    phone.expect_no_text("Offline")
    phone.expect_draft(task)
    assert network.messages() == []

    phone.expect_sent(phone.tap_send(task))
    task.expect(receipt="accepted", outcome="running")


def test_answer_is_announced_in_doze(phone: Phone, chat: Chat, network: Network) -> None:
    """Doze takes the network from every app that has no foreground service."""
    task = phone.send(chat, "Check the backups")
    phone.go_home()
    network.held_poll()

    phone.doze()
    task.finish("The backups are fine")

    phone.shade.expect(Answer(chat.title))
