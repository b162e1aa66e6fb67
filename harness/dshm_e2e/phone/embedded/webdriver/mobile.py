"""UiAutomator2's `mobile:` commands. Each takes the parameters of the real one that have a meaning here."""

import base64
import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, validate_call
from pydantic.alias_generators import to_camel, to_snake

from dshm_e2e.phone.embedded.process.installer import Installer
from dshm_e2e.phone.embedded.screen.display import LONG_PRESS_MS, Display
from dshm_e2e.phone.embedded.shell import interpreter
from dshm_e2e.phone.embedded.shell.exits import ShellExit
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.notifications import Flag, NotificationRecord
from dshm_e2e.phone.embedded.webdriver.elements import ElementId
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError

type Direction = Literal["up", "down", "left", "right"]
type Share = Annotated[float, Field(gt=0)]

OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}


@dataclass(frozen=True)
class MobileCommands:
    """Each coroutine here is a command, named in camel case."""

    android: Android
    display: Display
    installer: Installer

    async def shell(self, command: str, args: list[str | int] | None = None, timeout: int | None = None) -> str:
        line = " ".join([command, *map(str, args or [])])
        try:
            return await interpreter.run(self.android, self.installer, line)
        except ShellExit as failure:
            raise WebDriverError(
                "unknown error",
                f"Cannot execute the '{command}' shell command. Original error: Command 'adb shell {line}' "
                f"exited with code {failure.code}. StdOut: . StdErr: {failure}",
            ) from None

    async def activate_app(self, app_id: str) -> None:
        if app_id not in self.android.apps or self.android.locked:
            raise WebDriverError(
                "unknown error", f"Cannot activate '{app_id}'. Is it installed, and the phone unlocked?"
            )
        self.android.apps[app_id].open()
        await self.display.settle()

    async def terminate_app(self, app_id: str, timeout: int | None = None) -> bool:
        if (app := self.android.apps.get(app_id)) and app.process.pid:
            app.force_stop("from pid 0")
            return True
        return False

    async def get_current_package(self) -> str:
        return (await self.display.window()).package

    async def press_key(self, keycode: int) -> None:
        await self.display.press(keycode)

    async def long_click_gesture(self, element_id: str, duration: int = LONG_PRESS_MS) -> None:
        await self.display.long_click(*ElementId.parse(element_id), duration)

    async def swipe_gesture(self, element_id: str, direction: Direction, percent: Share, speed: int = 0) -> None:
        await self.display.swipe(*ElementId.parse(element_id), direction, percent)

    async def scroll_gesture(self, element_id: str, direction: Direction, percent: Share, speed: int = 0) -> bool:
        element = ElementId.parse(element_id)
        await self.display.swipe(*element, OPPOSITE[direction], percent)
        _, node = await self.display.locate(*element)
        return direction in node.scrolls

    async def set_connectivity(
        self, wifi: bool | None = None, data: bool | None = None, airplane_mode: bool | None = None
    ) -> None:
        radios = self.android.shared.radios
        wanted = {radios.set_airplane_mode: airplane_mode, radios.set_wifi: wifi, radios.set_data: data}
        changes = [(switch, on) for switch, on in wanted.items() if on is not None]
        if not changes:
            raise WebDriverError("invalid argument", "Either one of wifi, data, airplaneMode options must be provided")
        for switch, on in changes:
            switch(on)
        await self.display.settle()

    async def get_connectivity(self) -> dict[str, bool]:
        radios = self.android.shared.radios
        return {"wifi": radios.wifi, "data": radios.data, "airplaneMode": radios.airplane_mode}

    async def push_file(self, remote_path: str, payload: str) -> None:
        try:
            content = base64.b64decode(payload, validate=True)
            if file := self.android.shared.files.place(remote_path):
                file.write_bytes(content)
            else:
                self.android.shared.storage.add(remote_path, content)
        except ValueError as error:
            raise WebDriverError("invalid argument", f"Cannot push {remote_path}: {error}") from None

    async def pull_file(self, remote_path: str) -> str:
        document = self.android.shared.storage.find(remote_path)
        if document is None:
            raise WebDriverError("unknown error", f"Remote object '{remote_path}' does not exist")
        return base64.b64encode(document.file.read_bytes()).decode()

    async def open_notifications(self) -> None:
        self.android.shared.shade.open = True

    async def get_notifications(self) -> dict[str, object]:
        return {"statusBarNotifications": [self._listed(post) for post in self.android.shared.shade.listener_log]}

    def _listed(self, post: NotificationRecord) -> dict[str, object]:
        shown = post.notification
        return {
            "packageName": post.package,
            "id": shown.id,
            "tag": shown.tag,
            "key": post.key,
            "postTime": post.post_time_ms,
            "isOngoing": bool(shown.flags & Flag.ONGOING_EVENT),
            "isClearable": not shown.flags & (Flag.ONGOING_EVENT | Flag.NO_CLEAR),
            "isRemoved": post.marked_removed,
            "notification": {
                "title": shown.title,
                "text": shown.text,
                "bigText": shown.big_text,
                "subText": shown.sub_text,
            },
        }


_COMMANDS = {
    f"mobile:{to_camel(name)}": validate_call(method)
    for name, method in inspect.getmembers(MobileCommands, inspect.iscoroutinefunction)
}


async def execute(commands: MobileCommands, script: str, arguments: Mapping[str, object]) -> object:
    if (command := _COMMANDS.get(script.replace(" ", ""))) is None:
        problem = f"Unsupported execute method '{script}'. Known: {', '.join(_COMMANDS)}"
        raise WebDriverError("unsupported operation", problem)
    return await command(commands, **{to_snake(name): value for name, value in arguments.items()})
