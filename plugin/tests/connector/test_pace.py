from hypothesis import given, settings
from hypothesis import strategies as st

from dshm_plugin.connector.pace import Pace
from dshm_relay.wire import Window


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(0, 1.2), st.integers(0, 100), st.integers(0, 20)), max_size=12))
def test_a_paced_sender_never_exceeds_a_window_of_burst_plus_rate(bursts):
    pace, receiver, now = Pace(burst=16, per_s=16), Window(33, 1), 0.0
    for gap_s, small, large in bursts:
        now += gap_s
        for _ in range(small):
            assert receiver.take(now)
            now += pace.spend(now)
        for _ in range(large):
            pace.refund()
            receiver.refund()


def test_a_burst_costs_no_time_and_what_follows_does():
    pace = Pace(burst=4, per_s=2)
    assert [pace.spend(10) for _ in range(5)] == [0, 0, 0, 0, 0.5]
