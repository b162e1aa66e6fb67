from PIL import Image, ImageStat

from dshm_e2e import Answer, Chat, Ongoing, Phone, User

QUESTION = "Which folder may I empty?"


def test_russian_question_survives_dark_mode_large_fonts_and_rotation(phone: Phone, user: User, chat: Chat) -> None:
    """Android builds the screen anew for most of these, in the middle of an answer."""
    user.choose_russian()
    user.expect("Поиск по чатам")
    task = phone.send(chat, "Free some space")
    task.ask(QUESTION, "The cache", "The logs")
    user.type("Свой ответ", "Neither")
    height = user.expect_view("Neither", lambda view: view.height, bool)

    user.expect_view(QUESTION, brightness, lambda level: level > 160)
    user.choose_dark_mode()
    user.expect_view(QUESTION, brightness, lambda level: level < 96)
    user.scale_fonts(2.0)
    user.expect_view("Neither", lambda view: view.height, lambda now: now > height)

    user.rotate(landscape=True)
    user.expect(QUESTION, "Остановить задачу", "Отправить сообщение")
    user.tap("Отправить ответ")
    task.wait_until("running")
    phone.expect_text("Ответ: Neither")

    phone.go_home()
    phone.shade.expect(Ongoing())
    task.finish("Nothing was removed")
    phone.shade.expect(Answer(chat.title))


def brightness(view: Image.Image) -> float:
    return ImageStat.Stat(view.convert("L")).median[0]
