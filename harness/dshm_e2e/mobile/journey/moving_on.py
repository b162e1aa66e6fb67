"""A user who does not wait for a command or an upload to be answered. None of this may cost it."""

from dataclasses import dataclass

from dshm_e2e.core import Failed, until, waiting
from dshm_e2e.mobile.app.phone import Phone
from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.journey.coping import Coping
from dshm_e2e.mobile.network import Network
from dshm_e2e.mobile.profile.schema import Views

MOVES = ("user-leaves", "user-goes-back", "user-turns", "user-types")
# Android takes the network from an app 5 s after it was last visible.
AWAY_S = 6


@dataclass(frozen=True)
class MovingOn:
    coping: Coping
    phone: Phone
    network: Network
    views: Views

    def during(self, route: str, move: str) -> None:
        """The next such request is held until the user has made this move."""
        trap, earlier = self.network.hold_request(route), len(self.network.requests())

        def held() -> Exchange:
            return next(each for each in self.network.requests()[earlier:] if each.route == route)

        def move_on() -> None:
            self._make(move)
            trap.release()
            if until(f"{route} to end", held, lambda each: each.ended).was_cut:
                raise Failed(f"The app gave up {route}, though the user had only moved on")

        self.coping.waiting[trap.is_caught] = move_on

    def turn_and_turn_back(self) -> None:
        self.phone.rotate()
        self.phone.rotate()

    def _make(self, move: str) -> None:
        match move:
            case "user-leaves":
                self.phone.go_home()
                waiting.pause(AWAY_S)
            case "user-goes-back":
                self.coping.go_to_list()
            case "user-turns":
                self.turn_and_turn_back()
            case "user-types" if self.coping.chat:
                self.phone.device.screen.fill(self.views.message_input, self.coping.chat.new_task("And next").text)
