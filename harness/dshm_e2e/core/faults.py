"""Faults, and their registry. Scenarios, chaos, the prompt of `up` and the docs' table all take them from here."""

import inspect
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, dataclass_transform

from dshm_e2e.core.arguments import check
from dshm_e2e.core.errors import Broken, Mistake
from dshm_e2e.core.events import Injection, Miss
from dshm_e2e.core.given import Collaborators, needs
from dshm_e2e.core.history import EventLog

FAULTS: dict[str, type["Fault"]] = {}
"""By how a scenario calls them, as in `network.black_hole`."""
_OWNERS: dict[str, type["FaultOwner"]] = {}


class Missed(Broken):
    """A fault was injected and did not strike, so the scenario has not shown what it says."""

    def __init__(self, why: str) -> None:
        super().__init__(f"The fault missed: {why}")


@dataclass_transform()
class Fault:
    """A subclass is a dataclass, and is registered by its `call`. Its fields that are not `Given` are the parameters.

    Its docstring is its row in the docs' table.
    """

    call: ClassVar[str]
    text: ClassVar[str]
    """Its line in the history, with its parameters in braces."""
    lasts: ClassVar[Literal["moment", "block", "scenario"]] = "moment"
    brief_call: ClassVar[str | None] = None
    """For one that lasts for a block, a second call that strikes and heals at once."""

    def __init_subclass__(cls, kw_only: bool = False) -> None:
        dataclass(cls, kw_only=kw_only)
        if "call" in vars(cls):
            FAULTS[cls.call] = cls
            _offer(cls)

    def __str__(self) -> str:
        return self.text.format_map(vars(self))

    @classmethod
    def signature(cls) -> inspect.Signature:
        return inspect.Signature(list(inspect.signature(cls).parameters.values())[len(needs(cls)) :])

    def strike(self) -> object:
        """Returns what the call or its `with` gives. If it raises, it must leave nothing to heal."""
        raise NotImplementedError

    def prove(self) -> None:
        """Raises `Missed`. It is called when the fault's time is up, and left out where `strike` can tell."""

    def heal(self) -> None:
        """Is called however the block ends, and for other faults at the end of the scenario."""


class FaultOwner:
    """A scenario object, such as `class Network(FaultOwner, name="network")`. It gets a method for each fault."""

    faults: "Injector"

    def __init_subclass__(cls, name: str) -> None:
        _OWNERS[name] = cls
        for kind in FAULTS.values():
            _offer(kind)

    if TYPE_CHECKING:

        def __getattr__(self, fault: str) -> Any: ...


def _offer(kind: type[Fault]) -> None:
    def inject(self: FaultOwner, *arguments: object, **named: object) -> Any:
        return self.faults.inject(kind, *arguments, **named)

    def inject_briefly(self: FaultOwner, *arguments: object, **named: object) -> None:
        self.faults.inject_briefly(kind, *arguments, **named)

    for call, method in ((kind.call, inject), (kind.brief_call or "", inject_briefly)):
        owner, _, name = call.partition(".")
        if owner in _OWNERS and name not in vars(_OWNERS[owner]):
            method.__name__, method.__doc__ = name, kind.__doc__
            setattr(_OWNERS[owner], name, method)


class Injector:
    """Injects the faults of one scenario, writes them into its history, and sees that each is proved and healed."""

    def __init__(self, log: EventLog, collaborators: Collaborators) -> None:
        self._log = log
        self._collaborators = collaborators
        self._unhealed: list[tuple[Fault, Injection]] = []
        self._unentered: dict[object, str] = {}
        self._misses_allowed = False

    def allow_misses(self) -> None:
        """From now on a fault that misses is written into the history, and the scenario goes on."""
        self._misses_allowed = True

    def miss(self, call: str, error: Missed) -> None:
        """Raises it, unless misses are allowed."""
        if not self._misses_allowed:
            raise error
        self._log.add(Miss(time.time(), call, str(error)))

    def inject(self, kind: type[Fault], *arguments: object, **named: object) -> Any:
        check(kind.call, kind.signature(), arguments, named)
        if lacking := [name for name in needs(kind) if name not in self._collaborators]:
            raise Mistake(f"`{kind.call}` needs a {lacking[0]}, and this test has none. Ask for the fixture `phone`.")
        fault = kind(*(self._collaborators[name] for name in needs(kind)), *arguments, **named)
        if kind.lasts == "block":
            return self.block(kind.call, self._lasting(fault))
        injection, result = self._strike(fault)
        if injection:
            self._unhealed.append((fault, injection))
            if kind.lasts == "moment":
                self._log.end(injection)
                self._prove(fault)
        return result

    def inject_briefly(self, kind: type[Fault], *arguments: object, **named: object) -> None:
        """Strikes and heals at once, for one that lasts for a block."""
        check(kind.brief_call or kind.call, kind.signature(), arguments, named)
        with self.inject(kind, *arguments, **named):
            pass

    def block[T](self, call: str, manager: AbstractContextManager[T]) -> AbstractContextManager[T]:
        """The same context manager, which `check_entered` reports if no `with` takes it."""

        @contextmanager
        def entered() -> Iterator[T]:
            self._unentered.pop(manager, None)
            with manager as value:
                yield value

        self._unentered[manager] = call
        return entered()

    def check_entered(self) -> None:
        calls, self._unentered = list(self._unentered.values()), {}
        if calls:
            raise Mistake(f"`{calls[0]}(…)` lasts for a block, and did nothing alone. Write `with {calls[0]}(…):`.")

    def prove(self) -> None:
        """Those that last to the end of the scenario."""
        for fault, _ in self._unhealed:
            if fault.lasts == "scenario":
                self._prove(fault)

    def heal(self) -> None:
        """All that are left, newest first, even if one of them cannot be healed."""
        unhealed, self._unhealed = self._unhealed, []
        with ExitStack() as healing:
            for fault, injection in unhealed:
                healing.callback(partial(self._heal, fault, injection) if injection.lasting else fault.heal)

    def _strike(self, fault: Fault) -> tuple[Injection | None, object]:
        injection = self._log.add(Injection(time.time(), fault.call, str(fault), fault.lasts != "moment"))
        try:
            with self._log.section(f"Fault: {fault}"):
                return injection, fault.strike()
        except BaseException as error:
            self._log.end(injection)
            if not isinstance(error, Missed):
                raise
            self.miss(fault.call, error)
            return None, None

    def _prove(self, fault: Fault) -> None:
        try:
            fault.prove()
        except Missed as error:
            self.miss(fault.call, error)

    @contextmanager
    def _lasting(self, fault: Fault) -> Iterator[object]:
        injection, result = self._strike(fault)
        if not injection:
            yield None
            return
        try:
            yield result
            self._prove(fault)
        except BaseException as error:
            try:
                self._heal(fault, injection)
            except Exception as trouble:  # it must not hide why the block ended
                error.add_note(f"Then “{fault}” could not be healed: {trouble}")
            raise
        self._heal(fault, injection)

    def _heal(self, fault: Fault, injection: Injection) -> None:
        healed = False
        try:
            with self._log.section(f"Heal: {fault}"):
                fault.heal()
            healed = True
        finally:
            self._log.end(injection, healed=healed)
