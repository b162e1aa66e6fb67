import re
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from dshm_e2e.core import History, Injection, Step, Stretch
from dshm_e2e.mobile.app.notices import Answer, Stray
from dshm_e2e.mobile.app.shade import Posted
from dshm_e2e.mobile.dsh.journal import read_prompts
from dshm_e2e.mobile.events import Sent, State
from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.observers.app import AppRan
from dshm_e2e.run.report import timeline

MARKER = "task-0123456789"
PROMPT = {"id": "m", "source": {"kind": "user"}, "content": [{"type": "text", "text": f"Tidy up ({MARKER})"}]}
JOURNAL = [
    {"type": "turn/start", "time": 2000, "data": {"turn": 1}},
    {"type": "user/message", "time": 2000, "data": PROMPT},
    {"type": "turn/end", "time": 5000, "data": {"turn": 1, "reason": {"kind": "completed"}}},
]


def texts(history):
    return list(ElementTree.fromstring(timeline.draw(history)).iter("{http://www.w3.org/2000/svg}text"))


def labels_by_row(history):
    found, labels = {}, []
    for text in texts(history):
        if text.get("class") == "row":
            found[text.text], labels = labels, []
        else:
            labels.append(text.text)
    return found


def test_each_event_is_in_its_row_in_plain_words():
    events = [
        Injection(3, "phone.kill_app", "SIGKILL to the app", False),
        Step(3.5, "Expect something"),
        Stretch(2, State.LOCKED),
        Sent(1, "chat", MARKER),
        AppRan(4, 7, "service {x}"),
        Posted(6, Answer("<script>alert(1)</script>"), "chat"),
        Exchange(2, "GET", "/v1/sessions/s-1/prompt-outcomes?since=1", 3.1),
        *read_prompts("chat", JOURNAL).values(),
    ]
    history = History(events, taken=9)
    assert labels_by_row(history) == {
        "Faults": ["SIGKILL to the app"],
        "Phone": ["tap on Send", "the app runs, woken for a service"],
        "States": [State.LOCKED],
        "Shade": ["Answer ready: <script>alert(1)</script>"],
        "Requests": ["poll: cut"],
        "Agent": ["completed: Tidy up"],
    }


def test_a_token_is_masked_even_where_the_label_would_end_inside_it():
    assert "AAAA" not in timeline.draw(History([Injection(1, "", f"{'x ' * 15}{'A' * 43}", False)]))


def test_thousands_of_requests_make_a_small_picture():
    flood = [Exchange(n / 100, "GET", "/v1/sessions", n / 100 + 0.3, 200, True) for n in range(5000)]
    assert len(timeline.draw(History(flood, taken=60))) < 20_000


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.floats(0, 1e5), st.text()), max_size=12))
def test_any_events_give_well_formed_rows_with_their_marks_in_the_order_of_time(events):
    history = History([Posted(time, Stray(text), None) for time, text in events], taken=1e5)
    assert list(labels_by_row(history)) == ["Shade"] * bool(events)
    places = [int(x) for x in re.findall(r'<path class="bad" d="M(\d+)', timeline.draw(history))]
    assert bool(places) == bool(events)
    assert places == sorted(places)
    assert all(0 <= x <= timeline.WIDTH_PX for x in places)
