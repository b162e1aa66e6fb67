import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter
from quick import quick

from dshm_plugin.errors import ApiError
from dshm_plugin.questions import forms
from dshm_plugin.wire.requests import GivenAnswer
from dshm_plugin.wire.responses import PendingQuestion

PENDING = TypeAdapter(PendingQuestion)


def question(name="one", labels=("A", "B"), **more):
    return {"id": name, "question": "Which?", "options": [{"label": label} for label in labels], **more}


def check(*answers):
    questions = forms.pending("call", "open", [question(), question("many", multiSelect=True)])["questions"]
    return forms.checked(questions, [GivenAnswer(**each) for each in answers])


@pytest.mark.parametrize(
    ("label", "display"),
    [
        ("Red (Recommended)", "Red"),
        ("Red [RECOMMENDED] ", "Red"),
        ("红（推荐）", "红"),
        ("红［推荐］", "红"),
        ("(Recommended)", "(Recommended)"),
        ("Red recommended", None),
        ("(Recommended) Red", None),
    ],
)
def test_recommended_options(label, display):
    (option,) = forms.pending("call", "open", [question(labels=[label])])["questions"][0]["options"]

    assert option == {"label": label, "displayLabel": display or label, "recommended": display is not None}


@pytest.mark.parametrize(
    "asked",
    [
        [question(), question()],
        [question(str(number)) for number in range(21)],
        [question(labels=["A", "A"])],
        [question(labels=[" "])],
        [question(labels=["я" * 2049])],
        [question("two\nlines")],
    ],
)
def test_a_question_that_the_phone_would_refuse_is_left_to_the_desktop(asked):
    assert forms.pending("call", "open", asked) is None


@quick
@given(*[st.none() | st.text() | st.integers() | st.lists(st.booleans())] * 3)
def test_whatever_the_model_adds_to_a_question_the_phone_gets_its_own_types(header, detail, description):
    asked = question(header=header, detail=detail) | {"options": [{"label": "A", "description": description}]}

    shown = forms.pending("call", "open", [asked])

    assert PENDING.validate_python(shown, strict=True) == shown


def test_answers_are_put_in_the_order_of_the_questions():
    many, one = {"id": "many", "selected": ["B", "A"], "custom": "C"}, {"id": "one", "selected": []}

    assert check(many, one) == [one, many]


@pytest.mark.parametrize(
    "wrong",
    [
        [],
        [{"id": "many", "selected": []}],
        [{"id": "one", "selected": ["a"]}],
        [{"id": "one", "selected": ["A", "B"]}],
        [{"id": "one", "selected": ["A"], "custom": "C"}],
        [{"id": "one", "selected": []}] * 2,
    ],
)
def test_a_wrong_answer_is_refused(wrong):
    with pytest.raises(ApiError, match="invalid_request"):
        check({"id": "many", "selected": []}, *wrong)


def test_an_answer_that_says_nothing_is_a_skip():
    record = forms.resolved("call", [{"id": "one", "custom": " "}], 7)

    assert record == {"callId": "call", "outcome": "skipped", "answers": [{"id": "one", "selected": []}], "askedAt": 7}


@pytest.mark.parametrize(
    "answers", [None, [], [{}], ["text"], [{"id": "one", "custom": "я" * 20_000}], [{"id": "one"}] * 21]
)
def test_a_desktop_answer_that_the_phone_would_refuse_is_not_recorded(answers):
    assert forms.resolved("call", answers, 7) is None
