import pytest

from dshm_e2e.phone.embedded.system import system_broadcasts
from dshm_e2e.phone.embedded.system.broadcasts import RECEIVER_EXPORTED, RECEIVER_NOT_EXPORTED, BroadcastResult
from dshm_e2e.phone.embedded.system.exceptions import JavaException
from dshm_e2e.phone.embedded.system.intents import BOOT_COMPLETED, Intent
from dshm_e2e.phone.embedded.system.resolver import SHELL_UID

DECLARED = """<activity name=".A" exported="true"/><receiver name=".Own"/>
<receiver name=".R" exported="true"><intent-filter><action name="go"/></intent-filter></receiver>"""
GO = Intent(action="go", package="x.y")


@pytest.fixture
def app(android):
    app = android.add("x.y", DECLARED)
    android.start_activity(Intent(package="x.y", component="x.y.A"))
    return app


def register(app, number, flags=RECEIVER_EXPORTED, action="go", priority=0):
    wanted = {"actions": [action], "priority": priority}
    return app.call("register_receiver", receiver=number, wanted=wanted, permission=None, flags=flags)


def received(app):
    return [each.receiver for each in app.process.handle.take("receive")]


@pytest.mark.parametrize(
    ("intent", "own", "receivers"),
    [
        (GO, True, [1, 2, "x.y.R"]),
        (GO, False, [1, "x.y.R"]),
        (Intent(action="go"), True, [1, 2]),
        (Intent(package="x.y", component="x.y.Own"), True, ["x.y.Own"]),
        (Intent(package="x.y", component="x.y.Own"), False, []),
    ],
)
def test_who_receives(android, app, intent, own, receivers):
    register(app, 1)
    register(app, 2, RECEIVER_NOT_EXPORTED)
    android.shared.broadcasts.send(intent, app.uid if own else SHELL_UID)
    assert received(app) == receivers


@pytest.mark.parametrize(("abort", "later"), [(False, ["x.y.R"]), (True, [])])
def test_an_ordered_one_goes_by_priority_and_carries_its_result(android, app, abort, later):
    register(app, 1, priority=5)
    results = []
    android.shared.broadcasts.send_ordered(GO, SHELL_UID, (), BroadcastResult(), results.append)
    (first,) = app.process.handle.take("receive")
    app.call("finish_receiver", delivery=first.delivery, result={"code": 7}, abort=abort)
    assert (first.receiver, received(app)) == (1, later)
    android.timers.advance(60)
    assert (results, app.process.handle is not None) == ([BroadcastResult(code=7)], abort)


def test_a_process_gets_one_ordered_broadcast_at_a_time_and_may_unregister_meanwhile(android, app):
    register(app, 1)
    results = []
    for _ in range(2):
        android.shared.broadcasts.send_ordered(Intent(action="go"), SHELL_UID, (), BroadcastResult(), results.append)
    (first,) = app.process.handle.take("receive")
    app.call("unregister_receiver", receiver=1)
    app.call("finish_receiver", delivery=first.delivery, result={"code": 7})
    assert (results, received(app)) == ([BroadcastResult(code=7)], [1])


def test_the_export_flag_is_demanded_from_android_14_unless_only_the_system_sends(android, app):
    with pytest.raises(JavaException, match="One of RECEIVER_EXPORTED"):
        register(app, 1, flags=0)
    register(android.add("o.p", "", target_sdk=33), 1, flags=0)
    register(app, 1, flags=0, action=system_broadcasts.AIRPLANE_MODE)
    android.shared.radios.set_airplane_mode(True)
    android.publish()
    assert [each.intent.extras for each in app.process.handle.take("receive")] == [{"state": True}]


def test_only_a_named_receiver_wakes_a_stopped_app_and_registered_ones_are_gone(android, app):
    register(app, 1)
    app.force_stop("test")
    android.shared.broadcasts.send(GO, SHELL_UID)
    assert app.process.handle is None
    android.shared.broadcasts.send(Intent(package="x.y", component="x.y.R"), SHELL_UID)
    android.shared.broadcasts.send(GO, SHELL_UID)
    assert received(app) == ["x.y.R", "x.y.R"]


def test_only_the_system_announces_a_boot(android):
    with pytest.raises(JavaException, match="not allowed to send broadcast"):
        android.shared.broadcasts.send(Intent(action=BOOT_COMPLETED), SHELL_UID)
