import asyncio

import pytest

from dshm_plugin.stranded import SILENT_S, LongRequests


class Requests:
    def __init__(self):
        self.now, self.tasks, self.heard = 0, {}, {}
        self._requests = LongRequests(2, lambda: self.now)

    async def begin(self, *names):
        """A name's first letter is its device."""
        for name in names:
            joined = asyncio.Event()
            self.tasks[name] = asyncio.create_task(self._serve(name, joined))
            await joined.wait()

    async def _serve(self, name, joined):
        async with self._requests.join(name[0], asyncio.current_task().cancel) as self.heard[name]:
            joined.set()
            await asyncio.Event().wait()

    @property
    def ended(self):
        return [name for name, task in self.tasks.items() if task.done()]


@pytest.fixture
async def requests():
    requests = Requests()
    yield requests
    for task in requests.tasks.values():
        task.cancel()


async def test_the_one_that_has_been_silent_longest_makes_room(requests):
    await requests.begin("b1", "a1", "a2")
    requests.now = 1
    requests.heard["a1"]()
    requests.now = 1 + SILENT_S
    await requests.begin("a3")
    assert requests.ended == ["a2"]


async def test_none_is_ended_while_there_is_room_or_before_it_has_been_silent(requests):
    await requests.begin("a1", "b1")
    requests.now = SILENT_S
    await requests.begin("a2")
    requests.heard["a1"]()
    requests.now = 2 * SILENT_S - 1
    await requests.begin("a3")
    assert requests.ended == []
