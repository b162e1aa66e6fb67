"""Broadcasts: who receives each, in which order, and what result comes back."""

import itertools
from asyncio import TimerHandle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from dshm_e2e.phone.embedded.system import exceptions, intents, system_broadcasts
from dshm_e2e.phone.embedded.system.clock import SystemClock
from dshm_e2e.phone.embedded.system.intent_filters import IntentFilter
from dshm_e2e.phone.embedded.system.intents import Intent
from dshm_e2e.phone.embedded.system.limits import StartReason
from dshm_e2e.phone.embedded.system.resolver import ROOT_UID, SYSTEM_UID, ComponentOwner, IntentResolver

RECEIVER_EXPORTED = 0x2
RECEIVER_NOT_EXPORTED = 0x4
EXPORT_FLAG_SINCE_SDK = 34
IMPLICIT_BANNED_SINCE_SDK = 26
RECEIVER_DEADLINE_S = 60


class BroadcastResult(BaseModel, frozen=True):
    code: int = 0
    data: str | None = None
    extras: Intent | None = None
    """Only its extras count."""


@dataclass(frozen=True)
class Recipient:
    owner: ComponentOwner
    receiver: str | int
    """The class of a declared one, or the number that its process gave a registered one."""
    priority: int

    def is_at(self, owner: ComponentOwner, receiver: int) -> bool:
        return self.owner is owner and self.receiver == receiver


@dataclass(frozen=True)
class RegisteredReceiver:
    recipient: Recipient
    wanted: IntentFilter
    permission: str | None
    exported: bool


@dataclass
class OrderedBroadcast:
    intent: Intent
    waiting: deque[Recipient]
    result: BroadcastResult
    on_done: Callable[[BroadcastResult], None]


class BroadcastQueue:
    def __init__(self, resolver: IntentResolver, clock: SystemClock) -> None:
        self._resolver = resolver
        self._clock = clock
        self._numbers = itertools.count(1)
        self._registered: list[RegisteredReceiver] = []
        self._delivering: dict[int, tuple[OrderedBroadcast, Recipient, TimerHandle]] = {}
        self._queued: list[OrderedBroadcast] = []
        self.sticky: dict[str | None, Intent] = {}
        """The last of each action that the system sent so."""

    def register(
        self, owner: ComponentOwner, receiver: int | None, wanted: IntentFilter, permission: str | None, flags: int
    ) -> Intent | None:
        """Returns a sticky broadcast that it matches, which is all that a call without a receiver is for."""
        sticky = [intent for intent in self.sticky.values() if wanted.matches(intent)]
        if receiver is not None:
            _check_export_flags(owner, wanted, flags)
            recipient = Recipient(owner, receiver, wanted.priority)
            new = RegisteredReceiver(recipient, wanted, permission, exported=not flags & RECEIVER_NOT_EXPORTED)
            if new not in self._registered:
                self._registered.append(new)
            for intent in sticky:
                deliver(recipient, intent, BroadcastResult(), sticky=True)
        return next(iter(sticky), None)

    def unregister(self, owner: ComponentOwner, receiver: int) -> None:
        self._registered = [each for each in self._registered if not each.recipient.is_at(owner, receiver)]

    def process_died(self, owner: ComponentOwner) -> None:
        self._registered = [each for each in self._registered if each.recipient.owner is not owner]
        for broadcast in [*self._queued, *(broadcast for broadcast, _, _ in self._delivering.values())]:
            # A declared receiver would start the process again, even after a force-stop.
            broadcast.waiting = deque(each for each in broadcast.waiting if each.owner is not owner)
        for number in [number for number, (_, to, _) in self._delivering.items() if to.owner is owner]:
            self.finish(number)

    def send(
        self, intent: Intent, uid: int, permissions: Sequence[str] = (), reason: StartReason | None = None
    ) -> None:
        """`permissions` are demanded of the receivers. `reason` lets them start a foreground service."""
        for recipient in self._recipients(intent, uid, permissions):
            recipient.owner.limits.allow_briefly(reason)
            deliver(recipient, intent, BroadcastResult())

    def send_ordered(
        self,
        intent: Intent,
        uid: int,
        permissions: Sequence[str],
        result: BroadcastResult,
        on_done: Callable[[BroadcastResult], None],
    ) -> None:
        self._advance(OrderedBroadcast(intent, deque(self._recipients(intent, uid, permissions)), result, on_done))

    def finish(self, delivery: int, result: BroadcastResult | None = None, abort: bool = False) -> None:
        if delivery not in self._delivering:
            return
        broadcast, _, deadline = self._delivering.pop(delivery)
        deadline.cancel()
        broadcast.result = result or broadcast.result
        if abort:
            broadcast.waiting.clear()
        self._advance(broadcast)

    def _advance(self, latest: OrderedBroadcast) -> None:
        """A process gets one ordered broadcast at a time."""
        queued, self._queued = [*self._queued, latest], []
        for broadcast in queued:
            if not broadcast.waiting:
                broadcast.on_done(broadcast.result)
            elif any(to.owner is broadcast.waiting[0].owner for _, to, _ in self._delivering.values()):
                self._queued.append(broadcast)
            else:
                self._deliver_next(broadcast)

    def _deliver_next(self, broadcast: OrderedBroadcast) -> None:
        recipient, number = broadcast.waiting.popleft(), next(self._numbers)
        reason = f"bg anr: Broadcast of {broadcast.intent}"
        deadline = self._clock.after(RECEIVER_DEADLINE_S, recipient.owner.process.kill, reason)
        self._delivering[number] = broadcast, recipient, deadline
        deliver(recipient, broadcast.intent, broadcast.result, delivery=number)

    def _recipients(self, intent: Intent, uid: int, permissions: Sequence[str]) -> list[Recipient]:
        if uid not in (ROOT_UID, SYSTEM_UID) and intent.action in system_broadcasts.PROTECTED:
            raise exceptions.security(
                f"Permission Denial: not allowed to send broadcast {intent.action} from uid={uid}"
            )
        found = [*self._listening(intent, uid), *self._declared(intent, uid)]
        allowed = (each for each in found if all(map(each.owner.permissions.held, permissions)))
        return sorted(allowed, key=lambda recipient: -recipient.priority)

    def _listening(self, intent: Intent, uid: int) -> list[Recipient]:
        found = {
            (each.recipient.owner.uid, each.recipient.receiver): each.recipient
            for each in self._registered
            if intent.component is None
            and intent.package in (None, each.recipient.owner.name)
            and each.wanted.matches(intent)
            and (each.exported or uid in (ROOT_UID, SYSTEM_UID, each.recipient.owner.uid))
            and (each.permission is None or self._resolver.holds(uid, each.permission))
        }
        return list(found.values())

    def _declared(self, intent: Intent, uid: int) -> Iterator[Recipient]:
        if intent.flags & intents.RECEIVER_REGISTERED_ONLY:
            return
        addressed = intent.package or intent.component or intent.flags & intents.RECEIVER_INCLUDE_BACKGROUND
        for found in self._resolver.find("receivers", intent):
            owner = found.owner
            if owner.stopped and not (intent.component or intent.flags & intents.INCLUDE_STOPPED_PACKAGES):
                continue
            if denial := self._resolver.denial(found, uid):
                owner.process.note(f"Permission Denial: broadcasting {intent} to {found.short} {denial}", "W")
            elif not addressed and owner.manifest.target_sdk >= IMPLICIT_BANNED_SINCE_SDK:
                owner.process.note(f"Background execution not allowed: receiving {intent} to {found.short}", "W")
            elif found.declared.other_process and uid == SYSTEM_UID:
                owner.process.note(str(owner.manifest.second_process(found.declared)), "E")
            else:
                owner.manifest.check_process(found.declared)
                yield Recipient(owner, found.declared.name, found.priority)


def deliver(recipient: Recipient, intent: Intent, result: BroadcastResult, **details: object) -> None:
    """Only a declared receiver starts its process."""
    owner = recipient.owner
    if isinstance(recipient.receiver, str):
        owner.stopped = False
        owner.process.running("broadcast", recipient.receiver)
        intent = intent.model_copy(update={"package": owner.name, "component": recipient.receiver})
    owner.process.send("receive", receiver=recipient.receiver, intent=intent, result=result, **details)


def _check_export_flags(owner: ComponentOwner, wanted: IntentFilter, flags: int) -> None:
    stated = flags & (RECEIVER_EXPORTED | RECEIVER_NOT_EXPORTED)
    if stated == RECEIVER_EXPORTED | RECEIVER_NOT_EXPORTED:
        raise exceptions.illegal_argument(
            "Receiver can't specify both RECEIVER_EXPORTED and RECEIVER_NOT_EXPORTED flag"
        )
    only_system = all(map(system_broadcasts.is_the_systems, wanted.actions))
    if not (stated or only_system) and owner.manifest.target_sdk >= EXPORT_FLAG_SINCE_SDK:
        raise exceptions.security(
            f"{owner.name}: One of RECEIVER_EXPORTED or RECEIVER_NOT_EXPORTED should be specified when a receiver "
            "isn't being registered exclusively for system broadcasts"
        )
