"""The bodies that a phone may send."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool, model_validator
from pydantic.alias_generators import to_camel
from pydantic.json_schema import SkipJsonSchema

from dshm_plugin.errors import ApiError
from dshm_plugin.wire.text import MAX_TEXT_BYTES, NOT_BLANK, WITHOUT_NUL, Id, Name, RequestId, Title, within

# A key may be left out, but never be null.
Omitted = SkipJsonSchema[None]


def _distinct(items: list[str]) -> list[str]:
    if len(set(items)) < len(items):
        raise ValueError("must not repeat an item")
    return items


def _short_enough(text: str) -> str:
    if len(text.encode()) > MAX_TEXT_BYTES:
        raise ApiError("payload_too_large", "The text is over 32 KiB; send it as a file.")
    return text


_DISTINCT = AfterValidator(_distinct)
_UNIQUE_ITEMS = Field(json_schema_extra={"uniqueItems": True})


class Body(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", strict=True, frozen=True, defer_build=True)

    @model_validator(mode="after")
    def _no_nulls(self) -> Self:
        for field in self.model_fields_set:
            if getattr(self, field) is None:
                raise ValueError(f"{to_camel(field)} must not be null")
        return self


class Pair(Body):
    pairing_token: Id
    device_name: Name


class Command(Body):
    """A change that runs at most once for its id, and leaves a receipt."""

    request_id: RequestId


class CreateSession(Command):
    workspace_id: Id
    preset_id: Id | Omitted = None


class SendMessage(Command):
    text: Annotated[str, WITHOUT_NUL, AfterValidator(_short_enough)]
    delivery: Literal["queue", "steer"] = "queue"
    upload_ids: Annotated[list[Id], Field(max_length=20), _UNIQUE_ITEMS, _DISTINCT] = []

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.text.strip() and not self.upload_ids:
            raise ValueError("a message needs text or an upload")
        return self


class Cancel(Command):
    expected_cursor: Annotated[int, Field(ge=-1, le=2**53 - 1)]


class EditQueue(Command):
    item_id: Id
    action: Literal["steer", "remove"]


class Rename(Command):
    title: Title


class SelectModel(Command):
    provider: Id
    model: Id
    reasoning_effort: Id | Omitted = None


class GivenAnswer(Body):
    id: Id
    selected: Annotated[list[str], Field(max_length=100), _UNIQUE_ITEMS, _DISTINCT]
    custom: Annotated[str, Field(min_length=1), WITHOUT_NUL, NOT_BLANK, within(MAX_TEXT_BYTES)] | Omitted = None


class GivenAnswers(Body):
    answers: Annotated[list[GivenAnswer], Field(min_length=1, max_length=20)]


class AnswerQuestion(Command):
    model_config = ConfigDict(json_schema_extra={"oneOf": [{"required": ["answer"]}, {"required": ["skip"]}]})

    call_id: Id
    answer: GivenAnswers | Omitted = None
    skip: Annotated[StrictBool, Field(json_schema_extra={"const": True})] | Omitted = None

    @model_validator(mode="after")
    def _answers_or_skips(self) -> Self:
        if self.skip is False or (self.answer is None) == (self.skip is None):
            raise ValueError("give either answer, or skip as true")
        return self
