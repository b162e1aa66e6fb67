"""The screen and the draft are as they were, whatever Android has done to the activity meanwhile."""

import json
from collections.abc import Callable

import pytest

from dshm_e2e import Answer, Chat, Computer, Network, Ongoing, Phone, Question, User

CONTRACT = b"%PDF-1.7 The parties agree"
DESTRUCTIONS = ["destroy_activity", "destroy_activity_and_process"]

type Upheaval = Callable[[], None]


@pytest.fixture(params=["rotate", *DESTRUCTIONS, "visit_second_instance"])
def upheaval(request: pytest.FixtureRequest, unpaired_phone: Phone, user: User) -> Upheaval:
    """The fault, after which the user has the app on the screen again."""

    def strike() -> None:
        if request.param == "destroy_activity_and_process":
            unpaired_phone.wait_until_idle()
        getattr(unpaired_phone, request.param)()
        if request.param in DESTRUCTIONS:
            user.return_to_app()

    return strike


@pytest.fixture
def other(computer: Computer) -> Chat:
    """Ask for it before `phone`, so that the app's first list has it."""
    return computer.create_chat("Other")


def test_open_chat_keeps_its_draft_its_cursor_and_its_attachment(
    phone: Phone, user: User, chat: Chat, upheaval: Upheaval
) -> None:
    phone.attach(chat, "lease.pdf", CONTRACT, source="files")
    user.tap("Message your computer")
    user.type("Message your computer", "Check the lase")
    user.press("left", "left", "left")

    upheaval()

    user.expect(chat.title, "Check the lase", "lease.pdf", "Uploaded")
    user.press("e")
    user.expect("Check the lease")
    phone.send(chat, "Check the notice period").expect_files({"lease.pdf": CONTRACT})


def test_pasted_log_is_refused_as_too_long_and_stays_to_be_shortened(
    phone: Phone, user: User, chat: Chat, network: Network
) -> None:
    """Android takes only half a megabyte of saved state, and each character is two bytes of it."""
    log = "".join(f"{line:06} the disk is nearly full\n" for line in range(9_000))
    phone.open(chat)
    user.type("Message your computer", log)
    user.tap("Send message")
    user.expect("Not sent. The text is over 32 KiB: shorten it, or attach it as a file.")

    phone.wait_until_idle()
    phone.destroy_activity_and_process()
    user.return_to_app()

    user.expect(chat.title, log)
    assert network.messages() == []
    phone.send(chat, "Why is the disk full?")


def test_reader_keeps_their_place_in_a_long_chat(phone: Phone, user: User, chat: Chat, upheaval: Upheaval) -> None:
    for number in range(1, 13):
        chat.send_from_desktop(f"Part {number}").finish(f"Chapter {number}. " + "It goes on and on. " * 12)
    phone.open(chat)
    phone.expect_text("Chapter 12.")
    user.scroll_to("Chapter 6.")
    top = user.topmost("Chapter ", "Part ")

    upheaval()

    user.expect(chat.title, top)


def test_half_answered_question_stays_on_its_page(phone: Phone, user: User, chat: Chat, upheaval: Upheaval) -> None:
    task = chat.send_from_desktop("Paint the shed")
    colour = {"id": "colour", "question": "Which colour?", "options": [{"label": "Red"}, {"label": "Green"}]}
    task.script.call("ask_user_question", {"questions": [colour, {"id": "day", "question": "Which day?"}]})
    phone.open(chat)
    user.tap("Green", "Next")
    user.type("Your own answer", "Once it is dry")

    upheaval()

    user.expect("Once it is dry")
    user.tap("Send answer")
    phone.expect_text("Answer: Green; Once it is dry")
    assert task.answers() == [["Green"], []]


def test_title_being_typed_is_still_in_its_dialog(phone: Phone, user: User, chat: Chat, upheaval: Upheaval) -> None:
    phone.open(chat)
    user.tap("Chat options", "Rename chat")
    user.type("Chat title", "Garden plans")

    upheaval()

    user.expect("Garden plans", "Save")
    user.tap("Save")
    user.expect("Garden plans", "Chat options", without=(chat.title,))


def test_list_keeps_its_search_and_goes_on_refreshing(
    other: Chat, phone: Phone, user: User, chat: Chat, computer: Computer, upheaval: Upheaval
) -> None:
    user.type("Search chats", "other")
    user.expect(other.title, without=(chat.title,))

    upheaval()

    user.expect("other", other.title, without=(chat.title,))
    user.expect(computer.create_chat("Another").title)
    user.expect(computer.create_chat("Yet another").title, without=(chat.title,))


def test_pairing_form_is_kept_at_each_step(
    user: User, computer: Computer, chat: Chat, network: Network, route: str, upheaval: Upheaval
) -> None:
    user.return_to_app()
    user.type("Phone name", "Kitchen tablet")
    user.tap("Paste JSON manually")

    upheaval()

    user.scroll_to("Review computer identity")
    user.paste_invitation(json.dumps(computer.invite(route)))
    user.expect("Trust this computer?")

    upheaval()

    user.expect("Trust this computer?")
    assert network.requests() == []
    user.tap("Connect")
    user.expect(chat.title)
    assert network.reply_to("pairings").request["deviceName"] == "Kitchen tablet"


@pytest.mark.parametrize("fault", ["rotate", *DESTRUCTIONS])
def test_file_chosen_in_an_open_picker_reaches_its_chat(phone: Phone, user: User, chat: Chat, fault: str) -> None:
    task = phone.draft(chat, "Check the notice period")
    user.open_file_picker("lease.pdf", CONTRACT)

    getattr(phone, fault)()
    user.choose_file("lease.pdf")

    user.expect(chat.title, task.text, "lease.pdf", "Uploaded")
    phone.expect_sent(phone.tap_send(task))
    task.expect_files({"lease.pdf": CONTRACT})


def test_only_the_chat_on_screen_goes_unannounced(
    other: Chat, phone: Phone, user: User, chat: Chat, upheaval: Upheaval
) -> None:
    elsewhere, here = phone.send(other, "Count the folders"), phone.send(chat, "Count the files")

    upheaval()

    user.expect(chat.title, "Working…")
    here.finish("Twelve")
    phone.expect_text("Twelve")
    elsewhere.finish("Three")
    phone.shade.expect(Answer(other.title))
    phone.shade.expect_posts(Answer(other.title))


@pytest.mark.parametrize("fault", DESTRUCTIONS)
def test_alert_leads_past_the_chat_that_a_destroyed_activity_had_open(
    other: Chat, phone: Phone, user: User, chat: Chat, fault: str
) -> None:
    """The activity is made again from its saved state, and only then told of the tap."""
    elsewhere, here = phone.send(other, "Count the folders"), phone.send(chat, "Count the files")
    getattr(phone, fault)()
    here.finish("Twelve")
    elsewhere.finish("Three")
    phone.shade.expect(Answer(chat.title), Answer(other.title))

    phone.open_from_shade(Answer(other.title), other)

    phone.expect_text("Three")
    phone.shade.expect(Answer(chat.title))


def test_two_instances_share_the_draft_and_each_keeps_its_chat(
    other: Chat, phone: Phone, user: User, chat: Chat
) -> None:
    running = phone.send(chat, "Count the files")
    begun = phone.draft(chat, "Half a thought")

    with phone.in_second_instance():
        phone.open(chat)
        phone.expect_draft(begun)
        finished = phone.draft(chat, "A whole thought")
        elsewhere = phone.send(other, "Count the folders")
        running.ask("Hidden ones too?", "Yes", "No")
        phone.shade.expect(Ongoing(), Question(chat.title))

    user.expect(chat.title, finished.text, "Hidden ones too?")
    phone.shade.expect(Ongoing())
    elsewhere.finish("Three")
    phone.shade.expect(Ongoing(), Answer(other.title))
    phone.answer("Yes")
    running.finish("Twelve")
    phone.expect_sent(phone.tap_send(finished))
    phone.shade.expect_posts(Question(chat.title), Answer(other.title))


def test_first_instance_follows_what_the_second_did_to_the_pairing_form(
    user: User, unpaired_phone: Phone, computer: Computer, chat: Chat, network: Network, route: str
) -> None:
    """The user turns one invitation down there, and pastes another."""
    user.paste_invitation(json.dumps(computer.invite(route)))
    user.expect("Trust this computer?")
    newer = computer.invite(route)

    with unpaired_phone.in_second_instance():
        user.tap("Cancel")
        user.type("Phone name", "Kitchen tablet")
        user.paste_invitation(json.dumps(newer))
        user.tap("Cancel")

    user.expect("Kitchen tablet", without=("Trust this computer?",))
    user.tap("Review computer identity", "Connect")
    user.expect(chat.title)
    assert network.reply_to("pairings").request["pairingToken"] == newer["pairingToken"]
