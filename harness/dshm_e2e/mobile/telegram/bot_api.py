"""The harness's side of the stand-in for the Bot API."""

from dshm_e2e.core import until
from dshm_e2e.core.control import Control
from dshm_e2e.mobile.telegram.calls import BotCall


class BotApiControl(Control):
    def __init__(self, url: str) -> None:
        super().__init__("Bot API stand-in", url)

    def calls(self) -> list[BotCall]:
        return [BotCall(**call) for call in self.call("calls")]

    def writes(self) -> list[BotCall]:
        return [call for call in self.calls() if call.writes]

    def held_poll(self) -> BotCall:
        def polls() -> list[BotCall]:
            return [call for call in self.calls() if call.method == "getUpdates" and not call.ended]

        return until("the bot to poll for updates", polls)[-1]
