from dataclasses import replace

import pytest

from dshm_e2e.net.transit import Impairment, Transit

REPLY = Transit(asked=1, first_byte=10, last_byte=10, size=2000)
WAY = {"far": "upstream", "near": "downstream"}


def toxic(kind, since=5, until=99, *, link="near", stream="downstream", **attributes):
    return Impairment(link, kind, since, until, stream, attributes)


DELAY = toxic("latency", latency=3000)
THROTTLE = toxic("bandwidth", rate=1)
SLICER = toxic("slicer", average_size=2, delay=1000)


@pytest.mark.parametrize(
    ("impairments", "arrival"),
    [
        ([], 10),
        ([DELAY], 13),
        ([THROTTLE], 12),
        ([SLICER], 11),
        ([DELAY, THROTTLE], 15),
        ([replace(DELAY, until=11)], 11),
        ([replace(DELAY, until=9)], 10),
        ([replace(DELAY, stream="upstream")], 10),
        ([toxic("timeout")], None),
        ([toxic("timeout", link="far", stream="upstream")], None),
        ([toxic("timeout", link="another")], 10),
        ([toxic("timeout", stream="upstream")], 10),
        ([toxic("timeout", stream="upstream", until=12), DELAY], None),
        ([toxic("timeout", since=0, until=0.5)], 10),
        ([toxic("timeout", since=11)], 10),
        ([DELAY, toxic("timeout", since=11)], None),
        ([Impairment("near", "cut", 9.99, 9.99)], None),
        ([THROTTLE, Impairment("near", "cut", 11)], None),
    ],
)
def test_what_a_link_does_to_a_reply(impairments, arrival):
    assert REPLY.arrival(WAY, impairments, []) == arrival


@pytest.mark.parametrize("slowing", [DELAY, THROTTLE, SLICER])
@pytest.mark.parametrize(("end", "lost"), [(10.5, True), (14, False)])
def test_a_reply_is_lost_if_its_connection_ends_first(slowing, end, lost):
    assert (REPLY.arrival(WAY, [slowing], [end]) is None) == lost
    assert (replace(REPLY, hung_up=end).arrival(WAY, [slowing], []) is None) == lost


def test_a_cut_before_the_request_loses_nothing():
    assert REPLY.arrival(WAY, [], [0.5]) == 10


def test_the_next_request_on_the_connection_proves_the_arrival():
    assert replace(REPLY, asked_again=12).arrival(WAY, [DELAY], [11]) == 12
