"""What a journey can say. Each step is what the user wants or the agent does, and ends with a look at the screen."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from dshm_e2e.core import EventLog, History
from dshm_e2e.core.arguments import checked
from dshm_e2e.mobile.app.phone import Phone
from dshm_e2e.mobile.app.tray import Source
from dshm_e2e.mobile.chat import Chat, Chats, unique
from dshm_e2e.mobile.events import JourneyStep
from dshm_e2e.mobile.journey.agent import Agent
from dshm_e2e.mobile.journey.commands import ChatCommands
from dshm_e2e.mobile.journey.composing import Composing
from dshm_e2e.mobile.journey.connection import Pairing
from dshm_e2e.mobile.journey.coping import Coping
from dshm_e2e.mobile.journey.injection import PointFaults
from dshm_e2e.mobile.promises.no_lost_alert import no_lost_alert


@checked
@dataclass
class Journey:
    """A step that a fault has robbed of its point, such as answering in an archived chat, is left out."""

    _log: EventLog
    _history: Callable[[], History]
    _phone: Phone
    _chats: Chats
    _coping: Coping
    _agent: Agent
    _pairing: Pairing
    _composing: Composing
    _commands: ChatCommands
    _faults: PointFaults
    _last_chat: Chat | None = None

    def inject(self, fault: str, at: str = "") -> None:
        """No step. It strikes the next such request, call or write, or without one strikes now."""
        self._faults.inject(fault, at, self._last_chat)

    def allow_misses(self) -> None:
        """From now on a fault that misses is only written into the history."""
        self._phone.faults.allow_misses()

    def pair(self, *, by_file: bool = False) -> None:
        """Pairs the phone, by pasting an invitation or by opening its file."""
        with self._step("pair"):
            self._pairing.pair(by_file=by_file)

    def remove_connection(self) -> None:
        """Removes the connection in the app's settings."""
        with self._step("remove_connection"):
            self._pairing.remove()

    def switch_notifications(self, *, on: bool) -> None:
        """Sets the app's switch for notifications."""
        with self._step("switch_notifications"):
            self._pairing.switch_notifications(on=on)

    def open(self, chat: Chat) -> None:
        """Opens this chat."""
        with self._step("open", chat):
            self._coping.persist(lambda: self._coping.show(chat))

    def open_list(self) -> None:
        """Goes to the list of chats."""
        with self._step("open_list"):
            self._coping.persist(lambda: self._coping.show(None))

    def search(self, chat: Chat) -> None:
        """Searches the list for this chat's title."""

        def attempt() -> None:
            self._coping.show(None)
            self._phone.device.screen.fill(self._coping.named("Search chats"), chat.title.upper())
            wanted = [] if chat.read().archived else [chat.title]
            self._coping.expect(f"only {wanted} in the list", lambda page: [row[0] for row in page.rows] == wanted)

        with self._step("search", chat):
            self._coping.persist(attempt)

    def go_home(self) -> None:
        """Presses Home."""
        with self._step("go_home"):
            self._phone.go_home()

    def follow_alert(self, chat: Chat) -> None:
        """Waits for every alert that is due, and taps this chat's. If it has none, opens it."""

        def attempt() -> None:
            self._coping.wait("every alert that is due", lambda _: not no_lost_alert.judge(self._history()).breached)
            if card := self._phone.shade.alerts().get(chat.id):
                self._coping.follow_alert(chat, card)
            self._coping.show(chat)

        with self._step("follow_alert", chat):
            self._coping.persist(attempt)

    def type(self, chat: Chat, text: str) -> None:
        """Types a prompt, and does not send it."""
        with self._step("type", chat):
            self._composing.type(chat, text)

    def send(self, chat: Chat, text: str | None = None) -> None:
        """Types a prompt and sends it. Without a text it sends what `type` left there."""
        with self._step("send", chat):
            self._composing.send(chat, text, steer=False)

    def steer(self, chat: Chat, text: str) -> None:
        """Sends a prompt into the running turn."""
        with self._step("steer", chat):
            self._composing.send(chat, text, steer=True)

    def attach(self, chat: Chat, name: str, content: bytes, *, source: Source = "files") -> None:
        """Attaches this file to the message that is being written."""
        with self._step("attach", chat):
            self._composing.attach(chat, name, content, source)

    def remove_attachment(self, chat: Chat) -> None:
        """Removes the attachment from that message."""
        with self._step("remove_attachment", chat):
            self._composing.remove_attachment(chat)

    def view_picture(self, chat: Chat, name: str) -> None:
        """Opens a picture of the chat."""
        with self._step("view_picture", chat):
            self._composing.view_picture(chat, name)

    def save_file(self, chat: Chat, name: str) -> None:
        """Saves a file of the chat on the phone."""
        with self._step("save_file", chat):
            self._composing.save_file(chat, name)

    def stop(self, chat: Chat) -> None:
        """Stops the running task."""
        with self._step("stop", chat):
            self._commands.stop(chat)

    def remove_from_queue(self, chat: Chat) -> None:
        """Deletes a queued prompt."""
        with self._step("remove_from_queue", chat):
            self._commands.remove_from_queue(chat)

    def steer_from_queue(self, chat: Chat) -> None:
        """Steers a queued prompt into the running turn."""
        with self._step("steer_from_queue", chat):
            self._commands.steer_from_queue(chat)

    def answer(self, chat: Chat) -> None:
        """Answers the open question."""
        with self._step("answer", chat):
            self._commands.answer(chat)

    def skip_question(self, chat: Chat) -> None:
        """Skips the open question."""
        with self._step("skip_question", chat):
            self._commands.skip_question(chat)

    def rename(self, chat: Chat, title: str) -> None:
        """Renames the chat."""
        with self._step("rename", chat):
            self._commands.rename(chat, unique(title))

    def choose_model(self, chat: Chat) -> None:
        """Chooses another model for the chat."""
        with self._step("choose_model", chat):
            self._commands.choose_model(chat)

    def start_chat(self) -> Chat:
        """Starts a new chat on the phone."""
        with self._step("start_chat"):
            self._last_chat = self._commands.start_chat()
        return self._last_chat

    def agent_says(self, chat: Chat, text: str) -> None:
        """The agent streams this and goes on working."""
        with self._step("agent_says", chat):
            self._agent.say(chat, text)

    def agent_asks(self, chat: Chat) -> None:
        """A question of two parts: a single choice, and one that takes several options and words."""
        with self._step("agent_asks", chat):
            self._agent.ask(chat)

    def agent_finishes(self, chat: Chat, text: str = "Done") -> None:
        """The agent answers and ends its turn."""
        with self._step("agent_finishes", chat):
            self._agent.finish(chat, text)

    def agent_fails(self, chat: Chat, message: str) -> None:
        """The model fails with this message."""
        with self._step("agent_fails", chat):
            self._agent.fail(chat, message)

    def end(self) -> None:
        """Ends every task, so that the phone owes their results and nothing is excused as still under way."""
        with self._step("end"):
            for chat in self._chats.by_id.values():
                if not chat.read().archived:
                    self._agent.end_all(chat)
        self._faults.give_up_waiting()

    @contextmanager
    def _step(self, verb: str, chat: Chat | None = None) -> Iterator[None]:
        activity = self._last_chat.read().activity if self._last_chat else None
        self._log.add(JourneyStep(time.time(), verb, self._coping.page().kind, activity))
        self._last_chat = chat or self._last_chat
        with self._log.step(verb.replace("_", " ").capitalize() + (f" (“{chat.title}”)" if chat else "")):
            yield
            self._coping.look()
