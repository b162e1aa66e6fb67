"""A scenario in a person's hands: one that `up` has begun, or one at which the debugger has stopped."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from dshm_e2e.core import Broken, mask
from dshm_e2e.core.judgement import Judgement
from dshm_e2e.mobile import catalog
from dshm_e2e.mobile.computer import Route
from dshm_e2e.mobile.scenario import Scenario, usual_route
from dshm_e2e.run.by_hand import lan, verdict
from dshm_e2e.run.by_hand.controls import ManualControls
from dshm_e2e.run.by_hand.lines import LineRunner
from dshm_e2e.run.by_hand.recording import RecordedSteps
from dshm_e2e.run.lanes import startup
from dshm_e2e.run.options import Options
from dshm_e2e.run.report.run_file import Checkout, RunRecord

INVITATION_TTL_S = 900
"""The longest that the plugin allows."""


class ManualSession:
    def __init__(
        self,
        scenario: Scenario,
        names: Mapping[str, object],
        run: RunRecord,
        route: Route | None = None,
        lan_url: str | None = None,
    ) -> None:
        """`names` come on top of the scenario's own objects, and of all that a scenario may import."""
        own = {name: getattr(scenario, name) for name in ("phone", "user", "computer", "network", "host")}
        self.scenario, self.lan_url, self._run = scenario, lan_url, run
        self.lines = LineRunner(
            {**catalog.public_names(), **own, **names}, RecordedSteps(route, names.keys() & {"topic"})
        )
        self.controls = ManualControls(
            self.lines, scenario.phone, scenario.foreground, scenario.stack.profile.app.views
        )
        self.saved_steps = ""

    def invitation(self) -> dict[str, Any]:
        """A new direct one with every right, for a client on this machine or, with `--lan`, on its network."""
        invitation = self.scenario.computer.invite("direct", ttl_s=INVITATION_TTL_S)
        return {**invitation, "baseUrl": self.lan_url or invitation["baseUrl"]}

    def history(self, last: int = 0) -> str:
        return mask(self.scenario.observers.history().text(last))

    def check(self) -> str:
        return verdict.summary(self._judge())

    def report(self) -> str:
        return f"Report: {verdict.save_report(self._judge(), self.scenario.screens, self._run, Path('reports'))}"

    def save(self, file: str | Path = "test_by_hand.py") -> str:
        self.lines.recording.save(path := Path(file).expanduser())
        self.saved_steps = self.lines.recording.steps()
        return f"Saved. Run it with: dshm-e2e run {shlex.quote(str(path))}"

    def close(self) -> None:
        with suppress(Broken):
            self.lines.heal()

    def _judge(self) -> Judgement:
        self.close()
        return verdict.judge(self.scenario)


@contextmanager
def opened(
    options: Options, route: Route | None, lan_address: str | None, *, telegram: bool
) -> Iterator[ManualSession]:
    """With a paired phone that shows the list of chats."""
    with startup.started(options, with_phone=True) as lane:
        lan_url = lan.open_to(lan_address, lane.stack, lane.sandbox.port()) if lan_address else None
        scenario = Scenario(lane.stack)
        scenario.begin()
        chat, of_telegram = scenario.computer.create_chat(), _telegram(scenario) if telegram else {}
        with closing((handset := lane.handset()).device):
            phone = scenario.take_phone(handset)
            taken = route or usual_route(lane.stack, handset)
            names = {"chat": chat, "route": taken, "client": scenario.host.pair(), **of_telegram}
            phone.pair(scenario.computer.invite(taken))
            run = RunRecord(lane=options.lane, source=Checkout.of(), facts={**lane.facts, **handset.facts})
            with closing(ManualSession(scenario, names, run, route, lan_url)) as session:
                yield session


def _telegram(scenario: Scenario) -> dict[str, object]:
    # Here, so that the rest of the harness works without Telegram's folder.
    from dshm_e2e.mobile.telegram import fixtures

    group = fixtures.new_group(scenario)
    return {"telegram": group, "topic": fixtures.first_topic(group)}
