import pytest

from dshm_e2e import Answer, Chat, Network, Ongoing, Phone


@pytest.mark.core
def test_answer_that_came_in_a_network_gap_is_announced_once(phone: Phone, chat: Chat, network: Network) -> None:
    """The phone goes from Wi-Fi to cellular, to no network and back. The task ends in the gap."""
    task = phone.send(chat, "Check the backups")
    phone.go_home()

    with network.cutting_a_poll():
        phone.switch_network("cellular")
    with network.cutting_a_poll():
        phone.switch_network("none")
    with network.silent():
        task.finish("The backups are fine")
        phone.shade.expect(Ongoing())
    phone.switch_network("wifi")

    phone.shade.expect(Answer(chat.title))
    task.expect(receipt="accepted", outcome="completed")
