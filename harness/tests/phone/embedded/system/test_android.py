import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dshm_e2e.phone.embedded.system import intents
from dshm_e2e.phone.embedded.system.exceptions import JavaException


@pytest.mark.parametrize(("action", "woken"), [(intents.BOOT_COMPLETED, True), (intents.MY_PACKAGE_REPLACED, False)])
def test_only_a_declared_receiver_is_woken_at_boot(new_android, tmp_path, action, woken):
    android = new_android(tmp_path, action)
    android.run_service()
    android.power_off()
    android.power_on()
    android.timers.advance(3600)
    assert (android.app.process.handle is not None, android.app.services.records) == (woken, {})


def test_boot_waits_for_the_right_pin(android):
    android.shared.settings.pin = "1234"
    android.power_off()
    android.power_on()
    assert (android.unlock("0000"), android.app.process.handle) == (False, None)
    assert android.unlock("1234")
    assert "receive" in android.app.process.handle.calls


MOVES = {
    "open": lambda android: android.app.open(),
    "home": lambda android: android.go_home(),
    "serve": lambda android: android.app.process.handle and android.run_service(),
    "kill": lambda android: android.app.process.kill(),
    "force-stop": lambda android: android.app.force_stop("test"),
    "update": lambda android: android.app.update(android.app.package),
    "reboot": lambda android: (android.power_off(), android.power_on()),
    "wait": lambda android: android.timers.advance(20),
}


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(sorted(MOVES)), max_size=25))
def test_no_card_outlives_its_process_and_nothing_wakes_a_force_stopped_app(new_android, tmp_path_factory, moves):
    android, stopped = new_android(tmp_path_factory.getbasetemp() / "android"), False
    for move in moves:
        with contextlib.suppress(JavaException):
            MOVES[move](android)
        stopped = move == "force-stop" or (stopped and move != "open")
        assert bool(android.app.notifications.showing) == android.app.services.any_foreground
        assert android.app.process.handle or not android.app.services.any_foreground
        assert not (stopped and (android.app.process.handle or android.app.services.records))
