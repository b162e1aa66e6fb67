"""Each way in which a turn ends, and who is told."""

import pytest

from dshm_e2e import Answer, Chat, Computer, Error, Ongoing, Phone


@pytest.mark.both_routes
def test_completed_task_is_announced(phone: Phone, chat: Chat) -> None:
    task = phone.send(chat, "Tidy the imports")
    phone.go_home()
    phone.shade.expect(Ongoing())

    task.finish("Tidied")

    phone.shade.expect(Answer(chat.title))
    phone.expect_service(running=False)
    task.expect(receipt="accepted", outcome="completed")


def test_failed_task_is_announced_with_its_reason(phone: Phone, chat: Chat) -> None:
    task = phone.send(chat, "Tidy the imports")
    phone.go_home()

    task.fail("The balance is used up")

    task.expect(receipt="accepted", outcome="failed")
    assert "The balance is used up" in task.summary()
    phone.shade.expect(Error(chat.title, task.summary()))


def test_task_that_ran_out_of_tokens_is_announced_as_failed(phone: Phone, chat: Chat) -> None:
    task = phone.send(chat, "Write the whole manual")
    phone.go_home()

    task.run_out_of_tokens()

    task.expect(receipt="accepted", outcome="failed")
    phone.shade.expect(Error(chat.title, task.summary()))


@pytest.mark.parametrize("side", ["phone", "desktop"])
def test_stopped_task_ends_its_watch_without_an_alert(phone: Phone, chat: Chat, side: str) -> None:
    task = phone.send(chat, "Reformat everything")
    task.say("Reformatting")
    phone.expect_text("Reformatting")
    phone.shade.expect(Ongoing())

    if side == "phone":
        phone.stop(task)
    else:
        chat.stop_on_desktop()

    phone.expect_service(running=False)
    phone.shade.expect()
    task.expect(receipt="accepted", outcome="rejected")


def test_answer_on_the_screen_is_not_announced(phone: Phone, chat: Chat) -> None:
    task = phone.send(chat, "Tidy the imports")
    phone.shade.expect(Ongoing())

    task.finish("Tidied")

    phone.expect_text("Tidied")
    phone.expect_service(running=False)
    phone.shade.expect_posts()


def test_failure_on_the_screen_is_announced_all_the_same(phone: Phone, chat: Chat) -> None:
    task = phone.send(chat, "Tidy the imports")

    task.fail("The balance is used up")

    phone.expect_text("The balance is used up")
    phone.shade.expect(Error(chat.title, task.summary()))


def test_each_chat_gets_its_own_alert(phone: Phone, chat: Chat, computer: Computer) -> None:
    """One of them is answered while another is on the screen."""
    other, third = computer.create_chat("Other"), computer.create_chat("Third")
    tasks = [phone.send(each, "Tidy the imports") for each in (chat, other, third)]

    tasks[1].finish("Tidied")
    phone.shade.expect(Ongoing(), Answer(other.title))
    phone.go_home()
    tasks[2].finish("Tidied")
    tasks[0].fail("The balance is used up")

    phone.shade.expect(Error(chat.title, tasks[0].summary()), Answer(other.title), Answer(third.title))


def test_desktop_prompt_is_not_announced(phone: Phone, chat: Chat) -> None:
    """The phone is watching the very chat, for a prompt of its own."""
    theirs = chat.send_from_desktop("Run the tests")
    ours = phone.send(chat, "Then deploy")
    phone.go_home()

    theirs.finish("The tests pass")
    ours.expect(receipt="accepted", outcome="running")
    phone.shade.expect(Ongoing())
    ours.finish("Deployed")

    phone.shade.expect(Answer(chat.title))
    phone.shade.expect_posts(Answer(chat.title))


@pytest.mark.parametrize("app", ["alive", "dead"])
def test_tap_on_an_alert_opens_its_chat(phone: Phone, chat: Chat, computer: Computer, app: str) -> None:
    """It is neither the chat that was last open, nor that of the newest alert."""
    other = computer.create_chat("Other")
    first, second = phone.send(chat, "Count the files"), phone.send(other, "Count the folders")
    phone.go_home()
    first.finish("Twelve files")
    phone.shade.expect(Ongoing(), Answer(chat.title))
    second.finish("Three folders")
    phone.shade.expect(Answer(chat.title), Answer(other.title))
    if app == "dead":
        phone.kill_app()

    phone.open_from_shade(Answer(chat.title), chat)

    phone.expect_text("Twelve files")
    phone.shade.expect(Answer(other.title))
