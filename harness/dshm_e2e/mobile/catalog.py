"""Finds the faults, observers, promises, fixtures and public names of this wing, so that a new file is enough."""

import functools
import pkgutil
from importlib import import_module
from pathlib import Path


def modules(*names: str) -> list[str]:
    """Those that have one of these names, or lie in a package that has."""
    found = pkgutil.walk_packages([str(Path(__file__).parent)], f"{__package__}.")
    return [module.name for module in found if not {*names}.isdisjoint(module.name.split("."))]


@functools.cache
def load() -> None:
    for module in modules("faults", "observers", "promises"):
        import_module(module)


@functools.cache
def public_names() -> dict[str, object]:
    """What a scenario may import from `dshm_e2e`."""
    load()
    return {name: getattr(module, name) for module in map(import_module, modules("public")) for name in module.__all__}
