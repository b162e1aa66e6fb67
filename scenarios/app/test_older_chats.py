"""The computer gives its list in pages of a hundred."""

import pytest

from dshm_e2e import Chat, Computer, Network, Phone, User

pytestmark = pytest.mark.slow

NOT_FOUND = "No chat has these words in its title."


@pytest.fixture
def oldest(computer: Computer) -> tuple[Chat, Chat]:
    """Two chats on the second page."""
    chats = computer.create_chat("Ancient plans"), computer.create_chat("Ancient notes")
    for _ in range(100):
        computer.create_chat()
    return chats


def test_older_chats_are_found_kept_and_dropped_once_archived(
    oldest: tuple[Chat, Chat], phone: Phone, user: User, network: Network, computer: Computer
) -> None:
    plans, notes = oldest
    user.expect("Show older chats")

    # The list's next reading is 5 s away, so the trap gets the search's.
    user.expect(computer.create_chat("Newest").title)
    trap = network.hold_request("GET /v1/sessions")
    user.type("Search chats", "ancient")
    trap.wait_until_caught()
    user.expect("Reading older chats…", without=(NOT_FOUND,))
    trap.answer_with_page(502)
    user.expect("Show older chats", without=(NOT_FOUND,))

    user.tap("Close")
    with network.unreachable():
        user.tap("Show older chats")
        user.expect("Reading older chats…", "Reconnect")
    user.expect(plans.title, notes.title, without=("Reading older chats…", "Show older chats"))

    user.tap("Reconnect")
    user.expect(plans.title, notes.title, computer.create_chat("Ancient news").title)

    phone.go_home()
    notes.archive()
    user.return_to_app()
    user.expect(plans.title, without=(notes.title,))

    user.tap(plans.title)
    user.expect(plans.title, "Chat options")
