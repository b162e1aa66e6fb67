"""Networks that the phone is connected to, and that do not carry what they should."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from dshm_e2e.core import Broken, EventLog, Fault, Given, Missed, until
from dshm_e2e.mobile.app.phone import Phone
from dshm_e2e.mobile.chaos_steps import ChaosStep, Effect
from dshm_e2e.mobile.events import State
from dshm_e2e.mobile.faults.link import LINGERING_S
from dshm_e2e.mobile.faults.requests import LoginPage
from dshm_e2e.net.links import Links
from dshm_e2e.net.recorder.client import Recorder
from dshm_e2e.phone.device import Device


class BadNetwork(Fault):
    """A subclass gives `bad`. What that has entered is undone even if it fails halfway."""

    log: Given[EventLog]
    device: Given[Device]

    lasts = "block"

    def bad(self) -> object:
        raise NotImplementedError

    def strike(self) -> object:
        with ExitStack() as self._undo:
            result = self.bad()
            self._undo = self._undo.pop_all()
        return result

    def heal(self) -> None:
        with self.log.during(State.RADIOS_CHANGING):
            self._undo.close()

    @contextmanager
    def losing_connections(self) -> Iterator[list[int]]:
        """Gives the ports of those that the app has."""
        with self.log.during(State.LOSING_CONNECTIONS):
            wanted = "the app to have a connection"
            yield until(wanted, self.device.internet.ports, within_s=LINGERING_S, error=Missed)


class CaptivePortal(BadNetwork):
    """Joins a Wi-Fi whose login page answers every connection. It gives a function that signs in unseen by Android."""

    recorder: Given[Recorder]
    links: Given[Links]

    call = "network.captive_portal"
    text = "The phone joins a Wi-Fi with a captive portal"
    chaos = (ChaosStep("portal", 1, Effect.SPOILS_WIFI | Effect.FAKES_CERTIFICATE | Effect.CUTS_OFF),)

    def bad(self) -> Callable[[], None]:
        self._cut_some = bool(self.device.internet.ports())
        page = LoginPage(self.recorder, self.links)
        self._barred = self._undo.enter_context(ExitStack())
        page.strike()
        self._barred.callback(page.heal)
        self._barred.enter_context(self.log.during(State.CUT_OFF))
        with self.log.during(State.LOSING_CONNECTIONS):
            self._undo.enter_context(self.device.internet.on_unvalidated_wifi())
        self._undo.callback(self._barred.close)
        return self._sign_in

    def prove(self) -> None:
        if self.device.internet.is_validated():
            raise Missed("Android takes the portal's Wi-Fi for a good one")
        self._await_meeting()

    def _sign_in(self) -> None:
        with self.log.step("Sign in to the portal"):
            self._await_meeting()
            self._barred.close()

    def _await_meeting(self) -> None:
        # An app may be one that tries nothing on such a network.
        if not self._cut_some:
            until("the phone to meet the portal", self.recorder.impostor_meetings, within_s=LINGERING_S, error=Missed)


class FailingDns(BadNetwork):
    """Joins a Wi-Fi on which no name resolves. Android says nothing when that is over. It needs the mark `by_name`."""

    phone: Given[Phone]

    call = "network.without_dns"
    text = "The phone joins a Wi-Fi whose DNS fails"
    chaos = (ChaosStep("no-dns", 1, Effect.SPOILS_WIFI | Effect.CUTS_OFF, mark="by_name"),)

    def bad(self) -> None:
        if not self.device.internet.names:
            raise Broken("This phone dials an address, and needs no DNS. Give the scenario `@pytest.mark.by_name`.")
        self._undo.enter_context(self.device.internet.without_names())
        self._undo.enter_context(self.log.during(State.CUT_OFF))
        self._cut_some = bool(self.device.internet.ports())
        with self.log.during(State.LOSING_CONNECTIONS):
            self.device.radios.rejoin()

    def prove(self) -> None:
        internet = self.device.internet
        if any(map(internet.resolves, internet.names)) or internet.ports():
            raise Missed("the phone can still find the computer")
        if not self._cut_some:
            until("the app to try a request", self.phone.failed_requests, within_s=LINGERING_S, error=Missed)

    def heal(self) -> None:
        self._undo.close()


class DeadWifi(BadNetwork, kw_only=True):
    """Has the Wi-Fi drop every packet. Android moves to cellular at once, or when the function it gives is called."""

    noticed: bool = True

    call = "network.wifi_without_internet"
    text = "The Wi-Fi loses the internet"
    chaos = (ChaosStep("dead-wifi", 2, Effect.SPOILS_WIFI),)

    def bad(self) -> Callable[[], None]:
        with self.log.during(State.RADIOS_CHANGING):
            self.device.radios.set_network("wifi")
        self._avoided = self._undo.enter_context(ExitStack())
        with self.losing_connections() as ports:
            self._undo.enter_context(self.device.internet.dropping(ports, new_on_wifi=True))
        self._unnoticed = self._undo.enter_context(ExitStack())
        self._unnoticed.enter_context(self.log.during(State.CUT_OFF))
        if self.noticed:
            self._notice()
        return self._notice

    def _notice(self) -> None:
        with self.log.step("Android moves to cellular"):
            self._unnoticed.close()
            self._avoided.enter_context(self.device.internet.avoiding_wifi())


class ForgetfulNat(BadNetwork):
    """Drops the packets of the connections that the app has, and tells neither end. New ones pass."""

    call = "network.forgetting_connections"
    text = "A NAT forgets the phone's connections"
    chaos = (ChaosStep("nat", 2),)

    def bad(self) -> None:
        with self.losing_connections() as ports:
            self._undo.enter_context(self.device.internet.dropping(ports))
        if set(ports).isdisjoint(self.device.internet.ports()):
            raise Missed("the app had closed its connections by then")

    def heal(self) -> None:
        self._undo.close()
