"""The components that an app has switched on or off. That lasts through reboots, updates and a clearing of its data."""

from dataclasses import replace

from dshm_e2e.phone.embedded.system import exceptions
from dshm_e2e.phone.embedded.system.manifest import DeclaredComponent, Manifest

AS_DECLARED = 0
ENABLED = 1


class ComponentSwitches:
    def __init__(self) -> None:
        self.states: dict[str, int] = {}
        """By class name, as `PackageManager` numbers them."""
        self._tables: list[tuple[dict[str, DeclaredComponent], dict[str, DeclaredComponent]]] = []

    def enabled_part(self, declared: Manifest) -> Manifest:
        """A manifest that holds only the components that are on, now and after each later switch."""
        enabled = replace(declared, activities={}, services={}, receivers={}, providers={})
        self._tables = [
            (declared.activities, enabled.activities),
            (declared.services, enabled.services),
            (declared.receivers, enabled.receivers),
            (declared.providers, enabled.providers),
        ]
        self._apply()
        return enabled

    def set(self, component: str, state: int) -> bool:
        """Whether that was a change."""
        if not any(component in declared for declared, _ in self._tables):
            raise exceptions.illegal_argument(f"Component class {component} does not exist in this package")
        before, self.states[component] = self.states.get(component, AS_DECLARED), state
        self._apply()
        return state != before

    def _apply(self) -> None:
        for declared, enabled in self._tables:
            enabled.clear()
            enabled.update({name: component for name, component in declared.items() if self._is_on(component)})

    def _is_on(self, component: DeclaredComponent) -> bool:
        state = self.states.get(component.name, AS_DECLARED)
        return component.enabled if state == AS_DECLARED else state == ENABLED
