"""The user installs today's app over the earlier release, in the middle of things."""

import pytest

from dshm_e2e import Answer, Chat, Network, Ongoing, Phone, Question

pytestmark = pytest.mark.earlier_app


@pytest.mark.both_routes
def test_draft_pairing_and_alert_survive_the_upgrade(phone: Phone, chat: Chat, network: Network) -> None:
    task = phone.send(chat, "Summarise the logs")
    draft = phone.draft(chat, "Then archive them")
    phone.go_home()
    phone.shade.expect(Ongoing())
    network.held_poll()

    phone.upgrade_app()
    phone.expect_woken_for("broadcast")
    phone.shade.expect(Ongoing())
    task.finish("All quiet")

    phone.shade.expect(Answer(chat.title))
    phone.open_from_shade(Answer(chat.title), chat)
    phone.expect_draft(draft)
    phone.expect_sent(phone.tap_send(draft))
    assert sum(exchange.path == "/v1/pairings" for exchange in network.requests()) == 1


def test_send_that_the_earlier_app_never_heard_back_on_runs_once(phone: Phone, chat: Chat, network: Network) -> None:
    reply = network.hold_reply("message")
    task = phone.tap_send(phone.draft(chat, "Rotate the keys"))
    reply.wait_until_caught()
    phone.go_home()

    phone.upgrade_app()
    reply.lose()
    task.finish("Rotated")

    phone.shade.expect(Answer(chat.title))
    phone.open_app()
    network.expect_receipt_read(network.messages()[0], "accepted")
    phone.open(chat)
    phone.expect_sent(task)
    assert (len(network.messages()), task.runs) == (1, 1)


def test_question_that_the_earlier_app_announced_is_not_announced_again(
    phone: Phone, chat: Chat, network: Network
) -> None:
    task = phone.send(chat, "Paint the shed")
    phone.go_home()
    task.ask("Which colour?", "Red", "Green")
    phone.shade.expect(Ongoing(), Question(chat.title))
    poll = network.held_poll()

    phone.upgrade_app()
    network.held_poll(after=poll)
    task.answer_on_desktop("Green")
    task.finish("It is green")

    phone.shade.expect(Answer(chat.title))
    phone.shade.expect_posts(Question(chat.title), Answer(chat.title))
