"""Runs a `mobile:` command. Each public coroutine of the classes in `commands` is one, named in camel case."""

import inspect
from collections.abc import Mapping

from pydantic import validate_call
from pydantic.alias_generators import to_camel, to_snake

from dshm_e2e.phone.embedded.screen.display import Display
from dshm_e2e.phone.embedded.webdriver import elements
from dshm_e2e.phone.embedded.webdriver.commands.alerts import AlertCommands
from dshm_e2e.phone.embedded.webdriver.commands.apps import AppCommands
from dshm_e2e.phone.embedded.webdriver.commands.device import DeviceCommands
from dshm_e2e.phone.embedded.webdriver.commands.gestures import GestureCommands
from dshm_e2e.phone.embedded.webdriver.commands.keyboard import KeyboardCommands
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError

COMMANDS = {
    to_camel(name): (group, validate_call(method))
    for group in (AlertCommands, AppCommands, DeviceCommands, GestureCommands, KeyboardCommands)
    for name, method in inspect.getmembers(group, inspect.iscoroutinefunction)
    if not name.startswith("_")
}
FOR_OTHER_DRIVERS = {
    "installApp": {"app"},
    "hideKeyboard": {"key", "keyCode", "keyName", "keys", "strategy"},
    "getClipboard": {"contentType"},
    **{name: {"bundleId"} for name in ("activateApp", "isAppInstalled", "queryAppState", "removeApp", "terminateApp")},
}
"""Clients send these too, so that one call serves iOS as well."""


class MobileCommands:
    def __init__(self, display: Display, apps: AppCommands, device: DeviceCommands) -> None:
        groups = (AlertCommands(display), apps, device, GestureCommands(display), KeyboardCommands(display))
        self._groups = {type(group): group for group in groups}

    async def execute(self, script: str, arguments: Mapping[str, object]) -> object:
        prefix, _, name = script.replace(" ", "").partition(":")
        if prefix != "mobile" or name not in COMMANDS:
            problem = f"Unsupported execute method '{script}'. Known: mobile: {', '.join(sorted(COMMANDS))}"
            raise WebDriverError("unsupported operation", problem)
        given = {
            "element_id" if key == "element" else to_snake(key): elements.unwrapped(value)
            for key, value in arguments.items()
            if value is not None and key not in FOR_OTHER_DRIVERS.get(name, ())
        }
        group, command = COMMANDS[name]
        return await command(self._groups[group], **given)
