"""The plugin in the real DSH: how soon it tells of a turn's end, and what uploads cost it."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

from dshm_e2e.core import Failed
from dshm_e2e.mobile.api.client import Client
from dshm_e2e.run.bench.benchmark import MB, Reading, Readings, percentile
from dshm_e2e.run.bench.fixtures import BenchFixtures, fresh_fixtures, local_stack

# A device may make 120 requests a minute, and one turn takes about eight.
DEVICES, TURNS_EACH = 4, 10
UPLOAD_BYTES = 20 * 2**20


def alert_delay() -> Readings:
    with local_stack() as stack:
        while True:
            with fresh_fixtures(stack) as fixtures:
                clients = [fixtures.host.pair() for _ in range(DEVICES)]
                _turn(fixtures, clients[0])
                held, unheld = zip(*(_turn(fixtures, client) for client in clients * TURNS_EACH), strict=True)
            note = f"medians: {percentile(held, 50):.1f} ms ÷ {percentile(unheld, 50):.1f} ms"
            yield Reading(percentile(held, 95), percentile(unheld, 95), note)


def memory() -> Readings:
    """Two devices, since each may have two uploads at once. The files then go on to DSH."""
    content = random.Random(1).randbytes(UPLOAD_BYTES)
    with local_stack() as stack:
        while True:
            with fresh_fixtures(stack) as fixtures, ThreadPoolExecutor(4) as pool:
                clients = [fixtures.host.pair(), fixtures.host.pair()]
                calls = [(each, call) for each in clients for call in each.hold_uploads(fixtures.chat, UPLOAD_BYTES)]
                list(pool.map(lambda pair: pair[1].send(content), calls))
                uploads = [(client, call.reply().expect(201)["uploadId"]) for client, call in calls]
                for client, upload_id in uploads:
                    client.send(fixtures.chat, "Read this", uploadIds=[upload_id])[0].finish("Read")
                peak = fixtures.host.peak_memory_mib() * 2**20 / MB
            yield Reading(peak)


def _turn(fixtures: BenchFixtures, client: Client) -> tuple[float, float]:
    """In ms: from its end to a held poll's reply, and an unheld poll of the same prompt on an open connection."""
    task, request_id = client.send(fixtures.chat, "Work")
    task.wait_until_at_work()
    target = f"sessions/{fixtures.chat.id}/prompt-outcomes?requestId={request_id}"
    client.outcome(fixtures.chat, request_id, "running")
    unheld, head = client.open("GET", target), client.head("GET", target, {})
    asked_at = time.time()
    unheld.send(head)
    unheld.status()
    unheld_s = time.time() - asked_at
    unheld.reply().expect(200)

    held = client.hold_poll(fixtures.chat, request_id)
    task.script.finish("Done")
    held.status()
    answered_at = time.time()
    if (status := held.reply().expect(200)["outcomes"][0]["status"]) != "completed":
        raise Failed(f"Wanted the held poll to tell of the turn's end, but it says {status}")
    return (answered_at - fixtures.turn_ended_at()) * 1000, unheld_s * 1000
