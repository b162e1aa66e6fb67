"""A turn takes the prompt from DSH's queue, and ends before the agent has read it."""

from dshm_e2e import Chat, Computer, Error, Phone


def test_prompt_that_dsh_dies_with_is_announced_as_failed(phone: Phone, chat: Chat, computer: Computer) -> None:
    step = computer.hold_step()
    task = phone.send(chat, "Build the release")
    step.wait_until_caught()
    phone.go_home()

    computer.restart("dsh")

    task.expect(receipt="accepted", outcome="failed")
    phone.shade.expect(Error(chat.title, task.summary()))
    assert task.runs == 0
    phone.kill_app()
    phone.open(chat)
    phone.expect_text(task.text)


def test_prompt_that_dsh_cannot_prepare_is_announced_as_failed(phone: Phone, chat: Chat, computer: Computer) -> None:
    step = computer.hold_step()
    task = phone.send(chat, "Build the release")
    phone.go_home()

    step.fail("internal")

    task.expect(receipt="accepted", outcome="failed")
    phone.shade.expect(Error(chat.title, task.summary()))
    assert task.runs == 0


def test_prompt_that_is_stopped_at_once_is_watched_no_longer(phone: Phone, chat: Chat, computer: Computer) -> None:
    step = computer.hold_step()
    task = phone.send(chat, "Build the release")
    step.wait_until_caught()
    phone.go_home()

    chat.stop_on_desktop()
    step.release()

    task.expect(receipt="accepted", outcome="rejected")
    phone.shade.expect()
    assert task.runs == 0
