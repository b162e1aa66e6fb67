"""The shape of questions and answers. DSH checks neither, so both are checked here."""

import re
from collections.abc import Sequence
from typing import Any, Literal, TypeGuard

from pydantic import ValidationError

from dshm_plugin.dsh.channel import Json
from dshm_plugin.errors import ApiError
from dshm_plugin.wire.requests import GivenAnswer, GivenAnswers
from dshm_plugin.wire.responses import Answer, Option, PendingQuestion, Question, TimedQuestion
from dshm_plugin.wire.text import MAX_JSON_BYTES, MAX_TEXT_BYTES

MAX_QUESTIONS = 20
MAX_OPTIONS = 100
MAX_LABEL_BYTES = 4096
_RECOMMENDED = re.compile(r"(?:[(（]\s*(?:recommended|推荐)\s*[)）]|[\[［]\s*(?:recommended|推荐)\s*[\]］])\s*$", re.I)


def pending(call_id: str, state: Literal["open", "continued"], asked: Sequence[Json]) -> PendingQuestion | None:
    """None for what the phone would refuse, along with the whole chat. The desktop can still answer it."""
    if not 1 <= len(asked) <= MAX_QUESTIONS or not all(map(_is_showable, asked)):
        return None
    if len({each["id"] for each in asked}) < len(asked):
        return None
    return PendingQuestion(callId=call_id, state=state, questions=list(map(_question, asked)))


def checked(questions: Sequence[Question], given: Sequence[GivenAnswer] | None) -> list[Answer]:
    """The answers in the order of the questions; with none given, every question is skipped."""
    if given is None:
        return [Answer(id=question["id"], selected=[]) for question in questions]
    by_id = {answer.id: answer for answer in given}
    if len(given) != len(questions) or by_id.keys() != {question["id"] for question in questions}:
        raise ApiError("invalid_request", "Give exactly one answer to each question.")
    return [_checked(question, by_id[question["id"]]) for question in questions]


def resolved(call_id: str, answers: Any, asked_at: int) -> TimedQuestion | None:
    """None if there is no answer, or if the desktop gave one that the phone would refuse along with the whole chat."""
    try:
        tidy = [_answer(each["id"], each.get("selected") or [], each.get("custom")) for each in answers]
        GivenAnswers.model_validate({"answers": tidy})
    except (AttributeError, KeyError, TypeError, ValidationError):
        return None
    said = any(answer["selected"] or "custom" in answer for answer in tidy)
    return TimedQuestion(callId=call_id, outcome="answered" if said else "skipped", answers=tidy, askedAt=asked_at)


def _is_showable(asked: Json) -> bool:
    labels = [option.get("label") for option in asked.get("options") or ()]
    return (
        _is_text(asked.get("id"), 256)
        and asked["id"].isprintable()
        and _is_text(asked.get("question"), MAX_TEXT_BYTES)
        and all(_is_text(label, MAX_LABEL_BYTES) for label in labels)
        and len(set(labels)) == len(labels) <= MAX_OPTIONS
    )


def _is_text(value: object, limit_bytes: int) -> TypeGuard[str]:
    return isinstance(value, str) and bool(value.strip()) and len(value.encode()) <= limit_bytes


def _question(asked: Json) -> Question:
    question = Question(
        id=asked["id"],
        question=asked["question"],
        options=list(map(_option, asked.get("options") or ())),
        multiSelect=asked.get("multiSelect") is True,
        allowFreeText=True,
    )
    if _is_text(header := asked.get("header"), MAX_TEXT_BYTES):
        question["header"] = header
    if _is_text(detail := asked.get("detail"), MAX_JSON_BYTES):
        question["detail"] = detail
    return question


def _option(offered: Json) -> Option:
    plain, marks = _RECOMMENDED.subn("", label := offered["label"])
    option = Option(label=label, displayLabel=(marks and plain.rstrip()) or label, recommended=marks > 0)
    if _is_text(description := offered.get("description"), MAX_TEXT_BYTES):
        option["description"] = description
    return option


def _checked(question: Question, given: GivenAnswer) -> Answer:
    if not set(given.selected) <= {option["label"] for option in question["options"]}:
        raise ApiError("invalid_request", "A selected label is not one of the question's options.")
    if not question["multiSelect"] and len(given.selected) + (given.custom is not None) > 1:
        raise ApiError("invalid_request", "That question takes one option or a text of your own, not more.")
    return _answer(given.id, given.selected, given.custom)


def _answer(question_id: str, selected: Sequence[str], custom: str | None) -> Answer:
    answer = Answer(id=question_id, selected=list(dict.fromkeys(selected)))
    if custom and custom.strip():
        answer["custom"] = custom
    return answer
