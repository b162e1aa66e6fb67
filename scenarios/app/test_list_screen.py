import pytest

from dshm_e2e import Answer, Chat, Computer, Host, Network, Phone, User


@pytest.fixture
def website(host: Host) -> str:
    """A second workspace. Ask for it before `phone`, so that the app's first list has it."""
    return host.create_workspace("Website")


@pytest.fixture
def logo(computer: Computer, website: str) -> Chat:
    return computer.create_chat("Redraw the LOGO", website)


def test_list_is_narrowed_by_words_and_by_workspace(logo: Chat, phone: Phone, user: User, chat: Chat) -> None:
    user.expect(chat.title, logo.title)

    user.type("Search chats", " logo  redraw")
    user.expect(logo.title, without=(chat.title,))
    user.type("Search chats", "logo invoice")
    user.expect("No chat has these words in its title.", without=(chat.title, logo.title))

    user.type("Search chats", "")
    user.tap("All workspaces", "Scenarios")
    user.expect(chat.title, without=(logo.title,))


def test_workspace_made_while_the_list_is_open_joins_it(
    phone: Phone, user: User, chat: Chat, computer: Computer, host: Host
) -> None:
    user.expect(chat.title)

    prices = computer.create_chat("Update the prices", host.create_workspace("Shop"))

    user.expect(prices.title, chat.title, without=("Reconnect",))
    user.tap("All workspaces", "Shop")
    user.expect(prices.title, without=(chat.title,))


@pytest.mark.parametrize("busy", ["the same chat", "another chat"])
def test_tap_opens_its_chat_though_the_list_is_refreshed_under_the_finger(
    phone: Phone, user: User, chat: Chat, computer: Computer, network: Network, busy: str
) -> None:
    """The list is read every 5 s. A task marks its chat as working, and moves it to the top."""
    newest = computer.create_chat("Newest")
    user.expect_in_order(newest.title, chat.title)
    (newest if busy == "the same chat" else chat).send_from_desktop("Check the backups")
    before = len(network.requests())

    user.tap_slowly(newest.title, seconds=7)

    assert network.requests()[before].path == "/v1/sessions"
    user.expect(newest.title, "Chat options")


def test_tap_opens_its_chat_though_a_bar_pushes_the_list_down(
    phone: Phone, user: User, computer: Computer, network: Network
) -> None:
    """The bar comes when the next reading of the list fails."""
    newest = computer.create_chat("Newest")
    user.expect(newest.title)

    with network.unreachable():
        user.tap_slowly(newest.title, seconds=7)
        assert phone.failed_requests()

    user.expect(newest.title, "Chat options")


def test_new_chat_is_made_in_the_chosen_workspace_renamed_and_used(
    website: str, phone: Phone, user: User, host: Host, network: Network
) -> None:
    user.tap("New chat", "Website", "The computer’s default")
    user.expect("Untitled chat", "Give the agent a task. You can leave the app while it works.")
    creation = network.reply_to("sessions")
    chat = host.chat(f"session-{creation.request_id}")
    assert creation.request["workspaceId"] == website

    chat.title = "<b>Меню</b> & 100%"
    user.tap("Chat options", "Rename chat")
    user.type("Chat title", f"  {chat.title} ")
    user.tap("Save")
    user.expect(chat.title, "Chat options")
    assert host.desktop.controller("projections", sessionId=chat.id)["values"]["title"] == chat.title

    task = phone.send(chat, "Fix the menu")
    phone.go_home()
    task.finish("Fixed")
    phone.shade.expect(Answer(chat.title))
