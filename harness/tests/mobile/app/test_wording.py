import re

import pytest

from dshm_e2e.mobile.app.wording import translate
from dshm_e2e.mobile.profile import reading
from dshm_e2e.mobile.profile.schema import AppProfile
from dshm_e2e.phone.device import Unsupported

OTHER = AppProfile({"package": "a.b", "words": {"Save": "Keep", "Answer: {}": "{} (chosen)", "App {}": "About"}})


@pytest.mark.parametrize(("ours", "theirs"), [("Save", "Keep"), ("Answer: {x}", "{x} (chosen)"), ("App 1", "About")])
def test_listed_words_are_replaced(ours, theirs):
    assert translate(OTHER, ours) == theirs


@pytest.mark.parametrize("text", ["Built", "Green", "All quiet", "Which colour?", "lease.pdf", "Chat 01ab23"])
def test_a_scenarios_own_words_stay(text):
    assert translate(OTHER, text) == text


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("Draft", "Draft"),
        ("Question 2 of 2", "Question {} of {}"),
        ("Ответ: Neither", "Ответ: {}"),
        ("The computer has no record of it", "The computer has no record of it"),
        ("Show queue. In queue: 3", "Show queue. In queue: 3"),
    ],
)
def test_our_other_words_skip_the_scenario(text, key):
    assert translate(reading.ours().app, text) == text
    with pytest.raises(Unsupported, match=re.escape(f'lacks app.words."{key}"')):
        translate(OTHER, text)
