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
