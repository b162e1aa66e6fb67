"""The app on the embedded phone."""

import statistics
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from dshm_e2e.core import DEADLINE_S, Failed, until
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.mobile.app.notices import Answer
from dshm_e2e.mobile.app.phone import Phone
from dshm_e2e.mobile.stack.handset import Handset
from dshm_e2e.mobile.stack.stack import Stack
from dshm_e2e.mobile.task import Task
from dshm_e2e.phone.device import Device
from dshm_e2e.run.bench import machine
from dshm_e2e.run.bench.benchmark import Reading, Readings
from dshm_e2e.run.bench.fixtures import BenchFixtures, fresh_fixtures, local_lane, prepare, run_green
from dshm_e2e.run.bench.robolectric import DefaultStart
from dshm_e2e.run.report.html import allure_cli

STARTS = 7
ANDROID_DELAY_S = 1.0
LOOK_PAUSE_S = 0.005
TURNS = 5
MANY_CHATS = 32
# Opening a chat and sending in it must stay within what a device may ask in a minute.
SEND_PAUSE_S = 3
IDLE_S = 60


def core_run() -> Readings:
    prepare()
    allure_cli()
    with Sandbox() as sandbox:
        baseline = DefaultStart(sandbox.subdirectory("robolectric"))
        while True:
            started = time.perf_counter()
            run_green(["-m", "core"], sandbox)
            yield Reading(time.perf_counter() - started, sum(baseline.seconds() for _ in range(STARTS)))


def app_restart() -> Readings:
    with Sandbox() as sandbox, local_lane(with_phone=True) as lane, closing((handset := lane.handset()).device):
        baseline = DefaultStart(sandbox.subdirectory("robolectric"))
        while True:
            with _paired(lane.stack, handset) as (fixtures, phone):
                task = _leave_running(fixtures, phone)
                restart_s = _restart_s(handset.device)
                task.finish("Done")
                phone.shade.expect(Answer(fixtures.chat.title))
            machine.wait_for_rest()
            yield Reading(restart_s - ANDROID_DELAY_S, baseline.seconds())


def notification_delay() -> Readings:
    """Through the relay, with the app in the background."""
    with local_lane(with_phone=True) as lane, closing((handset := lane.handset()).device):
        while True:
            with _paired(lane.stack, handset) as (fixtures, phone):
                delays = [_delay_s(fixtures, phone) * 1000 for _ in range(TURNS)]
            yield Reading(statistics.median(delays), note=f"a new process's first: {delays[0]:.0f} ms")


def many_chats() -> Readings:
    """Through the relay. The same process is measured with one chat at work, with 32, and with one again."""
    with local_lane(with_phone=True) as lane, closing((handset := lane.handset()).device):
        while True:
            with _paired(lane.stack, handset) as (fixtures, phone):
                # A new process's first alert loads the classes that all later ones use.
                alone = [_delay_s(fixtures, phone) for _ in range(1 + TURNS)][1:]
                others = _start_tasks(fixtures, phone, MANY_CHATS - 1)
                among_many = [_delay_s(fixtures, phone) for _ in range(2 * TURNS - 1)]
                task = _leave_running(fixtures, phone)
                polls = _polls_in_an_idle_minute(fixtures)
                for each in (task, *others):
                    each.finish("Done")
                phone.expect_service(running=False)
                alone += [_delay_s(fixtures, phone) for _ in range(TURNS)]
            ours, baseline = (statistics.median(delays) * 1000 for delays in (among_many, alone))
            yield Reading(ours, baseline, note=f"{polls} polls in an idle minute with {MANY_CHATS} chats")


def _start_tasks(fixtures: BenchFixtures, phone: Phone, chats: int) -> list[Task]:
    tasks = []
    for _ in range(chats):
        due = time.monotonic() + SEND_PAUSE_S
        tasks.append(phone.send(fixtures.computer.create_chat(), "Work"))
        time.sleep(max(0, due - time.monotonic()))
    return tasks


def _polls_in_an_idle_minute(fixtures: BenchFixtures) -> int:
    began = time.time()
    time.sleep(IDLE_S)
    return sum(exchange.is_poll and began <= exchange.started for exchange in fixtures.scenario.requests.all())


@contextmanager
def _paired(stack: Stack, handset: Handset) -> Iterator[tuple[BenchFixtures, Phone]]:
    with fresh_fixtures(stack) as fixtures:
        phone = fixtures.scenario.take_phone(handset)
        phone.pair(fixtures.computer.invite("relay"))
        yield fixtures, phone


def _leave_running(fixtures: BenchFixtures, phone: Phone) -> Task:
    """Returns once the phone's spare process is ready, and the app has nothing to do but wait."""
    task = phone.send(fixtures.chat, "Work")
    phone.go_home()
    phone.expect_service(running=True)
    task.expect(receipt="accepted", outcome="running")
    # After many sends in a row the app spaces its polls, and is not yet waiting when the machine falls quiet.
    fixtures.scenario.network.held_poll()
    machine.wait_for_rest()
    return task


def _restart_s(device: Device) -> float:
    killed_at = time.perf_counter()
    dead = device.app.kill()
    time.sleep(max(0, killed_at + ANDROID_DELAY_S - time.perf_counter()))
    # `until` looks too seldom for this.
    while not any(service.pid not in (None, dead) and service.foreground for service in device.app.services()):
        if time.perf_counter() > killed_at + DEADLINE_S:
            raise Failed(f"The service was not back {DEADLINE_S:g} s after the kill")
        time.sleep(LOOK_PAUSE_S)
    return time.perf_counter() - killed_at


def _delay_s(fixtures: BenchFixtures, phone: Phone) -> float:
    def alerts() -> list[float]:
        return [post.time for post in phone.shade.posts() if post.notice == Answer(fixtures.chat.title)]

    task, before = _leave_running(fixtures, phone), len(alerts())
    task.script.finish("Done")
    posted_at = until("the answer's notification", lambda: alerts()[before:])[0]
    return posted_at - fixtures.turn_ended_at()
