import io
import random

import pytest
from PIL import Image

from dshm_e2e import Answer, Chat, Computer, Host, Network, Phone, User, pictures


@pytest.fixture
def other(computer: Computer) -> Chat:
    """Ask for it before `phone`, so that the app's first list has it."""
    return computer.create_chat("Other")


def test_markdown_is_shown_while_it_streams(phone: Phone, user: User, chat: Chat) -> None:
    task = phone.send(chat, "What fills the disk?")

    task.say("# Disk\n- **logs**\n- `cache`\n\n```sh\nrm *.log")
    user.expect("Disk\n\n• logs\n• cache\n\nrm *.log", "Working…", "Stop task")

    task.finish(" *.tmp\n```\n| Folder | Size |\n|---|---|\n| logs | 4 GB |")
    user.expect("Disk\n\n• logs\n• cache\n\nrm *.log *.tmp\n\nFolder: logs\nSize: 4 GB", without=("Stop task",))


def test_chosen_model_reaches_dsh(
    phone: Phone, user: User, chat: Chat, host: Host, request: pytest.FixtureRequest
) -> None:
    catalog = host.desktop.controller("modelCatalog")
    # DSH makes a chosen model the owner's default, which later scenarios would inherit.
    request.addfinalizer(lambda: host.desktop.controller("selectModel", sessionId=chat.id, **catalog["default"]))
    model = next(model for model in catalog["groups"][0]["models"] if model["id"] != catalog["default"]["model"])
    effort = model["reasoning"]["efforts"][-1]

    phone.open(chat)
    user.tap("Chat options", "Choose model", model["name"], effort["name"])

    user.expect(chat.title, model["id"])
    chosen = host.desktop.controller("projections", sessionId=chat.id)["values"]["modelSelection"]["next"]
    assert (chosen["model"], chosen["reasoningEffort"]) == (model["id"], effort["id"])


def test_each_chat_keeps_its_own_draft(other: Chat, phone: Phone, user: User, chat: Chat, network: Network) -> None:
    first = phone.draft(chat, "Half a thought")
    second = phone.draft(other, "Another,\nin two lines")
    phone.open_app()
    user.expect("Draft")

    phone.open(chat)
    phone.expect_draft(first)
    phone.open(other)
    phone.expect_draft(second)
    assert not any(exchange.is_message for exchange in network.requests())


@pytest.mark.parametrize("whose", ["the same chat", "another chat"])
@pytest.mark.parametrize("cover", ["menu", "dialog", "restored dialog"])
def test_alert_leads_past_what_was_left_open_over_a_chat(
    other: Chat, phone: Phone, user: User, chat: Chat, cover: str, whose: str
) -> None:
    announced = chat if whose == "the same chat" else other
    task = phone.send(announced, "Count the files")
    phone.open(chat)
    user.tap("Chat options")
    if cover != "menu":
        user.tap("Rename chat")
        user.type("Chat title", "Garden plans")
    (phone.destroy_activity if cover == "restored dialog" else phone.go_home)()
    task.finish("Twelve")

    phone.open_from_shade(Answer(announced.title), announced)

    user.expect("Twelve", without=("Rename chat",))
    if cover != "menu":
        phone.open(chat)
        user.tap("Chat options", "Rename chat")
        user.expect("Garden plans")


def test_queue_toggle_tells_a_screen_reader_the_count(phone: Phone, user: User, chat: Chat) -> None:
    *_, last = [chat.send_from_desktop(f"Step {number}") for number in range(4)]
    phone.open(chat)

    user.tap("Show queue. In queue: 3")
    user.expect("Hide queue. In queue: 3", last.text)
    user.tap("Hide queue")
    user.expect("Show queue", without=(last.text,))


def test_send_says_that_android_blocks_alerts_unless_none_are_wanted(phone: Phone, user: User, chat: Chat) -> None:
    hint = "Android blocks this app’s notifications, so you may not be told when the agent answers or asks."
    phone.revoke_notifications()

    phone.send(chat, "Summarise the logs")
    user.expect(hint, "Open Android’s settings")

    phone.open_app()
    user.tap("Settings")
    user.switch_notifications(on=False)
    phone.send(chat, "Then archive them")
    user.expect("Will be queued", without=(hint,))


def test_sent_picture_is_previewed_and_sent_file_is_saved(phone: Phone, user: User, chat: Chat) -> None:
    photo, trace = pictures.marked_heic(), random.Random(1).randbytes(100_000)
    phone.open(chat)
    phone.tray.pick({"photo.heic": photo, "trace.bin": trace}, source="files")
    phone.tray.expect_uploaded()
    phone.send(chat, "Keep these").finish("Kept")

    user.tap_attachment("photo.jpg")
    user.expect_view("photo.jpg", corners, lambda seen: seen == pictures.CORNER_COLOURS)
    user.tap("Close")

    user.tap_attachment("trace.bin")
    assert user.save_download("trace.bin") == trace


def corners(view: Image.Image) -> tuple[str, ...]:
    view.save(file := io.BytesIO(), "PNG")
    return pictures.corners(file.getvalue())
