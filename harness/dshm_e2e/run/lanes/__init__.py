"""Lanes: the places where the parts of one stack can run."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # `stack_volume` runs in an image that lacks the harness's clients
    from dshm_e2e.run.lanes.lane import Lane


def lane_named(name: str) -> type[Lane]:
    """Imported on demand, so that the local lane does not pay for Docker's client."""
    lane: type[Lane] = getattr(import_module(f"dshm_e2e.run.lanes.{name}"), f"{name.title()}Lane")
    return lane
