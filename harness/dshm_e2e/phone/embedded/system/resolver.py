"""Finds the components that an intent is for, and decides whether its sender may reach them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from dshm_e2e.phone.embedded.system import exceptions, intents
from dshm_e2e.phone.embedded.system.app_process import AppProcess
from dshm_e2e.phone.embedded.system.intents import Intent
from dshm_e2e.phone.embedded.system.limits import BackgroundLimits
from dshm_e2e.phone.embedded.system.manifest import DeclaredComponent, Manifest
from dshm_e2e.phone.embedded.system.permissions import Permissions

type ComponentKind = Literal["activities", "services", "receivers"]

ROOT_UID = 0
SYSTEM_UID = 1000
SHELL_UID = 2000


class ComponentOwner(Protocol):
    """An installed app, as far as the rules of its components go."""

    name: str
    uid: int
    stopped: bool
    process: AppProcess
    limits: BackgroundLimits
    permissions: Permissions

    @property
    def manifest(self) -> Manifest: ...


@dataclass(frozen=True)
class ResolvedComponent:
    owner: ComponentOwner
    declared: DeclaredComponent
    priority: int = 0

    @property
    def short(self) -> str:
        return self.owner.manifest.short(self.declared.name)

    def addressed(self, intent: Intent) -> Intent:
        return intent.model_copy(update={"package": self.owner.name, "component": self.declared.name})


class IntentResolver:
    def __init__(self, apps: Mapping[str, ComponentOwner]) -> None:
        self._apps = apps

    def find(self, kind: ComponentKind, intent: Intent) -> list[ResolvedComponent]:
        """With the highest priority first."""
        return sorted(self._matching(kind, intent), key=lambda found: -found.priority)

    def activity(self, intent: Intent, uid: int) -> ResolvedComponent:
        """Raises what `startActivity` throws."""
        found = self.find("activities", intent.model_copy(update={"categories": (*intent.categories, intents.DEFAULT)}))
        if not found and intent.component:
            raise exceptions.activity_not_found(
                f"Unable to find explicit activity class {{{intent.package}/{intent.component}}}; "
                "have you declared this activity in your AndroidManifest.xml?"
            )
        if not intent.component:
            found = [each for each in found if each.declared.exported or uid in (each.owner.uid, ROOT_UID)]
        if not found:
            raise exceptions.activity_not_found(f"No Activity found to handle {intent}")
        if len(best := [each.short for each in found if each.priority == found[0].priority]) > 1:
            raise exceptions.not_modelled(f"the choice between {', '.join(best[:3])} for {intent}. Name one of them")
        if denial := self.denial(found[0], uid):
            raise exceptions.security(f"Permission Denial: starting {intent} from uid={uid} {denial}")
        return found[0]

    def service(self, intent: Intent, uid: int) -> ResolvedComponent | None:
        """Raises what `startService` and `bindService` throw."""
        found = next(iter(self.find("services", intent)), None)
        if found and (denial := self.denial(found, uid)):
            raise exceptions.security(f"Not allowed to start service {intent} without permission {denial}")
        return found

    def denial(self, target: ResolvedComponent, uid: int) -> str | None:
        """Why this sender may not reach it, in Android's words."""
        if uid in (ROOT_UID, SYSTEM_UID, target.owner.uid):
            return None
        if not target.declared.exported:
            return f"not exported from uid {target.owner.uid}"
        needed = target.declared.permission
        return f"requires {needed}" if needed and not self.holds(uid, needed) else None

    def holds(self, uid: int, permission: str) -> bool:
        if uid == SHELL_UID:
            return permission.startswith("android.permission.") and ".BIND_" not in permission
        return uid in (ROOT_UID, SYSTEM_UID) or any(
            app.uid == uid and app.permissions.held(permission) for app in self._apps.values()
        )

    def _matching(self, kind: ComponentKind, intent: Intent) -> Iterator[ResolvedComponent]:
        for app in (app for app in self._apps.values() if intent.package in (None, app.name)):
            components: dict[str, DeclaredComponent] = getattr(app.manifest, kind)
            if intent.component is None:
                for declared in components.values():
                    if priorities := [each.priority for each in declared.filters if each.matches(intent)]:
                        yield ResolvedComponent(app, declared, max(priorities))
            elif intent.component in components:
                yield ResolvedComponent(app, components[intent.component])
