"""The owner replaces the earlier release's relay and plugin, and keeps what they stored."""

import uuid

import pytest

from dshm_e2e import Answer, Chat, Computer, Host, Phone

pytestmark = pytest.mark.earlier_computer


def test_pairings_receipts_and_an_unheard_answer_survive_the_upgrade(
    phone: Phone, chat: Chat, computer: Computer, host: Host
) -> None:
    kept, revoked = host.pair(), host.pair()
    host.revoke(revoked)
    title, rename = f"sessions/{chat.id}/title", {"requestId": str(uuid.uuid4()), "title": chat.title}
    receipt = kept.run(title, **rename)
    task = phone.send(chat, "Summarise the logs")
    phone.go_home()

    computer.upgrade("relay")
    with phone.in_airplane_mode():
        task.finish("All quiet")
        computer.upgrade("plugin")

    phone.shade.expect(Answer(chat.title))
    assert kept.post(title, rename).json == receipt
    assert revoked.get("capabilities").gist == "401 unauthorized"
    phone.send(chat, "And now?").finish("Still quiet")
