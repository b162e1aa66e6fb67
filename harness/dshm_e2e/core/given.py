"""How a fault or an observer says what it needs of the scenario, as a test does by naming fixtures."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, get_origin

type Given[T] = T
"""Marks a dataclass's field as the scenario's collaborator of that name. Such fields come before all others."""

type Collaborators = Mapping[str, object]


def needs(kind: Any) -> list[str]:
    return [field.name for field in fields(kind) if get_origin(field.type) is Given]
