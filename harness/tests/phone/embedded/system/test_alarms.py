import pytest

from dshm_e2e.phone.embedded.shell import scheduling
from dshm_e2e.phone.embedded.system.alarms import AlarmRequest
from dshm_e2e.phone.embedded.system.exceptions import JavaException
from dshm_e2e.phone.embedded.system.intents import Intent, PendingIntent
from dshm_e2e.phone.embedded.system.packages import InstallOptions

WAKE = PendingIntent(kind="broadcast", intent=Intent(component="a.b.Wake", action="ring"))
WORK = PendingIntent(kind="foreground_service", intent=Intent(component="a.b.Work"))
HOUR_S = 3600


@pytest.fixture
def phone(dated):
    allow(dated, "allow")
    return dated


def allow(phone, mode):
    scheduling.run(phone, ["appops", "set", "a.b", "SCHEDULE_EXACT_ALARM", mode])


def set_alarm(phone, in_s, target=WAKE, **fields):
    clock = phone.shared.clock
    now_ms = clock.epoch_ms() if fields.get("by_date") else clock.since_boot_ms()
    phone.call("set_alarm", alarm={"target": target, "at_ms": now_ms + in_s * 1000, **fields})


def rings(phone, after_s=0):
    phone.publish()
    phone.timers.advance(after_s)
    process = phone.app.process.handle
    return sum(sent["intent"].action == "ring" for sent in process.sent("receive")) if process else 0


@pytest.mark.parametrize(
    ("in_s", "window_ms", "rings_s"),
    [(60, 0, 60), (-9, 0, 5), (8, -1, 8), (100, -1, 175), (10 * HOUR_S, -1, 11 * HOUR_S), (60, 20_000, 80)],
)
def test_alarm_rings_once_at_the_end_of_its_window(phone, in_s, window_ms, rings_s):
    set_alarm(phone, in_s, window_ms=window_ms)
    assert [rings(phone, rings_s - 1), rings(phone, 1), rings(phone, 24 * HOUR_S)] == [0, 1, 1]


def test_short_window_needs_the_permission_too(dated):
    set_alarm(dated, 60, window_ms=1000)
    assert [rings(dated, 659), rings(dated, 1)] == [0, 1]


def test_alarm_replaces_the_one_with_its_target_and_can_be_cancelled(phone):
    set_alarm(phone, 10)
    set_alarm(phone, 20, WAKE.model_copy(update={"flags": 1}))
    set_alarm(phone, 30, other := WAKE.model_copy(update={"request_code": 1}))
    phone.call("cancel_alarm", target=other)
    assert [rings(phone, 19), rings(phone, 60)] == [0, 1]


def test_alarm_outlives_the_process_and_an_update_but_a_listener_does_not(phone):
    set_alarm(phone, 20)
    set_alarm(phone, 30, target=7)
    phone.app.process.kill()
    phone.install(phone.package(), InstallOptions())
    assert rings(phone, 60) == 1
    assert phone.app.process.handle.sent("ring_alarm") == []


def test_new_process_is_given_the_pending_intents_of_its_alarms(phone):
    set_alarm(phone, 20)
    phone.app.process.kill()
    phone.app.open()
    assert phone.app.process.handle.sent("bind")[0]["pending_intents"] == [WAKE]


@pytest.mark.parametrize(
    "end",
    [
        lambda phone: phone.app.force_stop("test"),
        lambda phone: (phone.power_off(), phone.power_on()),
        lambda phone: allow(phone, "deny"),
    ],
)
def test_force_stop_reboot_and_loss_of_the_permission_cancel_it(phone, end):
    set_alarm(phone, 20)
    before = phone.app.process.handle
    end(phone)
    phone.app.open()
    assert before.dead
    assert rings(phone, 60) == 0


def test_exact_alarm_needs_the_permission_but_a_listener_does_not(dated):
    with pytest.raises(JavaException, match="SCHEDULE_EXACT_ALARM"):
        set_alarm(dated, 20)
    set_alarm(dated, 20, target=7)
    dated.timers.advance(20)
    assert dated.app.process.handle.sent("ring_alarm") == [{"listener": 7}]


@pytest.mark.parametrize(("target_sdk", "allowed"), [(30, True), (32, True), (33, False)])
def test_older_apps_have_the_permission_from_the_start(dated, target_sdk, allowed):
    dated.install(dated.package(target_sdk=target_sdk), InstallOptions())
    assert dated.call("exact_alarms_allowed") == allowed


@pytest.mark.parametrize(("by_date", "expected"), [(True, 1), (False, 0)])
def test_only_an_alarm_by_date_follows_the_clock(phone, by_date, expected):
    set_alarm(phone, HOUR_S, by_date=by_date, window_ms=-1)
    phone.shared.clock.set_epoch_ms(phone.shared.clock.epoch_ms() + HOUR_S * 1000)
    assert rings(phone) == expected


def test_repeats_are_a_minute_apart_and_those_missed_in_doze_come_as_one(phone):
    set_alarm(phone, 15, interval_ms=1000, window_ms=-1)
    assert [rings(phone, 60), rings(phone, 59), rings(phone, 1)] == [1, 1, 2]
    phone.shared.dozing = True
    assert rings(phone, HOUR_S) == 2
    phone.shared.dozing = False
    assert [rings(phone), rings(phone, 60)] == [3, 4]


@pytest.mark.parametrize("kind", ["while_idle", "alarm_clock"])
def test_alarm_that_rings_in_doze_gives_the_network_for_ten_seconds(phone, kind):
    phone.go_home()
    phone.shared.dozing = True
    set_alarm(phone, 20, **{kind: True})
    assert rings(phone, 29) == 1
    assert not phone.app.process.handle.sent("network")[-1]["blocked"]
    phone.timers.advance(1)
    assert phone.app.process.handle.sent("network")[-1]["blocked"]


@pytest.mark.parametrize(("window_ms", "starts"), [(0, True), (-1, False)])
def test_only_an_exact_alarm_may_start_a_foreground_service(phone, window_ms, starts):
    phone.go_home()
    set_alarm(phone, 100, WORK, window_ms=window_ms)
    phone.timers.advance(200)
    assert ("start_service" in phone.app.process.handle.calls) == starts


def test_there_is_a_limit(phone):
    for listener in range(500):
        phone.app.alarms.set(AlarmRequest(target=listener, at_ms=0))
    with pytest.raises(JavaException, match="Maximum limit"):
        set_alarm(phone, 20)
