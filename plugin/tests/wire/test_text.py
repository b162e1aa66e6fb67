import unicodedata

from hypothesis import given
from hypothesis import strategies as st
from quick import quick

from dshm_plugin.wire import text

awkward = st.text(st.sampled_from("a.я😀 \n\0\x85/\\"), max_size=12) | st.text().map(lambda each: each * 40)


@quick
@given(awkward, st.integers(0, 20))
def test_a_cut_is_the_longest_whole_prefix_that_fits(given_text, limit):
    def longest(encoding, size):
        return max((given_text[:n] for n in range(limit + 1) if len(given_text[:n].encode(encoding)) <= size), key=len)

    assert text.cut_bytes(given_text, limit) == longest("utf-8", limit)
    assert text.cut_utf16(given_text, limit) == longest("utf-16-le", 2 * limit)


@quick
@given(awkward)
def test_one_line_is_short_and_has_single_spaces(given_text):
    line = text.one_line(given_text)

    assert line == " ".join(line.split())
    assert "Cc" not in map(unicodedata.category, line)
    assert len(line.encode("utf-16-le")) <= 1024


@quick
@given(awkward)
def test_any_text_becomes_a_name_that_the_phone_takes(given_text):
    name = text.as_file_name(given_text)

    assert name.strip()
    assert len(name.encode()) <= 256
    assert not any(each in "/\\" or unicodedata.category(each) == "Cc" for each in name)
