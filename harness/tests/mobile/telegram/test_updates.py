import asyncio

from dshm_e2e.mobile.telegram.updates import Updates


async def test_an_update_comes_again_until_an_offset_confirms_it():
    updates = Updates()
    first, second, third = (updates.add({}) for _ in range(3))

    async def ids(**parameters):
        return [each["update_id"] for each in await updates.poll(parameters)]

    assert await ids(limit="2") == await ids(limit="2") == [first, second]
    assert await ids(offset=str(second)) == await ids() == [second, third]
    assert await ids(offset="-1") == await ids() == [third]


async def test_an_offset_far_ahead_is_ignored_and_an_update_waits_for_a_day():
    now = 0
    updates = Updates(lambda: now)
    first = updates.add({})

    now = 24 * 3600 - 1
    assert await updates.poll({"offset": str(first + 12)}) == [{"update_id": first}]
    now += 1
    assert await updates.poll({}) == []


async def test_a_second_poller_ends_the_first_with_409():
    updates = Updates()

    first, second = await asyncio.gather(updates.poll({"timeout": "30"}), updates.poll({}), return_exceptions=True)

    assert (first.code, second) == (409, [])
