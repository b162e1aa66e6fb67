"""The controls that a screen offers to a user who wanders, and the state of one that is on or off."""

import random
from collections import defaultdict
from dataclasses import dataclass
from typing import cast

from lxml import etree

from dshm_e2e.phone.device import Locator
from dshm_e2e.phone.device.locator import literal

SEND, INPUT = "send_message", "message_input"
# A list counts as clickable, though only its rows are.
TAPPABLE = (
    "//*[@enabled='true' and @class!='android.widget.ListView'"
    " and (@clickable='true' or parent::*[@class='android.widget.ListView'])]"
)
# After these the app owes nothing, or a walk is in an app that is not under test. The journeys use the first two.
LEFT_ALONE = ("notifications_switch", "Remove", "notifications_allow", "notice_settings", "Camera", "pairing_scan")
# Text that can be selected counts as clickable too.
ONLY_TEXT = ("message_text", "settings_identity", "settings_phone", "settings_versions", "service_text")
WEIGHTS = {"session": 6, "question_option": 4, "question_submit": 6, "attach": 2, "chat_drawer": 2, "reconnect": 3}


@dataclass(frozen=True)
class ScreenControl:
    name: str
    """Its id in the app, or else its words."""
    locator: Locator
    is_field: bool


def choose(source: str, chance: random.Random) -> ScreenControl | None:
    """By its name first, so that a long list does not crowd the rest out."""
    by_name = defaultdict(list)
    for view in cast(list[etree._Element], etree.fromstring(source.encode()).xpath(TAPPABLE)):
        package, _, own_id = view.get("resource-id", "").partition(":id/")
        words = next((text for each in view.iter() if (text := each.get("text") or each.get("content-desc"))), "")
        name = own_id if package == view.get("package") else words
        if name and name not in (*LEFT_ALONE, *ONLY_TEXT):
            place = " and ".join(f"@{key}={literal(view.get(key, ''))}" for key in ("class", "bounds"))
            by_name[name].append(ScreenControl(name, Locator(name, place), view.get("class", "").endswith("EditText")))
    if not by_name:
        return None
    [name] = chance.choices(list(by_name), [WEIGHTS.get(name, 1) for name in by_name])
    return chance.choice(by_name[name])


def checked(view: Locator, *, on: bool) -> Locator:
    """This switch or box, only while it is in this state."""
    return Locator(str(view), f"({view.condition}) and @checked='{str(on).lower()}'")
