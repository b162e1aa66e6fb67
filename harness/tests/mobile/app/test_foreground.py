from types import SimpleNamespace

import pytest

from dshm_e2e.core import EventLog
from dshm_e2e.mobile.app import views
from dshm_e2e.mobile.app.foreground import Foreground
from dshm_e2e.mobile.events import State

CHATS = SimpleNamespace(by_id={id: SimpleNamespace(id=id, title=f"Chat {id}") for id in "ab"})
SCREENS = {
    "list": (views.CHAT_LIST, ["Chat a", "Chat b"]),
    "a": (views.BACK_TO_LIST, ["Chat a"]),
    "b": (views.BACK_TO_LIST, ["Chat b"]),
    "renamed": (views.BACK_TO_LIST, ["Plans"]),
    "dialog": (None, ["Stop the task?"]),
}


@pytest.mark.parametrize(
    ("screens", "on_screen"),
    [
        (["list"], []),
        (["a"], ["a"]),
        (["a", "list"], []),
        (["a", "b"], ["b"]),
        (["a", "dialog"], ["a"]),
        (["list", "dialog"], []),
        (["b", "list", "renamed"], ["b"]),
    ],
)
def test_opening_the_app_counts_only_the_chat_that_the_screen_shows(screens, on_screen):
    log, screen = EventLog(), SimpleNamespace()
    foreground = Foreground(log, SimpleNamespace(screen=screen, app=SimpleNamespace(launch=list)), CHATS)
    for name in screens:
        marker, texts = SCREENS[name]
        screen.shows, screen.texts = lambda view, marker=marker: view is marker, texts.copy
        foreground.launch()
    assert [stretch.subject for stretch in log.holding(State.ON_SCREEN)] == on_screen
