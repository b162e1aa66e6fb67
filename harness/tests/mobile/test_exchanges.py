from types import SimpleNamespace

import pytest

from dshm_e2e.core import EventLog, Injection
from dshm_e2e.core.faults import Injector
from dshm_e2e.mobile.exchanges import Requests
from dshm_e2e.mobile.faults.system import AirplaneMode, SwitchNetwork


@pytest.mark.parametrize("relayed", [False, True])
def test_each_change_of_radios_cuts_connections_from_the_start_of_its_fault(relayed):
    log = EventLog()
    radios = SimpleNamespace(set_network=lambda _: None, set_airplane_mode=lambda _: None)
    faults = Injector(log, {"log": log, "device": SimpleNamespace(radios=radios)})

    faults.inject(SwitchNetwork, "cellular")
    faults.inject_briefly(AirplaneMode)

    first, second = log.history().of(Injection)
    assert Requests(None, None, log).cuts(relayed) == [first.time, second.time]
