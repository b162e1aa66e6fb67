import pytest

from dshm_e2e import Answer, Chat, Ongoing, Phone


@pytest.mark.core
def test_prompt_deleted_from_the_queue_never_runs_or_alerts(phone: Phone, chat: Chat) -> None:
    """The user thinks better of a prompt that waits behind a running one."""
    first = phone.send(chat, "Run the tests")
    second = phone.send(chat, "Then deploy")
    second.expect(receipt="accepted", outcome="queued")

    phone.remove_from_queue(second)
    phone.go_home()
    second.expect(receipt="accepted", outcome="rejected")
    phone.shade.expect(Ongoing())
    first.finish("The tests pass")

    phone.shade.expect(Answer(chat.title))
    phone.expect_service(running=False)
    first.expect(receipt="accepted", outcome="completed")
    assert (second.state, second.runs) == ("deleted", 0)
