"""What the fixtures give a scenario, outside any test."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from dshm_e2e import public
from dshm_e2e.core.masking import mask
from dshm_e2e.mobile.api.host import Host
from dshm_e2e.mobile.chat import Chat
from dshm_e2e.mobile.computer import Computer, Route
from dshm_e2e.mobile.history import timeline
from dshm_e2e.mobile.network import Network
from dshm_e2e.mobile.phone_witness import PhoneWitness
from dshm_e2e.mobile.rig import Rig
from dshm_e2e.mobile.user import User
from dshm_e2e.run.by_hand import lan
from dshm_e2e.run.by_hand.hands import HeldPhone
from dshm_e2e.run.lanes import startup
from dshm_e2e.run.options import Options

INVITATION_TTL_S = 900
"""The longest that the plugin allows."""


@dataclass(frozen=True)
class Playground:
    rig: Rig
    computer: Computer
    chat: Chat
    phone: HeldPhone
    route: Route
    lan_url: str | None

    def invitation(self) -> dict[str, Any]:
        """A new direct one with every right, for a client on this machine or, with `--lan`, on its network."""
        invitation = self.computer.invite("direct", ttl_s=INVITATION_TTL_S)
        return {**invitation, "baseUrl": self.lan_url or invitation["baseUrl"]}

    def history(self, last: int = 0) -> None:
        """Prints all that has happened, or its last lines."""
        print(mask(timeline.render(self.rig.full_history(), last)))

    def names(self) -> dict[str, object]:
        """Those of the fixtures, and all that a scenario may import."""
        host = Host(self.rig, self.computer)
        return {
            **{name: getattr(public, name) for name in public.__all__},
            **{name: getattr(self, name) for name in ("phone", "chat", "computer", "route", "history", "invitation")},
            "network": Network(self.rig),
            "user": User(self.rig, self.phone),
            "host": host,
            "client": host.pair(),
        }


@contextmanager
def opened(options: Options, route: Route | None, lan_address: str | None) -> Iterator[Playground]:
    """With a paired phone that shows the list of chats."""
    with startup.started(options, with_phone=True) as lane:
        lan_url = lan.open_to(lan_address, lane.stack, lane.sandbox.port()) if lan_address else None
        rig = Rig(lane.stack)
        rig.begin()
        computer = Computer(rig)
        chat = computer.create_chat()
        handset = lane.handset()
        try:
            phone = HeldPhone(rig, handset.device, trusts_test_relay=handset.trusts_test_relay)
            rig.phone = PhoneWitness(handset, phone.shade)
            handset.device.reset()
            route = route or ("relay" if handset.trusts_test_relay else "direct")
            phone.pair(computer.invite(route))
            yield Playground(rig, computer, chat, phone, route, lan_url)
        finally:
            handset.device.close()
