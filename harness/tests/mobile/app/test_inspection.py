from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from dshm_e2e.core import Broken, EventLog
from dshm_e2e.mobile.app import inspection, page
from dshm_e2e.mobile.app.foreground import Foreground
from dshm_e2e.mobile.app.page import Page
from dshm_e2e.mobile.profile import reading


@pytest.mark.parametrize(("command", "is_right"), [("sending", True), ("none", False)])
def test_only_a_list_that_was_waiting_may_have_become_a_chat_by_the_first_glance(monkeypatch, command, is_right):
    pages = [Page("list", command=command)]
    monkeypatch.setattr(page, "read", lambda *_: pages.pop() if pages else Page("chat"))
    monkeypatch.setattr(inspection, "SETTLING_S", -1)
    device, chats = SimpleNamespace(screen=SimpleNamespace(source=str)), SimpleNamespace(by_id={})
    user = inspection.Inspection(EventLog(), device, None, None, chats, None, None, reading.ours().app)
    user.page()
    assert user.look(None) is is_right


def user_in_a_chat(*, shade_holds, tap_fails):
    log, device = EventLog(), Mock()
    device.shade.notifications.return_value = shade_holds
    device.shade.tap.side_effect = Broken("Wanted to tap the card") if tap_fails else None
    foreground = Foreground(log, device, None, None)
    foreground.enter("open chat")
    return inspection.Inspection(log, device, foreground, None, None, None, None, None), foreground


@pytest.mark.parametrize(("is_withdrawn", "on_screen"), [(False, "alert's chat"), (True, "open chat")])
def test_only_an_alert_that_was_still_there_leads_to_its_chat(is_withdrawn, on_screen):
    user, foreground = user_in_a_chat(shade_holds=["another card"], tap_fails=is_withdrawn)
    assert user.tap_alert("alert's chat", "card") is (not is_withdrawn)
    assert foreground.stretch.subject == on_screen


def test_alert_that_shows_and_cannot_be_tapped_breaks_the_run():
    user, _ = user_in_a_chat(shade_holds=["card"], tap_fails=True)
    with pytest.raises(Broken, match="Wanted to tap the card"):
        user.tap_alert("alert's chat", "card")
