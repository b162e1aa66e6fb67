import random

import pytest

from dshm_e2e.phone.embedded.system.exceptions import JavaException
from dshm_e2e.phone.embedded.system.intents import Intent
from dshm_e2e.phone.embedded.system.job_record import JobStopReason
from dshm_e2e.phone.embedded.system.packages import InstallOptions

ANY_NETWORK = ["WIFI", "CELLULAR"]
HOUR_S = 3600


def schedule(phone, id=1, **fields):
    phone.call("schedule_job", job={"id": id, "service": "a.b.Job", **fields})


def sent(phone, command):
    phone.publish()
    return phone.app.process.handle.sent(command) if phone.app.process.handle else []


def finish(phone, reschedule=False):
    phone.call("job_finished", token=sent(phone, "start_job")[-1]["token"], reschedule=reschedule)


def running(phone):
    phone.publish()
    return [record.request.id for record in phone.app.jobs.records.values() if record.run]


def seconds_until_start(phone, step_s=1):
    for waited_s in range(0, 200 * step_s, step_s):
        if running(phone):
            return waited_s
        phone.timers.advance(step_s)
    return None


def reboot(phone, off_s=0):
    phone.power_off()
    phone.timers.advance(off_s)
    phone.power_on()


def test_job_runs_after_its_latency_and_is_pending_until_it_has_finished(dated):
    schedule(dated, latency_ms=7000)
    dated.app.process.kill()
    assert seconds_until_start(dated) == 7
    assert [job.id for job in dated.call("pending_jobs")] == [1]
    finish(dated)
    assert dated.call("pending_jobs") == []


@pytest.mark.parametrize("constraint", [{"charging": True}, {"device_idle": True}, {"networks": ["CELLULAR"]}])
def test_deadline_overrides_a_constraint(dated, constraint):
    schedule(dated, deadline_ms=50_000, **constraint)
    assert seconds_until_start(dated) == 50
    assert sent(dated, "start_job")[0]["overdue"]
    assert sent(dated, "stop_job") == []


def test_job_is_stopped_when_its_network_goes_and_starts_again_with_it(dated):
    schedule(dated, networks=["WIFI"])
    dated.shared.radios.set_wifi(False)
    assert [stop["reason"] for stop in sent(dated, "stop_job")] == [JobStopReason.CONSTRAINT_CONNECTIVITY]
    finish(dated, reschedule=True)
    assert seconds_until_start(dated) is None
    dated.shared.radios.set_wifi(True)
    assert seconds_until_start(dated) == 0


@pytest.mark.parametrize(("linear", "waits_s"), [(True, [10, 20, 30, 40]), (False, [10, 20, 40, 80])])
def test_retries_back_off(dated, linear, waits_s):
    schedule(dated, backoff_ms=10_000, linear_backoff=linear)
    assert [finish(dated, reschedule=True) or seconds_until_start(dated) for _ in waits_s] == waits_s


def test_job_whose_process_dies_runs_again_and_backs_off_from_the_third_death(dated):
    schedule(dated)
    dated.app.process.kill()
    dated.timers.advance(0)
    assert dated.app.process.pid
    assert [dated.app.process.kill() or seconds_until_start(dated) for _ in range(2)] == [0, 30]


@pytest.mark.parametrize(("flex_s", "waits_s"), [(900, [0, 900, 900]), (300, [600, 900, 900])])
def test_periodic_job_runs_once_in_each_period(dated, flex_s, waits_s):
    schedule(dated, period_ms=900_000, flex_ms=flex_s * 1000)
    for wait_s in waits_s:
        assert seconds_until_start(dated, 100) == wait_s
        finish(dated)


def test_periods_missed_in_doze_come_as_one(dated):
    dated.shared.dozing = True
    schedule(dated, period_ms=900_000, flex_ms=900_000)
    dated.timers.advance(10 * HOUR_S + 100)
    dated.shared.dozing = False
    finish(dated)
    assert seconds_until_start(dated, 100) == 800


def test_doze_stops_all_but_an_expedited_job_which_keeps_the_network(dated):
    dated.go_home()
    schedule(dated, 1)
    schedule(dated, 2, expedited=True)
    dated.shared.dozing = True
    assert sent(dated, "stop_job") == [{"token": 1, "reason": JobStopReason.DEVICE_STATE}]
    assert not sent(dated, "network")[-1]["blocked"]
    finish(dated)
    assert sent(dated, "network")[-1]["blocked"]


def test_service_lives_while_it_has_a_job_or_is_started(dated):
    schedule(dated)
    dated.call("cancel_job", namespace=None, id=1)
    assert list(dated.app.services.records) == ["a.b.Job"]
    finish(dated)
    assert sent(dated, "destroy_service") == [{"service": "a.b.Job"}]

    schedule(dated)
    dated.app.services.start(Intent(component="a.b.Job"), foreground=False)
    finish(dated)
    assert list(dated.app.services.records) == ["a.b.Job"]


def test_job_is_stopped_after_ten_minutes(dated):
    schedule(dated)
    dated.timers.advance(600)
    assert dated.app.process.handle.sent("stop_job") == [{"token": 1, "reason": JobStopReason.TIMEOUT}]


def test_replaced_job_is_stopped_and_its_answer_leaves_the_new_one_alone(dated):
    schedule(dated)
    schedule(dated, latency_ms=9000)
    assert sent(dated, "stop_job") == [{"token": 1, "reason": JobStopReason.CANCELLED_BY_APP}]
    finish(dated)
    assert seconds_until_start(dated) == 9


def test_only_a_persisted_job_outlives_a_reboot_and_keeps_its_date(dated):
    dated.timers.advance(500)
    schedule(dated, 1, latency_ms=100_000, persisted=True)
    schedule(dated, 2, latency_ms=100_000)
    reboot(dated, off_s=40)
    assert seconds_until_start(dated) == 60
    assert list(dated.app.jobs.records) == [(None, 1)]


def test_persisted_job_waits_for_the_unlock(dated):
    schedule(dated, persisted=True)
    dated.shared.settings.pin = "1234"
    reboot(dated)
    assert seconds_until_start(dated) is None
    dated.unlock("1234")
    assert dated.app.process.handle.sent("start_job")


def test_job_outlives_an_update_but_not_a_force_stop(dated):
    schedule(dated, persisted=True)
    dated.install(dated.package(), InstallOptions())
    assert running(dated) == [1]
    dated.app.force_stop("test")
    assert seconds_until_start(dated) is None
    assert dated.app.process.pid is None


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"service": "a.b.Missing"}, "No such service"),
        ({"service": "a.b.Work"}, "BIND_JOB_SERVICE"),
        ({"persisted": True}, "RECEIVE_BOOT_COMPLETED"),
        ({"networks": ANY_NETWORK}, "ACCESS_NETWORK_STATE"),
    ],
)
def test_job_that_android_refuses_is_refused(dated, fields, problem):
    dated.install(dated.package(permissions=frozenset()), InstallOptions())
    with pytest.raises(JavaException, match=problem):
        schedule(dated, **fields)


@pytest.mark.parametrize("seed", range(10))
def test_no_job_is_lost_and_none_starts_against_its_constraints(dated, seed):
    chance, shared, jobs = random.Random(seed), dated.shared, dated.app.jobs
    owed, seen = {}, set()

    def add():
        id, fields = chance.randrange(4), {name: chance.random() < 0.5 for name in ("persisted", "expedited")}
        fields |= {"networks": chance.choice([None, ["WIFI"], ANY_NETWORK]), "latency_ms": chance.choice([0, 40_000])}
        owed[id] = fields
        schedule(dated, id, **fields)

    def answer(reschedule):
        for record in [record for record in jobs.records.values() if record.run][:1]:
            dated.call("job_finished", token=record.run.token, reschedule=reschedule)
            if not reschedule:
                del owed[record.request.id]

    def restart():
        reboot(dated, chance.randrange(60))
        for id in [id for id, fields in owed.items() if not fields["persisted"]]:
            del owed[id]

    steps = [
        add,
        restart,
        dated.app.process.kill,
        lambda: answer(chance.random() < 0.5),
        lambda: dated.timers.advance(chance.randrange(90)),
        lambda: shared.radios.set_wifi(chance.random() < 0.5),
        lambda: shared.radios.set_data(chance.random() < 0.5),
        lambda: setattr(shared, "dozing", chance.random() < 0.3),
    ]
    for _ in range(150):
        chance.choice(steps)()
        dated.publish()
        assert {id for _, id in jobs.records} == set(owed)
        for start in [start for start in sent(dated, "start_job") if start["token"] not in seen]:
            seen.add(start["token"])
            job, network = start["job"], shared.radios.default
            assert job.expedited or not shared.dozing
            assert job.networks is None or network.transport in job.networks

    shared.dozing = False
    shared.radios.set_wifi(True)
    dated.publish()
    dated.timers.advance(5 * HOUR_S)
    assert set(running(dated)) == set(owed)
