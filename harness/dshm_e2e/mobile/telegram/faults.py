"""What can go wrong between the plugin and Telegram. `saying` picks the messages that hold that text."""

from collections.abc import Mapping
from typing import ClassVar

from dshm_e2e.core import Broken, Fault, Given, Injector, Missed, until
from dshm_e2e.core.processes.managed import ManagedProcess
from dshm_e2e.mobile.faults.processes import Down
from dshm_e2e.mobile.telegram.bot_api import BotApiControl
from dshm_e2e.mobile.telegram.calls import BotCall, Place
from dshm_e2e.net.links import Links


class TelegramUnreachable(Fault):
    """Closes the plugin's connections to Telegram, its poll among them, and refuses new ones."""

    bot_api: Given[BotApiControl]
    links: Given[Links]

    call, lasts = "telegram.unreachable", "block"
    text = "Telegram becomes unreachable"

    def strike(self) -> None:
        poll = self.bot_api.held_poll()
        self.links.set_enabled("telegram", False)
        until("the bot's poll to end", lambda: self.bot_api.calls()[poll.number].ended, error=Missed)

    def heal(self) -> None:
        self.links.set_enabled("telegram", True)


class BotTrap(Fault):
    """A fault of some of the bot's calls. It is also what its `with` gives."""

    bot_api: Given[BotApiControl]

    lasts = "block"
    rule: ClassVar[dict[str, object]]
    """What the stand-in is told, beside the fault's parameters."""

    def __str__(self) -> str:
        saying = vars(self).get("saying")
        return self.text.format(**vars(self), message=f"a message with “{saying}”" if saying else "a message")

    def strike(self) -> "BotTrap":
        parameters = {name: getattr(self, name) for name in self.signature().parameters}
        self._number: int = self.bot_api.call("trap", **self.rule, **parameters)
        return self

    def prove(self) -> None:
        self.wait_until_caught()

    def heal(self) -> None:
        self.bot_api.call("heal", trap=self._number)

    def caught(self) -> list[BotCall]:
        return [call for call in self.bot_api.calls() if call.trap == self._number]

    def wait_until_caught(self, times: int = 1) -> BotCall:
        """Returns the last of so many calls."""
        wanted = f"the fault to catch {times} of the bot's calls"
        return until(wanted, self.caught, lambda calls: len(calls) >= times, error=Missed)[times - 1]

    def expect_cut(self) -> None:
        """Proves that the first call which it caught has lost its connection."""
        wanted = "the call to end without a reply"
        until(wanted, self.wait_until_caught, lambda call: call.ended and call.status is None, error=Broken)


class HoldMessage(BotTrap):
    """Lets one such message get as far as Telegram, which neither posts it nor replies."""

    saying: str = ""

    call, rule = "telegram.holding", {"action": "hold", "times": 1}
    text = "Telegram holds {message}"


class LoseAcknowledgement(BotTrap):
    """Has Telegram post one such message, and breaks the connection before the reply."""

    saying: str = ""

    call, rule = "telegram.losing_acknowledgement", {"action": "lose_reply", "times": 1}
    text = "The acknowledgement of {message} is lost"


class LoseConfirmation(BotTrap):
    """Holds the next poll that confirms an update, so Telegram keeps that update."""

    call, rule = (
        "telegram.losing_confirmation",
        {"action": "hold", "method": "getUpdates", "saying": '"offset"', "times": 1},
    )
    text = "The bot's confirmation of its updates is held"


class RefuseMessages(BotTrap):
    """Answers such messages with this error."""

    code: int
    description: str
    saying: str = ""

    call, rule = "telegram.refusing", {"action": "refuse"}
    text = "Telegram refuses {message} with {code} {description}"


class ErrorPage(BotTrap):
    """Answers such messages with a proxy's HTML, which quotes the URL with the token."""

    code: int
    saying: str = ""

    call, rule = "telegram.behind_an_error_page", {"action": "garble"}
    text = "A proxy answers {message} with its page for {code}"


class FloodLimit(BotTrap):
    """Answers one such message with 429, and so whatever else the bot writes to the group in that time."""

    seconds: int
    saying: str = ""

    call, rule = "telegram.throttling", {"action": "flood", "times": 1}
    text = "Telegram answers {message} with a pause of {seconds} s"


class FreezePlugin(Fault):
    """Freezes the plugin with its connections open, and kills it at the end of the block."""

    bot_api: Given[BotApiControl]
    faults: Given[Injector]
    services: Given[Mapping[str, ManagedProcess]]

    call, lasts = "telegram.while_plugin_is_down", "block"
    text = "The plugin is frozen"

    def strike(self) -> None:
        self.services["plugin"].pause()
        self._writes = len(self.bot_api.writes())

    def prove(self) -> None:
        if len(self.bot_api.writes()) != self._writes:
            raise Missed("the plugin wrote to Telegram while it was frozen")

    def heal(self) -> None:
        self.faults.inject_briefly(Down, "plugin")


class KickBot(Fault):
    """Removes the bot from the group, until `invite_bot()`."""

    bot_api: Given[BotApiControl]
    general: Given[Place]

    call = "telegram.kick_bot"
    text = "The bot is removed from the group"

    def strike(self) -> None:
        self.bot_api.call("set_bot_status", group_id=self.general.group_id, status="kicked")


class DeleteTopic(Fault):
    """Deletes the topic at this place, as `topic.delete()` does its own."""

    bot_api: Given[BotApiControl]
    place: Place

    call = "telegram.delete_topic"
    text = "The owner deletes topic {place.thread_id}"

    def strike(self) -> None:
        self.bot_api.call("delete_topic", **self.place._asdict())
