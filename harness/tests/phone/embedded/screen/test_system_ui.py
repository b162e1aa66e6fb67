from dshm_e2e.phone.embedded.screen import system_ui
from dshm_e2e.phone.embedded.system import dialogs
from dshm_e2e.phone.embedded.system.intents import Intent
from dshm_e2e.phone.embedded.system.tasks import ResultTarget


def test_a_pickers_rows_keep_their_ids_while_they_are_selected(android):
    for name in ("a.txt", "b.txt"):
        android.shared.storage.add(f"/sdcard/{name}", b"")
    several = Intent(action=dialogs.OPEN_DOCUMENT, extras={"android.intent.extra.ALLOW_MULTIPLE": True})
    dialogs.begin(android.app, several, ResultTarget(1, None, 0))

    def find(text):
        (row,) = system_ui.window(android).select(f"//*[*[@text='{text}']]")
        return row

    before = find("a.txt")
    before.children[0].actions["long_click"]()
    find("b.txt").actions["click"]()

    assert (find("a.txt").handle, find("a.txt").states) == (before.handle, ["enabled", "clickable", "selected"])
    assert find("b.txt").bounds[3] < find("a.txt").bounds[1]
    handles = [node.handle for node in system_ui.window(android).root.walk()]
    assert len(set(handles)) == len(handles)
    find("Select").actions["click"]()
    assert system_ui.window(android) is None
