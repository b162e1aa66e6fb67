import asyncio
from contextlib import ExitStack, closing

import pytest

from dshm_plugin.commands.dispatch import Dispatcher
from dshm_plugin.commands.plans import Plan
from dshm_plugin.dsh.changes import Changes
from dshm_plugin.dsh.channel import DshError
from dshm_plugin.errors import ApiError
from dshm_plugin.state import receipts
from dshm_plugin.state.database import Database

RECORD = receipts.Record("device", "request", "message", "hash", "work", "chat", 0, 0, 0)


@pytest.fixture
async def database(state_path):
    with closing(Database(state_path)) as database:
        await database.write(receipts.admit, RECORD)
        yield database


async def receipt(database):
    record = await database.read(receipts.find, "device", "request")
    return record.status, record.error_code, record.http_status


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (DshError("updateQueue", "session/queue-item-not-found"), ("rejected", "conflict", 409)),
        (DshError("answerLate", "REPLY_QUEUED"), ("rejected", "question_expired", 409)),
        (DshError("prompt", "ENOSPC"), ("uncertain", "delivery_uncertain", 202)),
        (KeyError(), ("uncertain", "delivery_uncertain", 202)),
    ],
)
async def test_only_a_known_refusal_is_a_rejection(database, error, expected):
    async def run():
        raise error

    await Dispatcher(database, Changes()).start(RECORD, Plan("work", "chat", run), ExitStack())

    assert await receipt(database) == expected


async def test_a_call_that_times_out_keeps_its_slot_until_it_returns_and_its_result_is_ignored(database):
    dispatcher, let_go, freed = Dispatcher(database, Changes(), timeout_s=0.01), asyncio.Event(), asyncio.Event()

    async def stubborn():
        try:
            await let_go.wait()
        except asyncio.CancelledError:
            await let_go.wait()

    plan, held = Plan("work", "chat", stubborn), ExitStack()
    held.callback(freed.set)
    held.enter_context(dispatcher.capacity(plan))
    await dispatcher.start(RECORD, plan, held)

    with ExitStack() as others:
        for _ in range(31):
            others.enter_context(dispatcher.capacity(plan))
        with pytest.raises(ApiError, match="rate_limited"):
            others.enter_context(dispatcher.capacity(plan))
        let_go.set()
        await freed.wait()
        others.enter_context(dispatcher.capacity(plan))
    assert await receipt(database) == ("uncertain", "delivery_uncertain", 202)


async def test_shutdown_makes_an_unfinished_call_uncertain(database):
    dispatcher, let_go = Dispatcher(database, Changes()), asyncio.Event()
    dispatcher.start(RECORD, Plan("work", "chat", let_go.wait), ExitStack())

    await dispatcher.close()
    let_go.set()

    assert await receipt(database) == ("uncertain", "delivery_uncertain", 202)
