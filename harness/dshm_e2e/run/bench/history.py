"""Whether the plugin slows down as DSH's history grows."""

import statistics
import time

from dshm_e2e.mobile.api.client import Client
from dshm_e2e.run.bench import old_chats
from dshm_e2e.run.bench.figure import Reading, Readings
from dshm_e2e.run.bench.stage import Stage, local_stack, staged

FEW, MANY = 40, 4000
# A device may give 30 commands a minute.
QUESTIONS = 20


def growth() -> Readings:
    """Two whole stacks, which answer in turn."""
    with local_stack() as large, local_stack() as small:
        old_chats.add(large, MANY)
        old_chats.add(small, FEW)
        while True:
            with staged(large) as among_many, staged(small) as among_few:
                sides = [(stage, stage.host.pair()) for stage in (among_many, among_few)]
                _, *rounds = ([_answer(*side) for side in sides] for _ in range(1 + QUESTIONS))
            many, few = map(statistics.median, zip(*rounds, strict=True))
            yield Reading(many, few)


def _answer(stage: Stage, client: Client) -> float:
    """In ms, from the request to its accepted receipt."""
    task = stage.chat.send_from_desktop("Paint the house")
    task.ask("Which colour?", "Red", "Blue")
    (question,) = client.snapshot(stage.chat, "the question", lambda seen: seen.get("pendingQuestions"))[
        "pendingQuestions"
    ]
    answer = {"answers": [{"id": "q1", "selected": ["Red"]}]}
    started = time.perf_counter()
    client.run(f"sessions/{stage.chat.id}/answers", callId=question["callId"], answer=answer)
    taken_s = time.perf_counter() - started
    task.finish("Red it is")
    return taken_s * 1000
