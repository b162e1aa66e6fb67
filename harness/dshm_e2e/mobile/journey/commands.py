"""What a journey's user tells the computer, apart from messages. Each command is over when DSH shows it."""

from contextlib import ExitStack
from typing import Any

from dshm_e2e.core import Failed
from dshm_e2e.mobile.app.foreground import Foreground
from dshm_e2e.mobile.app.page import Page
from dshm_e2e.mobile.chat import Chat, Chats, unique
from dshm_e2e.mobile.dsh.probe import Probe
from dshm_e2e.mobile.exchanges import Requests
from dshm_e2e.mobile.journey import controls
from dshm_e2e.mobile.journey.agent import CHOICE, Agent
from dshm_e2e.mobile.journey.coping import Coping
from dshm_e2e.mobile.profile.schema import Views
from dshm_e2e.phone.device import Locator
from dshm_e2e.phone.device.screen import Screen

OWN_ANSWER = "It is late"


class ChatCommands:
    def __init__(
        self,
        coping: Coping,
        screen: Screen,
        foreground: Foreground,
        agent: Agent,
        chats: Chats,
        probe: Probe,
        requests: Requests,
        cleanup: ExitStack,
        views: Views,
    ) -> None:
        self._coping, self._screen, self._foreground, self._agent = coping, screen, foreground, agent
        self._chats, self._probe, self._requests, self._cleanup, self._views = chats, probe, requests, cleanup, views

    def stop(self, chat: Chat) -> None:
        def give() -> None:
            self._coping.press(self._views.stop, self._views.confirm_stop)

        if task := self._agent.task_in(chat, "running"):
            task.wait_until_at_work()
            self._coping.command(chat, "the task to stop", give, lambda: task.state != "running")

    def remove_from_queue(self, chat: Chat) -> None:
        def give() -> None:
            assert task
            self._coping.touch(self._views.show_queue)
            self._coping.press(self._views.remove_from_queue.near(Locator.text(task.text)))

        if task := self._agent.task_in(chat, "queued"):
            self._coping.command(chat, "the prompt to leave the queue", give, lambda: task.state != "queued")

    def steer_from_queue(self, chat: Chat) -> None:
        def give() -> None:
            self._coping.touch(self._views.show_queue)
            self._coping.press(self._views.steer_now)

        def is_over() -> bool:
            inbox = self._probe.call("present", sessionId=chat.id)["inbox"]
            return bool(inbox.get("next-step") or not inbox.get("next-turn") or chat.read().activity == "idle")

        self._coping.command(chat, "the prompt to be steered", give, is_over)

    def answer(self, chat: Chat) -> None:
        """The user changes their mind in both parts."""

        def give() -> None:
            if self._coping.page().question != CHOICE:  # A fault cut the last try short.
                self._coping.press("Back")
            self._coping.press("No", "Next", "Back", "Yes", "Next")
            self._coping.expect("the second part", lambda _: self._screen.shows(self._views.send_answer))
            for option, wanted in (("Time", True), ("Money", True), ("Time", False)):
                self._tick(option, wanted=wanted)
            self._screen.fill(self._coping.named("Your own answer"), OWN_ANSWER)
            self._coping.press(self._views.send_answer)

        if task := self._agent.task_in(chat, "waiting"):
            self._coping.command(chat, "the agent to get the answer", give, lambda: task.state != "waiting")
            meant = [["Yes"], ["Money"]], ["", OWN_ANSWER]
            if task.state == "running" and (given := (task.answers(), task.own_answers())) != meant:
                raise Failed(f"The user answered {meant}, but the agent got {given}")

    def _tick(self, option: str, *, wanted: bool) -> None:
        box = Locator.text(option)
        is_set = controls.checked(box, on=wanted)
        if not self._screen.shows(is_set):
            self._coping.press(box)
            self._coping.expect(
                f"{option} to be {'ticked' if wanted else 'unticked'}", lambda _: self._screen.shows(is_set)
            )

    def skip_question(self, chat: Chat) -> None:
        def give() -> None:
            if self._coping.page().question == CHOICE:
                self._coping.press("Skip")
            self._coping.expect("the second part", lambda _: self._screen.shows(self._views.send_answer))
            self._coping.press("Skip")

        if task := self._agent.task_in(chat, "waiting"):
            self._coping.command(chat, "the question to be skipped", give, lambda: task.state != "waiting")

    def rename(self, chat: Chat, title: str) -> None:
        def give() -> None:
            self._coping.press("Chat options", "Rename chat")
            self._screen.fill(self._coping.named("Chat title"), title)
            self._coping.press("Save")

        self._coping.command(chat, "the chat to be renamed", give, lambda: chat.read().title == title)
        chat.title = chat.read().title

    def choose_model(self, chat: Chat) -> None:
        catalog = self.keep_default_model(chat)
        model = next(each for each in catalog["groups"][0]["models"] if each["id"] != catalog["default"]["model"])
        effort = model["reasoning"]["efforts"][-1]

        def give() -> None:
            self._coping.press("Chat options", "Choose model", *map(Locator.text, (model["name"], effort["name"])))

        def is_chosen() -> bool:
            projections = self._probe.controller("projections", sessionId=chat.id)
            chosen: dict[str, Any] = projections["values"]["modelSelection"]["next"] or {}
            return (chosen.get("model"), chosen.get("reasoningEffort")) == (model["id"], effort["id"])

        self._coping.command(chat, "the model to be chosen", give, is_chosen)

    def keep_default_model(self, chat: Chat) -> dict[str, Any]:
        """DSH makes a chosen model the owner's default, which later scenarios would inherit. Returns the catalog."""
        catalog = dict(self._probe.controller("modelCatalog"))
        self._cleanup.callback(self._probe.controller, "selectModel", sessionId=chat.id, **catalog["default"])
        return catalog

    def new_chats(self) -> list[Chat]:
        """Takes those that the phone has started since the last call into the scenario."""
        asked = (f"session-{each.request_id}" for each in self._requests.all(lambda e: e.route == "POST /v1/sessions"))
        if not (unknown := [chat_id for chat_id in asked if chat_id not in self._chats.by_id]):
            return []
        existing = {each["sessionId"] for each in self._probe.controller("list")["items"]}
        return [self._chats.adopt(chat_id) for chat_id in unknown if chat_id in existing]

    def start_chat(self) -> Chat:
        """The desktop then names and greets it, since a blank chat is lost to the phone once it leaves the screen."""

        def is_open(page: Page) -> bool:
            return page.kind == "chat"

        def attempt() -> None:
            self._coping.show(None)
            if self._coping.page().kind == "list":  # Or the last try has just been confirmed.
                self._coping.press("New chat", "The computer’s default")
            self._coping.expect("the new chat to open", is_open)

        try:
            self._coping.persist(attempt)
        finally:
            made = self.new_chats()
        if not made:
            raise Failed("The app opened a new chat, which DSH does not have")
        self._coping.chat = chat = made[-1]
        self._foreground.enter(chat.id)
        chat.rename_on_desktop(unique("New"))
        self._chats.greet(chat)
        return chat
