import pytest

from dshm_e2e import Answer, Chat, Ongoing, Phone


@pytest.mark.core
def test_answer_that_came_while_the_phone_was_off_is_announced(phone: Phone, chat: Chat) -> None:
    """The task ends while the phone is off, and nobody opens the app after the boot."""
    task = phone.send(chat, "Rebuild the index")
    phone.go_home()
    phone.shade.expect(Ongoing())

    with phone.switched_off():
        task.finish("The index is rebuilt")

    phone.shade.expect(Answer(chat.title))
    phone.expect_woken_for("broadcast")
    task.expect(receipt="accepted", outcome="completed")
    assert task.runs == 1
