"""How a fault joins chaos: its class says `chaos = (ChaosStep(…),)`. One that does not say so stays out."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import Flag, auto
from typing import Any


class Effect(Flag):
    """What chaos must know of a fault, to place it where it can strike and to go on after it."""

    NONE = 0
    ON_SCREEN = auto()
    CUTS_OFF = auto()
    KILLS_APP = auto()
    FORCE_STOPS_APP = auto()
    ENDS_APP = auto()
    SWITCHES_OFF = auto()
    SETS_RADIOS = auto()
    SPOILS_WIFI = auto()
    ENDS_RELAY = auto()
    ENDS_TURNS = auto()
    LOCKS_SCREEN = auto()
    FAKES_CERTIFICATE = auto()
    NEEDS_CALM = auto()
    SURPRISES = auto()


@dataclass(frozen=True)
class ChaosStep:
    name: str
    weight: int
    effect: Effect = Effect.NONE
    arguments: Mapping[str, object] = field(default_factory=dict)
    _: KW_ONLY
    alternate: Mapping[str, object] | None = None
    """The arguments of every second use."""
    brief: bool = False
    """It uses the fault's `brief_call`."""
    mark: str = ""
    """What a scenario with this step must be marked with."""
    needs: str = ""
    """What a schedule is told that has the step again while it still lasts."""
    decide: Callable[[Any], object] | None = None
    """For a fault that gives a trap, the one call of that trap which says what becomes of its catch."""
    mended_by: tuple[str, ...] = ()
    """For a fault of a moment that does lasting harm, the calls with which the user undoes it at `heal`."""
