"""Looking at the screen and touching it, whoever owns the window on top."""

import asyncio
import contextlib
import tempfile
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from dshm_e2e.phone.embedded.process.jvm import ProcessDied
from dshm_e2e.phone.embedded.screen import drawing, system_ui
from dshm_e2e.phone.embedded.screen.nodes import FRAME, ViewNode, Window
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.installed import InstalledApp
from dshm_e2e.phone.embedded.system.tasks import RESULT_CANCELED

KEYCODE_HOME = 3
KEYCODE_BACK = 4
LONG_PRESS_MS = 700
MAIN_THREAD_DEADLINE_S = 60
FINGER_MOVES = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}

_NODE = TypeAdapter(ViewNode)


class ElementGone(Exception):
    """The element is no longer on the screen."""


class NotResponding(Exception):
    """The app's main thread does not answer."""


class Display:
    def __init__(self, android: Android, scratch: Path, font: Path) -> None:
        self._android = android
        self._scratch = scratch
        self._font = font

    async def window(self) -> Window:
        android = self._android
        size = android.shared.settings.size_px
        app = None if system_ui.window(android) else android.front
        if app and (pid := app.process.pid) and (tree := await _ask(app, "hierarchy")):
            return Window(app.name, pid, _NODE.validate_python(tree), size)
        # The app may have left the screen meanwhile, or have no window yet.
        blank = ViewNode(0, FRAME, (0, 0, *size))
        return system_ui.window(android) or Window(android.front.name if android.front else "", 0, blank, size)

    async def screenshot(self) -> bytes:
        if system_ui.window(self._android) is None:
            with tempfile.NamedTemporaryFile(dir=self._scratch, suffix=".png") as file:
                if await _ask(self._android.front, "screenshot", path=file.name):
                    return file.read()
        return drawing.png(await self.window(), self._font)

    async def locate(self, owner: int, handle: int) -> tuple[Window, ViewNode]:
        window = await self.window()
        if window.owner != owner or (node := window.find(handle)) is None:
            raise ElementGone
        return window, node

    async def click(self, owner: int, handle: int) -> None:
        await self._gesture(owner, handle, "click")

    async def long_click(self, owner: int, handle: int, hold_ms: int = LONG_PRESS_MS) -> None:
        await self._gesture(owner, handle, "long_click", hold_ms=hold_ms)

    async def swipe(self, owner: int, handle: int, direction: str, share: float) -> None:
        """Drags across this share of the element, through its centre."""
        _, node = await self.locate(owner, handle)
        left, top, right, bottom = node.bounds
        across, down = FINGER_MOVES[direction]
        dx, dy = int(across * share * (right - left)), int(down * share * (bottom - top))
        await self._gesture(owner, handle, "swipe" if across else "scroll", dx=dx, dy=dy)

    async def set_text(self, owner: int, handle: int, text: str) -> None:
        if not (self._is_app(owner) and await _ask(self._android.front, "set_text", view=handle, text=text)):
            raise ElementGone

    async def press(self, code: int) -> None:
        android = self._android
        if code == KEYCODE_HOME:
            android.go_home()
        elif system_ui.window(android) is None:
            await _ask(self._android.front, "press_key", code=code)
        elif code == KEYCODE_BACK and android.shared.shade.open:
            android.shared.shade.open = False
        elif code == KEYCODE_BACK and android.front:
            android.shared.tasks.answer(RESULT_CANCELED)
        await self.settle()

    async def settle(self) -> None:
        """Returns once each app has dealt with all that it was told."""
        self._android.publish()
        for app in list(self._android.apps.values()):
            await _ask(app, "settle")

    async def _gesture(self, owner: int, handle: int, name: str, **motion: int) -> None:
        if owner == 0:
            _, node = await self.locate(owner, handle)
            if action := node.actions.get(name):
                action()
            await self.settle()
        elif not self._is_app(owner) or await _ask(self._android.front, "touch", view=handle, **motion) is False:
            raise ElementGone

    def _is_app(self, owner: int) -> bool:
        app = self._android.front
        return app is not None and app.process.pid == owner and system_ui.window(self._android) is None


async def _ask(app: InstalledApp | None, call: str, **arguments: object) -> Any:
    """None if there is no process, or it dies meanwhile: that shows on the screen and in the log."""
    if app and (process := app.process.handle):
        try:
            with contextlib.suppress(ProcessDied):
                return await asyncio.wait_for(process.ask(call, **arguments), MAIN_THREAD_DEADLINE_S)
        except TimeoutError:
            raise NotResponding(f"The main thread of {app.name} was busy for {MAIN_THREAD_DEADLINE_S} s") from None
    return None
