"""What the fixtures give a scenario, outside any test."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from dshm_e2e.core import mask
from dshm_e2e.mobile import catalog
from dshm_e2e.mobile.chat import Chat
from dshm_e2e.mobile.computer import Route
from dshm_e2e.mobile.scenario import Scenario, usual_route
from dshm_e2e.run.by_hand import lan
from dshm_e2e.run.by_hand.controls import ManualControls
from dshm_e2e.run.lanes import startup
from dshm_e2e.run.options import Options

INVITATION_TTL_S = 900
"""The longest that the plugin allows."""


@dataclass(frozen=True)
class ManualSession:
    scenario: Scenario
    chat: Chat
    controls: ManualControls
    route: Route
    lan_url: str | None

    def invitation(self) -> dict[str, Any]:
        """A new direct one with every right, for a client on this machine or, with `--lan`, on its network."""
        invitation = self.scenario.computer.invite("direct", ttl_s=INVITATION_TTL_S)
        return {**invitation, "baseUrl": self.lan_url or invitation["baseUrl"]}

    def history(self, last: int = 0) -> None:
        """Prints all that has happened, or its last lines."""
        print(mask(self.scenario.observers.history().text(last)))

    def names(self) -> dict[str, object]:
        """Those of the fixtures, and all that a scenario may import."""
        return {
            **catalog.public_names(),
            **{name: getattr(self, name) for name in ("chat", "route", "history", "invitation")},
            **{name: getattr(self.scenario, name) for name in ("phone", "user", "computer", "network", "host")},
            "client": self.scenario.host.pair(),
        }


@contextmanager
def opened(options: Options, route: Route | None, lan_address: str | None) -> Iterator[ManualSession]:
    """With a paired phone that shows the list of chats."""
    with startup.started(options, with_phone=True) as lane:
        lan_url = lan.open_to(lan_address, lane.stack, lane.sandbox.port()) if lan_address else None
        scenario = Scenario(lane.stack)
        scenario.begin()
        chat = scenario.computer.create_chat()
        with closing((handset := lane.handset()).device):
            phone = scenario.take_phone(handset)
            route = route or usual_route(lane.stack, handset)
            phone.pair(scenario.computer.invite(route))
            yield ManualSession(
                scenario, chat, ManualControls(scenario.log, phone, scenario.foreground), route, lan_url
            )
