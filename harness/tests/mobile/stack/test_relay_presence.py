import pytest

from dshm_e2e.core import Failed
from dshm_e2e.mobile.stack import relay_presence


@pytest.fixture(autouse=True)
def healed(stack):
    yield
    stack.heal()


def test_it_returns_only_once_the_computer_is_back_on_a_restarted_relay(stack):
    relay = stack.services["relay"]
    relay.kill()
    before = len(relay.log())
    relay.start()

    stack.wait_until_relayed()

    assert "control opened" in relay.log()[before:]


@pytest.mark.parametrize(("cut", "answer"), [("connector", "503"), ("relay", "Error")])
def test_a_computer_that_stays_away_is_the_products_failure(stack, monkeypatch, cut, answer):
    stack.links.set_enabled("connector", False)
    stack.services["relay"].kill()
    if cut == "connector":
        stack.services["relay"].start()
    monkeypatch.setattr(relay_presence, "RECONNECT_DEADLINE_S", 1)

    with pytest.raises(Failed, match=f"the computer back on the relay within 1 s, but .* gets .*{answer}"):
        stack.wait_until_relayed()
