"""What can go wrong between the plugin and Telegram. `saying` picks the messages that hold that text."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from dshm_e2e.core.errors import Broken
from dshm_e2e.core.waiting import until
from dshm_e2e.mobile.rig import Rig
from dshm_e2e.mobile.telegram.record import BotCall
from dshm_e2e.mobile.telegram.witness import TelegramWitness


@dataclass(frozen=True)
class BotTrap:
    witness: TelegramWitness
    number: int

    def caught(self) -> list[BotCall]:
        return [call for call in self.witness.calls() if call.trap == self.number]

    def wait_until_caught(self, times: int = 1) -> BotCall:
        """Returns the last of so many calls."""
        wanted = f"the fault to catch {times} of the bot's calls"
        return until(wanted, self.caught, lambda calls: len(calls) >= times, error=Broken)[times - 1]

    def expect_cut(self) -> None:
        """Proves that the first call which it caught has lost its connection."""
        wanted = "the call to end without a reply"
        until(wanted, self.wait_until_caught, lambda call: call.ended and call.status is None, error=Broken)


class TelegramFaults:
    """The half of `Telegram` that breaks things. A fault written with `with` proves at its end that it struck."""

    def __init__(self, rig: Rig, witness: TelegramWitness) -> None:
        self._rig, self._witness = rig, witness

    @contextmanager
    def unreachable(self) -> Iterator[None]:
        """toxiproxy closes the plugin's connections, and refuses new ones."""
        poll = self.held_poll()
        with self._rig.notes.fault("Telegram becomes unreachable"):
            self._rig.stack.links.set_enabled("telegram", False)
            until("the bot's poll to end", lambda: self._witness.calls()[poll.number].ended, error=Broken)
        yield
        with self._rig.notes.cure("Telegram is reachable again"):
            self._rig.stack.links.set_enabled("telegram", True)

    @contextmanager
    def holding(self, saying: str = "") -> Iterator[BotTrap]:
        """Such a message gets as far as Telegram, which neither posts it nor replies."""
        with self._trap(f"Telegram holds {_which(saying)}", action="hold", saying=saying, times=1) as trap:
            yield trap

    @contextmanager
    def losing_acknowledgement(self, saying: str = "") -> Iterator[BotTrap]:
        """Once, Telegram posts such a message and the connection breaks before the reply."""
        fault = f"The acknowledgement of {_which(saying)} is lost"
        with self._trap(fault, action="lose_reply", saying=saying, times=1) as trap:
            yield trap

    @contextmanager
    def losing_confirmation(self) -> Iterator[BotTrap]:
        """The next poll that confirms an update never arrives, so Telegram keeps that update."""
        fault = "The bot's confirmation of its updates is held"
        with self._trap(fault, action="hold", method="getUpdates", saying='"offset"', times=1) as trap:
            yield trap

    @contextmanager
    def refusing(self, code: int, description: str, saying: str = "") -> Iterator[BotTrap]:
        fault = f"Telegram refuses {_which(saying)} with {code} {description}"
        with self._trap(fault, action="refuse", saying=saying, code=code, description=description) as trap:
            yield trap

    @contextmanager
    def behind_an_error_page(self, code: int, saying: str = "") -> Iterator[BotTrap]:
        """A proxy's HTML comes in place of a reply, and quotes the URL with the token."""
        fault = f"A proxy answers {_which(saying)} with its page for {code}"
        with self._trap(fault, action="garble", saying=saying, code=code) as trap:
            yield trap

    @contextmanager
    def throttling(self, seconds: int, saying: str = "") -> Iterator[BotTrap]:
        """Such a message gets 429, and so does whatever else the bot writes to the group in that time."""
        fault = f"Telegram answers {_which(saying)} with a pause of {seconds} s"
        with self._trap(fault, action="flood", saying=saying, seconds=seconds, times=1) as trap:
            yield trap

    def held_poll(self) -> BotCall:
        def polls() -> list[BotCall]:
            return [call for call in self._witness.calls() if call.method == "getUpdates" and not call.ended]

        return until("the bot to poll for updates", polls)[-1]

    @contextmanager
    def _trap(self, fault: str, **settings: object) -> Iterator[BotTrap]:
        with self._rig.notes.fault(fault):
            trap = BotTrap(self._witness, self._witness.stand_in.call("trap", **settings))
        yield trap
        trap.wait_until_caught()
        with self._rig.notes.cure(f"Healed: {fault}"):
            self._witness.stand_in.call("heal", trap=trap.number)


def _which(saying: str) -> str:
    return f"a message with “{saying}”" if saying else "a message"
