"""Which workspaces a phone may read, and in which it may give commands."""

import json
from dataclasses import dataclass
from typing import Self

ALL = "*"


@dataclass(frozen=True)
class Rights:
    read: frozenset[str]
    execute: frozenset[str]

    def may_read(self, workspace_id: str) -> bool:
        return ALL in self.read or workspace_id in self.read

    def may_execute(self, workspace_id: str) -> bool:
        return self.may_read(workspace_id) and (ALL in self.execute or workspace_id in self.execute)

    def __and__(self, other: Self) -> Self:
        """What both allow."""
        return type(self)(_common(self.read, other.read), _common(self.execute, other.execute))

    def as_grants(self) -> dict[str, list[str]]:
        return {"readWorkspaceIds": sorted(self.read), "executeWorkspaceIds": sorted(self.execute)}

    def dumps(self) -> str:
        return json.dumps(self.as_grants())

    @classmethod
    def loads(cls, text: str) -> Self:
        grants = json.loads(text)
        return cls(frozenset(grants["readWorkspaceIds"]), frozenset(grants["executeWorkspaceIds"]))


def _common(one: frozenset[str], other: frozenset[str]) -> frozenset[str]:
    if ALL in one:
        return other
    return one if ALL in other else one & other
