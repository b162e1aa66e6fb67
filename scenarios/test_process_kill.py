import pytest

from dshm_e2e import Answer, Chat, Ongoing, Phone


@pytest.mark.core
def test_answer_is_announced_after_the_app_is_killed(phone: Phone, chat: Chat) -> None:
    """Android kills the app while the agent is still working."""
    task = phone.send(chat, "Summarise the logs")
    phone.go_home()
    phone.shade.expect(Ongoing())

    phone.kill_app()
    phone.expect_woken_for("service")
    phone.shade.expect(Ongoing())
    task.finish("All quiet")

    phone.shade.expect(Answer(chat.title))
    task.expect(receipt="accepted", outcome="completed")
    assert task.runs == 1
