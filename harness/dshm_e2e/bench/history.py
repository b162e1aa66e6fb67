"""Whether the plugin slows down as DSH's history grows."""

import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from dshm_e2e.bench.figure import Reading, Readings
from dshm_e2e.bench.stage import Stage, local_stack, staged
from dshm_e2e.client.device import Client
from dshm_e2e.errors import Broken
from dshm_e2e.stack import Stack

FEW, MANY = 40, 4000
# A device may give 30 commands a minute.
QUESTIONS = 20
WRITERS = 8


def growth() -> Readings:
    """Two whole stacks, which answer in turn."""
    with local_stack() as large, local_stack() as small:
        _fill(large, MANY)
        _fill(small, FEW)
        while True:
            with staged(large) as among_many, staged(small) as among_few:
                sides = [(stage, stage.host.pair()) for stage in (among_many, among_few)]
                _, *rounds = ([_answer(*side) for side in sides] for _ in range(1 + QUESTIONS))
            many, few = map(statistics.median, zip(*rounds, strict=True))
            yield Reading(many, few)


def _fill(stack: Stack, chats: int) -> None:
    """Each has a finished turn. DSH is then restarted, since an owner's old chats are on disk and not in memory."""
    workspace_id, probe = stack.workspace_id, stack.probe

    def write(number: int) -> None:
        chat_id = probe.create_chat(workspace_id, f"Old chat {number}")
        probe.prompt(chat_id, "Hello")
        probe.call("idle", sessionId=chat_id)
        probe.call("flush", sessionId=chat_id)
        if number % 500 == 499:
            print(f"setup: {number + 1} of {chats} chats", file=sys.stderr, flush=True)

    with ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(write, range(chats)))
    stack.lane.services["dsh"].stop()
    stack.heal()
    if (listed := sum(not item["blank"] for item in probe.controller("list")["items"])) != chats:
        raise Broken(f"Wanted DSH to list {chats} chats with a turn in them, but it lists {listed}")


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
