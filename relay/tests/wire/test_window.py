"""The limiter, and each side's rule for small messages, against the protocol's wording."""

import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dshm_plugin.connector.relay import RelayLink
from dshm_relay.peer import Peer
from dshm_relay.wire import Window

SIDES = pytest.mark.parametrize("side", [Peer, RelayLink])
RUNS = st.lists(st.tuples(st.sampled_from([0, 0.25, 0.75, 1, 3]), st.sampled_from([1, 255, 256]), st.integers(1, 70)))
quick = settings(derandomize=True, deadline=None)


def first_refused(side, messages):
    async def make():
        return side()

    link = asyncio.run(make())
    return next((index for index, (now, size) in enumerate(messages) if not link.within_small_limit(size, now)), None)


def timed(runs):
    now = 0
    for gap_s, size, count in runs:
        now += gap_s
        yield from [(now, size)] * count


@SIDES
@quick
@given(RUNS)
def test_the_rule_is_the_protocols(side, runs):
    messages, began, counter, wanted = list(timed(runs)), -1, 0, None
    for index, (now, size) in enumerate(messages):
        if now - began >= 1 and (size < 256 or side is RelayLink):
            began, counter = now, 0
        counter = counter + 1 if size < 256 else max(0, counter - 1)
        if counter > 64:
            wanted = index
            break
    assert first_refused(side, messages) == wanted


@SIDES
def test_any_number_of_tails_passes_but_not_65_in_a_row(side):
    assert first_refused(side, [(0, 32_768), (0, 44)] * 1000) is None
    assert first_refused(side, [(0, 32_768)] * 100 + [(0, 44)] * 65) == 164


def test_the_window_is_fixed_and_not_sliding():
    window = Window(2, 1)
    assert [window.take(now) for now in (5, 5.9, 5.99, 6, 6, 6.5)] == [True, True, False, True, True, False]
