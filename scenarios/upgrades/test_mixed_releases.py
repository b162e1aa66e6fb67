"""The phone and the computer are not upgraded on the same day."""

import pytest

from dshm_e2e import Answer, Chat, Computer, Ongoing, Phone, Question

NOTES = b"The shed is two metres wide"


def work_in_two_chats(phone: Phone, chat: Chat, other: Chat) -> None:
    waiting = phone.send(other, "Summarise the logs")
    phone.attach(chat, "notes.txt", NOTES, source="files")
    asking = phone.send(chat, "Paint the shed")
    asking.expect_files({"notes.txt": NOTES})
    phone.go_home()

    asking.ask("Which colour?", "Red", "Green")
    phone.shade.expect(Ongoing(), Question(chat.title))
    phone.open_from_shade(Question(chat.title), chat)
    phone.answer("Green")
    assert asking.answers() == [["Green"]]

    phone.go_home()
    asking.finish("It is green")
    waiting.finish("All quiet")
    phone.shade.expect(Answer(chat.title), Answer(other.title))


@pytest.fixture
def other(computer: Computer) -> Chat:
    """Ask for it before `phone`, so that the app's first list has it."""
    return computer.create_chat("Other")


@pytest.mark.earlier_app
def test_earlier_app_works_with_todays_plugin_and_relay(other: Chat, phone: Phone, chat: Chat) -> None:
    work_in_two_chats(phone, chat, other)


@pytest.mark.earlier_computer
def test_todays_app_works_with_the_earlier_plugin_and_relay(other: Chat, phone: Phone, chat: Chat) -> None:
    work_in_two_chats(phone, chat, other)
