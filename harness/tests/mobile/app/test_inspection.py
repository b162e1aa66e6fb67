from types import SimpleNamespace

import pytest

from dshm_e2e.core import EventLog
from dshm_e2e.mobile.app import inspection, page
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
