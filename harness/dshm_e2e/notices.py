"""The app's notifications, as a person would name them."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Notice:
    """`text` is the second line. The rest of a notification follows from its kind."""

    text: str

    id: ClassVar[int] = 2
    channel: ClassVar[str] = "answers_alert_v2"
    titles: ClassVar[dict[str, str]]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text!r})"


class Ongoing(Notice):
    """The foreground service's card."""

    id = 1
    channel = "phone_task_watch_v1"
    titles: ClassVar = {"en": "Waiting for task result", "ru": "Ждём результат задачи"}
    texts: ClassVar = {"en": "Task sent from this phone", "ru": "Задача отправлена с этого телефона"}

    def __init__(self) -> None:
        super().__init__("")

    def __repr__(self) -> str:
        return "Ongoing()"


class Answer(Notice):
    """Its text is the chat's title."""

    titles: ClassVar = {"en": "Answer ready", "ru": "Ответ готов"}


class Error(Notice):
    """Its text is `<chat title> · <summary>`, given whole or as the two."""

    titles: ClassVar = {"en": "Task failed", "ru": "Задача завершилась ошибкой"}

    def __init__(self, title: str, summary: str | None = None) -> None:
        super().__init__(title if summary is None else f"{title} · {summary}")


class Question(Notice):
    """Its text is the chat's title."""

    channel = "attention_alert_v2"
    titles: ClassVar = {"en": "Response needed", "ru": "Нужен ответ"}


class Stray(Notice):
    """A notification that is none of the above. Its text says all that is known of it."""


def recognise(language: str, id: int, channel: str | None, title: str, text: str) -> Notice:
    """`channel` is None where Android does not tell it."""
    for kind in (Ongoing, Answer, Error, Question):
        if (id, title) == (kind.id, kind.titles[language]) and channel in (None, kind.channel):
            if kind is not Ongoing:
                return kind(text)  # type: ignore[call-arg]
            if text == Ongoing.texts[language]:
                return Ongoing()
    return Stray(f"id {id} on channel {channel}: {title} / {text}")
