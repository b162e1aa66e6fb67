"""The computer's parts and the relay go down under a running task."""

import pytest

from dshm_e2e import Answer, Chat, Computer, Error, Network, Ongoing, Phone


@pytest.mark.both_routes
def test_answer_is_announced_after_the_plugin_is_killed(
    phone: Phone, chat: Chat, computer: Computer, network: Network
) -> None:
    task = phone.send(chat, "Build the release")
    phone.go_home()
    poll = network.held_poll()

    with computer.down("plugin"):
        network.expect_cut(poll)
        task.finish("Built")

    phone.shade.expect(Answer(chat.title))
    task.expect(receipt="accepted", outcome="completed")


def test_answer_is_announced_after_the_relay_is_killed(
    phone: Phone, chat: Chat, computer: Computer, network: Network
) -> None:
    task = phone.send(chat, "Build the release")
    phone.go_home()
    poll = network.held_poll()

    with computer.down("relay"):
        network.expect_cut(poll)
        task.finish("Built")
        phone.expect_failed_request(times=2)
        phone.shade.expect(Ongoing())

    phone.shade.expect(Answer(chat.title))
    task.expect(receipt="accepted", outcome="completed")


def test_answer_is_announced_when_the_plugin_restarts_without_its_relay(
    phone: Phone, chat: Chat, computer: Computer
) -> None:
    task = phone.send(chat, "Build the release")
    phone.go_home()

    with computer.down("relay"):
        computer.restart("plugin")
        task.finish("Built")

    phone.shade.expect(Answer(chat.title))
    task.expect(receipt="accepted", outcome="completed")


@pytest.mark.parametrize("kill", [True, False], ids=["SIGKILL", "SIGTERM"])
def test_task_interrupted_by_a_dsh_restart_is_announced_as_failed(
    phone: Phone, chat: Chat, computer: Computer, kill: bool
) -> None:
    task = phone.send(chat, "Build the release")
    phone.go_home()
    task.wait_until_at_work()

    computer.restart("dsh", kill=kill)

    task.expect(receipt="accepted", outcome="failed")
    phone.shade.expect(Error(chat.title, task.summary()))
    assert task.runs == 1


def test_unheard_answer_survives_a_dsh_restart(phone: Phone, chat: Chat, computer: Computer) -> None:
    task = phone.send(chat, "Build the release")
    phone.go_home()

    with phone.in_airplane_mode():
        task.finish("Built")
        computer.restart("dsh", kill=False)

    phone.shade.expect(Answer(chat.title))
    phone.open(chat)
    phone.expect_text("Built")
