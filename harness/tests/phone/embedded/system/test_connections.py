import pytest

from dshm_e2e.phone.embedded.system.exceptions import JavaException
from dshm_e2e.phone.embedded.system.intents import Intent

SERVICE = Intent(package="x.y", component="x.y.S")
DECLARED = """<activity name=".A" exported="true"/>
<service name=".S" exported="true"/><service name=".Far" process=":a"/>"""
CALLS = {
    "bind": ("bind_service", {"intent": SERVICE, "connection": 1, "creates": True}),
    "watch": ("bind_service", {"intent": SERVICE, "connection": 2, "creates": False}),
    "unbind": ("unbind_service", {"connection": 1}),
    "start": ("start_service", {"intent": SERVICE, "foreground": False}),
    "stop": ("stop_service", {"intent": SERVICE}),
}


@pytest.fixture
def app(android):
    app = android.add("x.y", DECLARED)
    android.start_activity(Intent(package="x.y", component="x.y.A"))
    return app


@pytest.mark.parametrize(
    ("calls", "told"),
    [
        ("bind unbind", "connect release destroy"),
        ("bind start unbind", "connect start release"),
        ("start bind stop", "start connect"),
        ("start bind stop unbind", "start connect release destroy"),
        ("watch", ""),
        ("watch start stop start", "connect start disconnect release destroy start"),
        ("watch bind unbind", "connect connect disconnect release destroy"),
    ],
)
def test_a_service_lives_while_it_is_started_or_bound(app, calls, told):
    for call, arguments in map(CALLS.get, calls.split()):
        app.call(call, **arguments)
    sent = [call.removesuffix("_service") for call in app.process.handle.calls if call.endswith("_service")]
    assert sent == told.split()


def test_one_that_was_only_bound_does_not_return_after_a_death(android, app):
    app.call("bind_service", **CALLS["bind"][1])
    app.process.kill()
    android.timers.advance(60)
    assert app.services.records == {}


def test_a_binder_cannot_cross_processes(android, app):
    with pytest.raises(JavaException, match="second process"):
        app.call("bind_service", intent=Intent(package="x.y", component="x.y.Far"), connection=1, creates=True)
    with pytest.raises(JavaException, match="binding to another app's service"):
        android.add("o.p", "").call("bind_service", **CALLS["bind"][1])
