from dshm_e2e.phone.embedded.system.services import FOREGROUND_DEADLINE_S, START_NOT_STICKY


def test_a_sticky_service_returns_later_each_time_until_it_has_run_for_a_minute(android):
    android.run_service()
    assert [android.seconds_until_restart() for _ in range(4)] == [1, 4, 16, 64]
    android.timers.advance(61)
    assert android.seconds_until_restart() == 1


def test_a_service_that_is_not_sticky_stays_dead(android):
    android.run_service(START_NOT_STICKY)
    android.app.process.kill()
    android.timers.advance(3600)
    assert (android.app.process.handle, android.app.services.records, android.app.notifications.showing) == (
        None,
        {},
        {},
    )


def test_a_service_that_never_goes_foreground_is_thrown_at(android):
    android.run_service(foreground=False)
    android.timers.advance(FOREGROUND_DEADLINE_S - 1)
    assert "throw" not in android.app.process.handle.calls
    android.timers.advance(1)
    assert "throw" in android.app.process.handle.calls
