"""The commands that press keys and type. No keyboard is ever shown."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from dshm_e2e.phone.embedded.screen import keys
from dshm_e2e.phone.embedded.screen.display import Display
from dshm_e2e.phone.embedded.webdriver.elements import ElementId
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError

THEN_ENTER = "\\n"
_ACTION_NAMES = ("unspecified", "none", "go", "search", "send", "next", "done", "previous")
EDITOR_ACTIONS = {"normal": 0} | {key: code for code, name in enumerate(_ACTION_NAMES) for key in (name, str(code))}

type KeyBits = Annotated[int, Field(ge=0, lt=2**31)]


@dataclass(frozen=True)
class KeyboardCommands:
    display: Display

    async def press_key(
        self, keycode: int, metastate: KeyBits = 0, flags: KeyBits = 0, is_long_press: bool = False
    ) -> None:
        await self.display.play(keys.press(keycode, metastate, flags, long=is_long_press))

    async def replace_element_value(self, element_id: str, text: str) -> None:
        """A backslash and an `n` at the end press Enter."""
        element = ElementId.parse(element_id)
        _, node = await self.display.locate(*element)
        if not {"editable", "enabled"} <= set(node.states):
            raise WebDriverError(
                "invalid element state", "Cannot set the element. Did you interact with the correct one?"
            )
        await self.display.set_text(*element, text.removesuffix(THEN_ENTER))
        if text.endswith(THEN_ENTER):
            await self.press_key(keys.ENTER)

    async def type(self, text: str | int | float) -> bool:
        await self._edit(text=str(text))
        return True

    async def perform_editor_action(self, action: str | int) -> None:
        if (number := EDITOR_ACTIONS.get(str(action).lower())) is None:
            raise WebDriverError("invalid argument", f"The action must be one of {', '.join(_ACTION_NAMES)}")
        await self._edit(action=number)

    async def hide_keyboard(self) -> bool:
        return False

    async def is_keyboard_shown(self) -> bool:
        return False

    async def _edit(self, **request: str | int) -> None:
        if not await self.display.edit(**request):
            raise WebDriverError("invalid element state", "No text field has the focus. Click one first")
