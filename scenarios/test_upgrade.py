"""The owner replaces the plugin, and keeps its database."""

from dshm_e2e import Answer, Chat, Computer, Network, Ongoing, Phone


def test_upgrade_frees_a_card_that_the_old_plugin_left_stuck(
    phone: Phone, chat: Chat, computer: Computer, network: Network
) -> None:
    """The old plugin has stored its wrong verdict on a deleted prompt. The new one must read the journal again."""
    with computer.with_old_plugin("deleted-prompt-watched"):
        first = chat.send_from_desktop("Run the tests")
        stuck = phone.send(chat, "Then deploy")
        phone.go_home()
        stuck.expect(receipt="accepted", outcome="queued")
        stuck.delete_on_desktop()
        first.finish("The tests pass")
        stuck.expect(receipt="accepted", outcome="unknown")
        network.held_poll()
        phone.shade.expect(Ongoing())

    phone.expect_service(running=False)
    phone.shade.expect()
    stuck.expect(receipt="accepted", outcome="rejected")

    task = phone.send(chat, "Deploy after all")  # with the same pairing
    phone.go_home()
    task.finish("Deployed")
    phone.shade.expect(Answer(chat.title))
