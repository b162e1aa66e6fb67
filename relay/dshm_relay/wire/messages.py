"""The JSON messages, each with exactly its listed keys."""

import json
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from dshm_relay.wire import identifiers, limits

Uuid = Annotated[str, Field(pattern=identifiers.UUID)]
Version = Annotated[int, Field(ge=1, le=1)]


class Violation(Exception):
    """The peer broke the protocol. The text goes to the log, so it never quotes the peer."""


class _Exact(BaseModel):
    model_config = ConfigDict(
        strict=True,
        frozen=True,
        extra="forbid",
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        hide_input_in_errors=True,
        defer_build=True,
    )


class Grant(_Exact):
    """Lets whoever knows a token open streams. `device_id` is None for an invitation; `expires_at` is in epoch ms."""

    access_id: Uuid
    token_hash: Annotated[str, Field(pattern=identifiers.TOKEN_HASH, repr=False)]
    device_id: Uuid | None
    expires_at: int
    max_streams: int

    @model_validator(mode="after")
    def _streams_fit_the_holder(self) -> Self:
        wanted = limits.INVITATION_STREAMS if self.device_id is None else limits.DEVICE_STREAMS
        if self.max_streams != wanted:
            raise ValueError(f"maxStreams must be {wanted}")
        return self

    def is_current(self, now_ms: float) -> bool:
        return now_ms < self.expires_at <= now_ms + limits.GRANT_LIFETIME_MS


class Message(_Exact):
    def encode(self) -> bytes:
        return self.model_dump_json().encode()


class Hello(Message):
    type: Literal["hello"] = "hello"
    version: Version
    generation: Uuid


class Grants(Message):
    type: Literal["grants"] = "grants"
    version: Version
    request_id: Uuid
    grants: Annotated[list[Grant], Field(max_length=limits.GRANTS)]

    @model_validator(mode="after")
    def _access_ids_differ(self) -> Self:
        if len({grant.access_id for grant in self.grants}) != len(self.grants):
            raise ValueError("two grants have the same accessId")
        return self


class Ack(Message):
    type: Literal["ack"] = "ack"
    request_id: Uuid


class Open(Message):
    type: Literal["open"] = "open"
    stream_id: Uuid
    join_token: Annotated[str, Field(pattern=identifiers.TOKEN, repr=False)]
    generation: Uuid


class Ready(Message):
    type: Literal["ready"] = "ready"
    version: Version


def decode[M: Message](payload: bytes | memoryview, *expected: type[M]) -> M:
    """Parses a message of one of the expected kinds, or raises `Violation`."""
    kinds = {kind.model_fields["type"].default: kind for kind in expected}
    try:
        fields = json.loads(str(payload, "utf-8"))
        kind = kinds[fields["type"]]
    except (ValueError, RecursionError, KeyError, TypeError):
        raise Violation(f"expected a JSON message of type {' or '.join(kinds)}") from None
    try:
        return kind.model_validate(fields, by_name=False)
    except ValidationError as error:
        raise Violation(f"malformed {fields['type']} message: {error.errors()[0]['msg']}") from None
