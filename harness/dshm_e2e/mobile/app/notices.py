"""The app's notifications, as a person would name them."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from dshm_e2e.core import Tone

type Why = Literal["revoked", "chat gone", "unsupported", "not sent", "too many", "expired", "damaged", "storage full"]


@dataclass(frozen=True)
class Notice:
    """`text` is the second line. The rest of a notification follows from its kind."""

    text: str

    id: ClassVar[int] = 2
    channel: ClassVar[str] = "answers_alert_v2"
    titles: ClassVar[dict[str, str]]
    tone: ClassVar[Tone] = "bad"

    def as_pair(self) -> tuple[str, str]:
        return type(self).__name__, self.text

    @staticmethod
    def of_pair(pair: tuple[str, str]) -> "Notice":
        """Past the constructors, each of which takes the text in pieces of its own."""
        notice = object.__new__({kind.__name__: kind for kind in Notice.__subclasses__()}[pair[0]])
        Notice.__init__(notice, pair[1])
        return notice

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text!r})"


class Ongoing(Notice):
    """The foreground service's card, whether or not it says that the computer can be reached."""

    id, tone = 1, "plain"
    channel = "phone_task_watch_v1"
    titles: ClassVar = {"en": "Waiting for task result", "ru": "Ждём результат задачи"}
    texts: ClassVar = {"en": "Task sent from this phone", "ru": "Задача отправлена с этого телефона"}
    unreachable_texts: ClassVar = {
        "en": "The computer cannot be reached. Still trying",
        "ru": "Нет связи с компьютером. Пробуем снова",
    }

    def __init__(self) -> None:
        super().__init__("")

    def __repr__(self) -> str:
        return "Ongoing()"


class Answer(Notice):
    """Its text is the chat's title."""

    tone = "good"
    titles: ClassVar = {"en": "Answer ready", "ru": "Ответ готов"}


class Error(Notice):
    """Its text is `<chat title> · <summary>`, given whole or as the two."""

    titles: ClassVar = {"en": "Task failed", "ru": "Задача завершилась ошибкой"}

    def __init__(self, title: str, summary: str | None = None) -> None:
        super().__init__(title if summary is None else f"{title} · {summary}")


class Question(Notice):
    """Its text is the chat's title."""

    channel, tone = "attention_alert_v2", "notable"
    titles: ClassVar = {"en": "Response needed", "ru": "Нужен ответ"}


class Stopped(Notice):
    """Word that the app no longer waits for these chats' tasks, and why."""

    id, tone = 3, "notable"
    titles: ClassVar = {"en": "No longer waiting for the result", "ru": "Больше не ждём результат"}
    reasons: ClassVar[dict[Why, tuple[str, str]]] = {
        "revoked": ("access was revoked", "отозван"),
        "chat gone": ("was archived", "в архиве"),
        "unsupported": ("cannot report results", "не сообщает результаты"),
        "not sent": ("did not reach the agent", "не дошло до агента"),
        "too many": ("newest 32 tasks", "32 последними"),
        "expired": ("24 hours", "24 часа"),
        "damaged": ("is damaged", "повреждены"),
        "storage full": ("storage is full", "Память телефона заполнена"),
    }

    def __init__(self, why: Why, *titles: str) -> None:
        super().__init__(f"{why}: {', '.join(titles)}" if titles else why)


class Stray(Notice):
    """A notification that is none of the above. Its text says all that is known of it."""


def recognise(language: str, id: int, channel: str | None, title: str, text: str) -> Notice:
    """`channel` is None where Android does not tell it."""

    def looks_like(kind: type[Notice]) -> bool:
        return (id, title) == (kind.id, kind.titles[language]) and channel in (None, kind.channel)

    for kind in (Answer, Error, Question):
        if looks_like(kind):
            return kind(text)
    if looks_like(Ongoing) and text in (Ongoing.texts[language], Ongoing.unreachable_texts[language]):
        return Ongoing()
    if looks_like(Stopped):
        reason, *titles = text.split(" · ", 1)
        for why, phrases in Stopped.reasons.items():
            if any(phrase in reason for phrase in phrases):
                return Stopped(why, *titles)
    return Stray(f"id {id} on channel {channel}: {title} / {text}")
