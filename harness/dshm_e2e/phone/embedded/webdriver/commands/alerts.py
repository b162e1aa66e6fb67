"""The commands for an app's `AlertDialog` and the system's permission dialog, which are known by their ids."""

import re
from dataclasses import dataclass

from dshm_e2e.phone.embedded.screen.display import Display
from dshm_e2e.phone.embedded.screen.nodes import ViewNode, Window
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError

_HEAD = re.compile(r".+:id/(alertTitle|custom|permission_message)|android:id/message")
_BUTTON = re.compile(r"android:id/button\d+|.+:id/permission_\w+_button")


@dataclass(frozen=True)
class AlertCommands:
    display: Display

    async def accept_alert(self, button_label: str | None = None) -> None:
        await self._press(0, button_label)

    async def dismiss_alert(self, button_label: str | None = None) -> None:
        await self._press(1, button_label)

    async def _press(self, rank: int, label: str | None) -> None:
        window = await self.display.window()
        # By their ids, the positive button comes before the negative one, and "allow" before "deny".
        buttons = sorted(filter(_is_button, _parts(window)), key=lambda button: button.resource_id or "")
        chosen = [button for button in buttons if button.text == label] if label else buttons[: rank + 1]
        if not chosen:
            raise WebDriverError("invalid element state", "The expected button cannot be detected on the alert")
        await self.display.click(window.owner, chosen[-1].handle)


def text(window: Window) -> str:
    return "\n".join(node.text for node in _parts(window) if node.text.strip() and not _is_button(node))


def _parts(window: Window) -> list[ViewNode]:
    parts = [node for node in window.root.walk() if node.resource_id]
    if not any(_HEAD.fullmatch(node.resource_id or "") for node in parts):
        raise WebDriverError("no such alert", "An attempt was made to operate on a modal dialog when one was not open")
    return parts


def _is_button(node: ViewNode) -> bool:
    return bool(_BUTTON.fullmatch(node.resource_id or ""))
