from contextlib import suppress
from urllib.parse import quote, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from quick import quick

from dshm_plugin.errors import ApiError
from dshm_plugin.http import routes
from dshm_plugin.http.target import Target, parse
from dshm_plugin.wire.text import is_segment

words = st.text(max_size=10)


@quick
@given(st.lists(words.filter(is_segment), min_size=1, max_size=4), st.lists(st.tuples(words, words), max_size=4))
def test_what_a_client_encodes_comes_back(segments, query):
    raw = f"/v1/{'/'.join(quote(each, safe='') for each in segments)}?{urlencode(query)}"

    assert parse(raw) == Target(tuple(segments), tuple(query))


@quick
@given(
    st.lists(st.sampled_from(["a", "/", ".", "%2e", "%2F", "%5c", "%00", "%C2%85", "%FF", "%", "\\", "?", "#", "я"]))
)
def test_anything_else_is_refused_or_cannot_leave_its_segment(pieces):
    with suppress(ApiError):
        for segment in parse("/v1/" + "".join(pieces)).segments:
            assert segment not in ("", ".", "..")
            assert set(segment) <= {"a", "."}


@pytest.mark.parametrize(
    ("path", "limit"), [("/v1/sessions?cursor=", 2048), ("/v1/sessions/a/prompt-outcomes?s=", 7200)]
)
def test_the_longest_url(path, limit):
    parse(path.ljust(limit, "a"))
    with pytest.raises(ApiError, match="too long"):
        parse(path.ljust(limit + 1, "a"))


@pytest.mark.parametrize("text", ["", "0", "101", "01", "1.0", "+1", "-1", "%D9%A3", "9" * 30])
def test_a_number_has_one_spelling(text):
    with pytest.raises(ApiError, match="from 1 to 100"):
        parse(f"/v1/sessions?limit={text}").integer("limit", range(1, 101), 50)


@pytest.mark.parametrize("raw", ["/v1/sessions?limit=1&limit=1", "/v1/models?limit=1", "/v1/notification-events?a"])
def test_a_route_takes_only_its_own_query_keys(raw):
    with pytest.raises(ApiError, match="unknown or repeated"):
        routes.resolve("GET", parse(raw))
