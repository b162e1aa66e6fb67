"""A user who does whatever the screen offers, by a seed. The history is kept true, so that the promises can judge."""

import random
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from dshm_e2e.core import EventLog, Failed, until
from dshm_e2e.mobile.app.foreground import Foreground
from dshm_e2e.mobile.app.inspection import Inspection
from dshm_e2e.mobile.app.page import Page
from dshm_e2e.mobile.app.phone import Phone
from dshm_e2e.mobile.app.user import SAVE_DOCUMENT
from dshm_e2e.mobile.chat import Chat, Chats, unique
from dshm_e2e.mobile.dsh.markers import MARKER
from dshm_e2e.mobile.journey import controls
from dshm_e2e.mobile.journey.agent import Agent
from dshm_e2e.mobile.journey.commands import ChatCommands
from dshm_e2e.mobile.journey.controls import ScreenControl
from dshm_e2e.mobile.journey.coping import Coping
from dshm_e2e.mobile.profile.schema import Views
from dshm_e2e.mobile.task import Task
from dshm_e2e.phone import pictures
from dshm_e2e.phone.device import Locator
from dshm_e2e.phone.device.files import DOCUMENT_PICKER, PHOTO_PICKER

MOVES = 20
# A list's row answers a tap a little later, and not at all if another tap comes first.
ANSWERING_S = 0.3
PHOTO, DOCUMENT = "wandering.png", "wandering.bin"
DOUBLE_SHARE, LONG_SHARE = 0.15, 0.05


@dataclass
class Wanderer:
    """The fixture `wanderer`: the user of a [walk](chaos.md#walks), who does whatever the screen offers."""

    _log: EventLog
    _phone: Phone
    _foreground: Foreground
    _inspection: Inspection
    _coping: Coping
    _commands: ChatCommands
    _chats: Chats
    _agent: Agent
    _views: Views
    _pair_again: Callable[[], None]
    _titles: dict[str, Chat] = field(default_factory=dict)
    """Every one that a chat has had, since the screen may be behind."""
    _drafts: dict[str, Task] = field(default_factory=dict)
    """Those that have not been sent, by their text."""
    _last: Chat | None = None
    """None if the list has been seen since."""
    _moved: float = 0
    """A chat that is found on the screen has been there since then at most."""

    def __post_init__(self) -> None:
        self._screen = self._phone.device.screen
        self._phone.device.files.push(PHOTO, pictures.saved(pictures.marked(), "PNG"))
        self._phone.device.files.push(DOCUMENT, random.Random(0).randbytes(200_000))

    def wander(self, seed: int) -> None:
        """Twenty moves, of which some are the agent's. It ends with the app on the screen."""
        moves: dict[Callable[[random.Random], None], int] = {
            self._use_a_control: 12,
            self._send: 5,
            self._let_the_agent_move: 4,
            self._follow_an_alert: 1,
            self._press_a_key: 2,
        }
        with self._log.step(f"Wander, by the seed {seed}"):
            self._moved = time.time()
            for number in range(MOVES):
                # Each has its own draw, so a screen that differs for once does not change all that follow.
                chance = random.Random(f"{seed}/{number}")
                self._where()
                self._moved = time.time()
                chance.choices(list(moves), list(moves.values()))[0](chance)
            self.return_to_app()

    def return_to_app(self) -> None:
        """Opens the app if it is not on the screen."""
        self._moved = time.time()
        if self._where()[0].kind == "away":
            self._foreground.launch(leave_picker=True)
            self._where()

    def look(self) -> None:
        """Lets the screen settle. No fault may last."""
        self._moved = time.time()
        _, self._coping.chat = self._where()
        self._coping.look()

    def pair_again(self) -> None:
        """Removes the connection if the app still has it, and pairs with a new invitation."""
        with self._log.step("Pair again"):
            self._pair_again()

    def end(self) -> None:
        """Ends every task."""
        self._moved = time.time()
        self._where()
        for chat in self._chats.by_id.values():
            self._agent.end_all(chat)

    def _where(self) -> tuple[Page, Chat | None]:
        """Also tells the history which chat is on the screen.

        That is still the last one if a dialog covers it, or if a new process has yet to read its title.
        """
        for chat in self._commands.new_chats():
            chat.rename_on_desktop(unique("New"))
            self._chats.greet(chat)
        page = self._inspection.page()
        if page.kind == "chat" and page.title not in self._titles:
            for chat in self._chats.by_id.values():
                chat.title = chat.read().title
                self._titles[chat.title] = chat
        here = self._titles.get(page.title) if page.kind == "chat" else None
        if page.kind == "list" or page.title:
            self._last = here
        if page.kind == "away" or ((page.kind == "list" or page.title) and not here):
            self._foreground.leave()
        elif self._last and (here or not self._foreground.stretch):
            self._foreground.enter(self._last.id, since=self._moved)
        return page, here

    def _use_a_control(self, chance: random.Random) -> None:
        page, chat = self._where()
        if page.kind == "away":
            self._leave_a_picker(chance)
        elif control := controls.choose(before := self._screen.source(), chance):
            # It may have gone since it was read, and it need not change anything.
            with self._log.step(f"Use {control.name}"), suppress(Failed):
                self._use(control, page, chat, chance)
                until("a change", self._screen.source, lambda now: now != before, within_s=ANSWERING_S)

    def _use(self, control: ScreenControl, page: Page, chat: Chat | None, chance: random.Random) -> None:
        draw = chance.random()
        if control.name == controls.SEND:
            self._send(chance)
        elif control.name == controls.INPUT:
            if chat:
                self._type(chat)
        elif control.is_field:
            self._screen.fill(control.locator, chance.choice(["", unique("Typed")]), within_s=0)
        elif draw < DOUBLE_SHARE and not self._might_send(page):
            self._screen.double_tap(control.locator, within_s=0)
        elif draw > 1 - LONG_SHARE:
            self._screen.long_press(control.locator, within_s=0)
        else:
            self._screen.tap(control.locator, within_s=0)

    def _might_send(self, page: Page) -> bool:
        """A first tap may close a dialog, a bar or an upload, and so bring Send under a second, which nobody notes."""
        return page.kind == "other" or bool(re.search(MARKER, page.draft)) or self._screen.is_enabled(self._views.send)

    def _type(self, chat: Chat) -> Task:
        task = chat.new_task("Wandering")
        self._drafts[task.text] = task
        self._screen.fill(self._views.message_input, task.text, within_s=0)
        return task

    def _send(self, chance: random.Random) -> None:
        """No text is sent twice, since the user who did so would ask for the work twice."""
        page, chat = self._where()
        if not chat:
            self._towards_a_chat(page, chance)
            return
        with self._log.step("Send"), suppress(Failed):
            task = self._drafts.get(page.draft) or self._type(chat)
            if not self._screen.is_enabled(self._views.send):
                return
            self._agent.tasks.append(self._drafts.pop(task.text))
            self._phone.note_send(task)
            if page.can_stop and chance.random() < 0.5:
                self._screen.long_press(self._views.send, within_s=0)
                self._screen.tap(chance.choice([self._views.steer, self._coping.named("Add to queue")]), within_s=1)
            else:
                (self._screen.double_tap if chance.random() < 0.3 else self._screen.tap)(self._views.send, within_s=0)

    def _towards_a_chat(self, page: Page, chance: random.Random) -> None:
        if page.kind == "away":
            self._leave_a_picker(chance)
        elif page.rows:
            with self._log.step("Open a chat"):
                self._inspection.touch(Locator.text(chance.choice(page.rows)[0]))
        elif page.narrowed:
            self._screen.fill(self._coping.named("Search chats"), "")
        else:
            with self._log.step("Press Back"):
                self._inspection.press_back()

    def _leave_a_picker(self, chance: random.Random) -> None:
        is_picking = self._screen.shows(PHOTO_PICKER | DOCUMENT_PICKER) and not self._screen.shows(SAVE_DOCUMENT)
        if is_picking and chance.random() < 0.8:
            with self._log.step("Pick a file"):
                self._phone.device.files.pick(PHOTO if self._screen.shows(PHOTO_PICKER) else DOCUMENT)
        else:
            self.return_to_app()

    def _press_a_key(self, chance: random.Random) -> None:
        match chance.choice(["Back", "Back", "Home", "turn"]):
            case "Back":
                with self._log.step("Press Back"):
                    self._screen.back()
            case "Home":
                self._phone.go_home()
            case _:
                with self._log.step("Turn the phone"):
                    self._screen.rotate(landscape=not self._screen.is_rotated())

    def _follow_an_alert(self, chance: random.Random) -> None:
        if alerts := list(self._phone.shade.alerts().items()):
            with self._log.step("Tap an alert"):
                self._inspection.tap_alert(*chance.choice(alerts))

    def _let_the_agent_move(self, chance: random.Random) -> None:
        if not (busy := [chat for chat in self._chats.by_id.values() if chat.read().activity != "idle"]):
            return
        chat, agent = chance.choice(busy), self._agent
        if chat.read().activity == "waiting":
            if chance.random() < 0.3:
                agent.answer_on_desktop(chat)
            return
        match chance.choice(["say", "ask", "ask", "finish", "finish", "fail"]):
            case "say":
                agent.say(chat, "Still at it. ")
            case "ask":
                agent.ask(chat)
            case "finish":
                agent.finish(chat, "Done")
            case _:
                agent.fail(chat, "Out of credit")
