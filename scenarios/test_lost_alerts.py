"""Alerts that might never come: the network lies, a watch has to end, or two things happen between polls."""

import pytest

from dshm_e2e import Answer, Chat, Computer, Network, Ongoing, Phone, Question, Stopped


def test_watching_outlasts_a_login_page(phone: Phone, chat: Chat, network: Network) -> None:
    """A hotel's Wi-Fi shows its own certificate for the relay's name. Android says nothing when that is over."""
    task = phone.send(chat, "Renew the domain")
    phone.go_home()
    poll = network.held_poll()

    with network.login_page():
        network.expect_cut(poll)
        with network.silent():
            phone.shade.expect_card(reachable=False, within_s=10)

    phone.shade.expect_card(reachable=True, within_s=15)
    task.finish("Renewed")
    phone.shade.expect(Answer(chat.title))


def test_watching_outlasts_pages_in_place_of_replies(phone: Phone, chat: Chat, network: Network) -> None:
    """A page is not the computer's word, even with a status that would mean “revoked” or “no such chat”."""
    task = phone.send(chat, "Renew the domain")
    phone.go_home()
    network.held_poll()
    replies = {status: network.hold_reply("poll", saying="completed") for status in (502, 401, 404)}

    task.finish("Renewed")
    for status, reply in replies.items():
        reply.answer_with_page(status)

    phone.shade.expect(Answer(chat.title))
    assert [request.status for request in network.requests() if request.is_poll][-4:] == [502, 401, 404, 200]


def test_each_question_and_approval_of_a_turn_is_announced(phone: Phone, chat: Chat) -> None:
    """The phone never hears that the turn went on between them."""
    task = phone.send(chat, "Book the trip")
    phone.go_home()
    task.ask("Which day?", "Monday", "Friday")
    phone.shade.dismiss(Question(chat.title))

    with phone.in_airplane_mode():
        task.answer_on_desktop("Friday")
        task.ask("Which train?", "Early", "Late")
    phone.shade.dismiss(Question(chat.title))
    with phone.in_airplane_mode():
        task.answer_on_desktop("Late")
        task.ask_approval()

    phone.shade.expect(Ongoing(), Question(chat.title))
    phone.shade.expect_posts(*[Question(chat.title)] * 3)


def test_answer_is_announced_when_the_chat_on_the_screen_could_not_show_it(
    phone: Phone, chat: Chat, network: Network
) -> None:
    """The poll gets through and the chat's stream does not, so the user has seen nothing."""
    task = phone.send(chat, "Renew the domain")
    with network.cutting_a_poll():
        phone.switch_network("none")
    task.finish("Renewed")
    stream = network.hold_request("stream")

    phone.switch_network("wifi")
    stream.wait_until_caught()

    phone.shade.expect(Answer(chat.title), within_s=10)
    stream.release()
    phone.expect_text("Renewed")
    phone.shade.expect()


@pytest.mark.parametrize("record", ["watches", "pairing"])
def test_damaged_record_is_reported_once(phone: Phone, chat: Chat, network: Network, record) -> None:
    """Without the watches, the app cannot even say which chats it was waiting for."""
    phone.send(chat, "Renew the domain")
    phone.go_home()
    network.held_poll()
    notice = Stopped("damaged") if record == "watches" else Stopped("damaged", chat.title)

    phone.damage_record(record)

    phone.shade.expect(notice)
    phone.expect_service(running=False)
    phone.reboot()
    phone.expect_woken_for("broadcast")
    phone.device.app.launch()  # it handles the broadcast before it shows anything
    phone.shade.expect()


def test_archived_chat_ends_only_its_own_watch_and_says_so(phone: Phone, chat: Chat, computer: Computer) -> None:
    other = computer.create_chat("Other")
    done = phone.send(chat, "Renew the domain")
    kept = phone.send(other, "Renew the certificate")
    phone.go_home()

    with phone.in_airplane_mode():
        done.finish("Renewed")
        chat.archive()

    phone.shade.expect(Ongoing(), Stopped("chat gone", chat.title))
    kept.finish("Renewed")
    phone.shade.expect(Stopped("chat gone", chat.title), Answer(other.title))


def test_send_refused_after_the_user_has_left_is_announced(
    phone: Phone, chat: Chat, computer: Computer, network: Network
) -> None:
    """The notice on the app's own screen is one that nobody is there to read."""
    with computer.recovery_hold():
        post = network.hold_request("message")
        phone.tap_send(phone.draft(chat, "Renew the domain"))
        post.wait_until_caught()
        phone.go_home()
        post.release()

        phone.shade.expect(Stopped("not sent", chat.title))
