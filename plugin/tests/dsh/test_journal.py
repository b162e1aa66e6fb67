import pytest
from journals import called, event, returned, started

from dshm_plugin.dsh.journal import awaited_after

PENDING = '{"pending": true}'
LATE_REPLY = event("user/message", source={"kind": "user-question-reply", "callId": "c"})


def dispatched(text, **more):
    content = [{"type": "text", "text": text}]
    return event("tool/ptc-dispatch", name="ask_user_question", subCallId="c", content=content, **more)


@pytest.mark.parametrize(
    ("events", "open_items"),
    [
        ([called("c", "read")], 0),
        ([called("c"), returned("other")], 1),
        ([called("c"), returned("c")], 0),
        ([called("c"), returned("c", "[" * 100_000)], 0),
        ([called("c"), returned("c", '{"pending": "true"}')], 0),
        ([called("c"), returned("c", PENDING)], 1),
        ([called("c"), returned("c", error={"code": "TOOL_OUTCOME_UNKNOWN"})], 1),
        ([called("c"), returned("c", PENDING), LATE_REPLY], 0),
        ([dispatched(PENDING)], 1),
        ([dispatched(PENDING), LATE_REPLY], 0),
        ([dispatched(PENDING, isError=True), dispatched("{}")], 0),
        ([called("c"), event("approval/asked", id="c")], 2),
        ([called("c"), event("approval/asked", id="c"), event("approval/decided", id="c")], 1),
        ([called("c"), event("approval/asked", id="a"), started()], 0),
    ],
)
def test_what_opens_and_closes_a_wait(events, open_items):
    awaited = frozenset()
    for each in events:
        awaited = awaited_after(each, awaited)

    assert len(awaited) == open_items
