import pytest
from hypothesis import given
from hypothesis import strategies as st
from quick import quick

from dshm_plugin.chats.cursors import Cursors
from dshm_plugin.errors import ApiError

OURS = Cursors("secret", "device", None)
CURSOR = OURS.issue((-5, "chat"), 0)


@quick
@given(st.integers(), st.text())
def test_a_position_comes_back_for_five_minutes(rank, session_id):
    assert OURS.position(OURS.issue((rank, session_id), 0), 299_999) == (rank, session_id)


@pytest.mark.parametrize(
    ("cursors", "now_ms"),
    [(OURS, 300_000), (Cursors("secret", "other", None), 0), (Cursors("secret", "device", "w"), 0)],
)
def test_it_is_bound_to_its_time_device_and_filter(cursors, now_ms):
    with pytest.raises(ApiError, match="first page"):
        cursors.position(CURSOR, now_ms)


@quick
@given(st.integers(0, len(CURSOR)), st.text(min_size=1))
def test_an_altered_cursor_is_refused(at, text):
    with pytest.raises(ApiError, match="invalid_request"):
        OURS.position(CURSOR[:at] + text + CURSOR[at:], 0)
