"""The values of W3C key actions, as the keys of an American keyboard."""

import string
from collections.abc import Iterable

from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError

SHIFT = "\ue008"
MODIFIERS = {SHIFT: 0x41, "\ue009": 0x3000, "\ue00a": 0x12, "\ue03d": 0x30000}
"""The meta states of Shift, Control, Alt and Meta."""
SHIFTED = dict(
    zip(
        '~!@#$%^&*()_+{}|:"<>?' + string.ascii_uppercase, "`1234567890-=[]\\;',./" + string.ascii_lowercase, strict=True
    )
)
CODES = {
    **{digit: code for code, digit in enumerate(string.digits, 7)},
    **{letter: code for code, letter in enumerate(string.ascii_lowercase, 29)},
    **{sign: code for code, sign in enumerate("`-=[]\\;'/", 68)},
    ",": 55,
    ".": 56,
    "\t": 61,
    " ": 62,
    "\n": 66,
    "\b": 67,
    SHIFT: 59,
    "\ue009": 113,
    "\ue00a": 57,
    "\ue03d": 117,
    # Backspace, Tab, Clear, Return, Enter, Escape, Space.
    "\ue003": 67,
    "\ue004": 61,
    "\ue005": 28,
    "\ue006": 66,
    "\ue007": 66,
    "\ue00c": 111,
    "\ue00d": 62,
    # Page Up, Page Down, End, Home, the four arrows, Insert, Delete.
    **{chr(value): code for value, code in enumerate((92, 93, 123, 122, 21, 19, 22, 20, 124, 112), 0xE00E)},
    # The number pad's digits, and F1 to F12.
    **{chr(value): code for value, code in enumerate(range(144, 154), 0xE01A)},
    **{chr(value): code for value, code in enumerate(range(131, 143), 0xE031)},
}


def code(value: str) -> int:
    if (found := CODES.get(SHIFTED.get(value, value))) is None:
        raise WebDriverError("invalid argument", f"No key types {value!r}. Send such text to the element instead")
    return found


def meta_state(value: str, held: Iterable[str]) -> int:
    return sum(MODIFIERS.get(each, 0) for each in {*held, *([SHIFT] if value in SHIFTED else [])})
