"""Whether the plugin slows down as DSH's history grows."""

import time
from functools import partial

from dshm_e2e.mobile.api.client import Client
from dshm_e2e.run.bench import old_chats
from dshm_e2e.run.bench.benchmark import Readings, in_turns
from dshm_e2e.run.bench.fixtures import BenchFixtures, fresh_fixtures, local_stack

FEW, MANY = 40, 4000
# A device may give 30 commands a minute.
QUESTIONS = 20


def growth() -> Readings:
    """Two whole stacks, which answer in turn."""
    with local_stack() as large, local_stack() as small:
        old_chats.add(large, MANY)
        old_chats.add(small, FEW)
        while True:
            with fresh_fixtures(large) as among_many, fresh_fixtures(small) as among_few:
                many, few = (partial(_answer, each, each.host.pair()) for each in (among_many, among_few))
                reading = in_turns(many, few, QUESTIONS)
            yield reading


def _answer(fixtures: BenchFixtures, client: Client) -> float:
    """In ms, from the request to its accepted receipt."""
    task = fixtures.chat.send_from_desktop("Paint the house")
    task.ask("Which colour?", "Red", "Blue")
    snapshot = client.snapshot(fixtures.chat, "the question", lambda seen: seen.get("pendingQuestions"))
    (question,) = snapshot["pendingQuestions"]
    answer = {"answers": [{"id": "q1", "selected": ["Red"]}]}
    started = time.perf_counter()
    client.run(f"sessions/{fixtures.chat.id}/answers", callId=question["callId"], answer=answer)
    taken_s = time.perf_counter() - started
    task.finish("Red it is")
    return taken_s * 1000
