"""Android's components, as ApiDemos' own samples use them."""

import pytest

from dshm_e2e.core import until
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.phone.device import Device, Locator, Session
from dshm_e2e.phone.embedded.console import EmbeddedConsole
from dshm_e2e.phone.embedded.launch import PhoneProcess, prepare

PACKAGE = "io.appium.android.apis"
TAP_S = 15


class Demos:
    def __init__(self, url):
        self.device = Device(Session(url, {}), EmbeddedConsole(url), PACKAGE)
        self.shell, self.screen = self.device.session.shell, self.device.screen

    def open(self, activity):
        self.screen.home()
        self.shell("am", "start", "-W", "--activity-clear-task", "-n", f"{PACKAGE}/{activity}")

    def tap(self, *texts):
        for text in texts:
            self.screen.tap(self.label(text), within_s=TAP_S)

    def label(self, text):
        """A button shows its text in capitals."""
        return Locator.text(text, text.upper())

    def shows(self, part):
        until(repr(part), self.screen.texts, lambda texts: any(part in text for text in texts))

    def dumps(self, subject, holds):
        until(f"other {subject}", lambda: self.shell("dumpsys", "activity", subject), holds)

    def stack(self, *states):
        """Waits until the top task's activities are in these states, from the top down."""

        def holds(dump):
            return [word[6:] for word in dump.split("* Task")[1].split() if word.startswith("state=")] == [*states]

        self.dumps("activities", holds)


@pytest.fixture(scope="module")
def demos(api_demos):
    prepare([api_demos])
    with Sandbox() as sandbox:
        phone = PhoneProcess(sandbox, apks=[api_demos])
        phone.child.start()
        yield Demos(phone.url)


def test_a_dialog_activity_leaves_the_list_below_it_paused(demos):
    demos.open(".ApiDemos")
    demos.tap("App", "Activity", "Custom Dialog")
    demos.stack("RESUMED", "PAUSED", "STOPPED", "STOPPED")
    demos.screen.back()
    demos.tap("Hello World")
    demos.stack("RESUMED", "STOPPED", "STOPPED", "STOPPED")


def test_a_result_comes_back(demos):
    demos.open(".app.ReceiveResult")
    demos.tap("Get Result", "Corky")
    demos.shows("(okay -1) Corky!")
    demos.tap("Get Result")
    demos.screen.back()
    demos.shows("(cancelled)")


def test_reordering_brings_an_activity_to_the_front(demos):
    demos.open(".app.ReorderOnLaunch")
    demos.tap("Go to the second", "Go to the third", "Go to the fourth", "Bring the second in front")
    demos.shows("This is the second")
    demos.screen.back()
    demos.shows("This is the last")


def test_finishing_an_affinity_ends_all_that_were_nested(demos):
    demos.open(".app.FinishAffinity")
    demos.tap("Nest some more", "Nest some more")
    demos.stack("RESUMED", "STOPPED", "STOPPED")
    demos.tap("FINISH!")
    demos.dumps("activities", lambda dump: "FinishAffinity" not in dump)


def test_an_alias_has_its_own_label(demos):
    demos.open(".Purgeable")
    demos.shows("PurgeableBitmap/Purgeable")
    # It goes on to open a dialog, even once it has ended.
    demos.device.app.force_stop()


def test_a_managed_dialog_is_there_again_after_a_rotation(demos):
    demos.open(".app.AlertDialogSamples")
    demos.tap("List dialog")
    demos.screen.rotate(landscape=True)
    demos.tap("Command two")
    demos.shows("You selected: 1 , Command two")
    demos.screen.rotate(landscape=False)


def test_an_activity_can_hold_the_screen_sideways(demos):
    demos.open(".app.ScreenOrientation")
    demos.tap("UNSPECIFIED", "LANDSCAPE")
    until("a wide window", demos.device.session.driver.get_window_size, lambda size: size["width"] > size["height"])


def test_menus_open(demos):
    demos.open(".app.ActionBarMechanics")
    demos.device.session.driver.find_element("accessibility id", "More options").click()
    demos.tap("Normal item")
    demos.open(".app.FragmentContextMenu")
    demos.screen.long_press(demos.label("Long press me"))
    demos.tap("Menu B")
    until("a toast", demos.screen.source, lambda source: "Item 1b was chosen" in source)


def test_tabs_switch(demos):
    demos.open(".view.Tabs2")
    demos.tap("tab2")
    demos.shows("Content for tab with tag tab2")
    demos.open(".view.Tabs3")
    demos.shows("Abbaye de Belloc")


def test_a_bound_service_lives_until_it_is_neither_bound_nor_started(demos):
    demos.open(".app.LocalServiceActivities$Binding")
    demos.tap("Bind Service")
    demos.dumps("services", lambda dump: "startRequested=false" in dump)
    demos.device.session.root_shell("am", "startservice", f"{PACKAGE}/.app.LocalService")
    demos.tap("Unbind Service")
    demos.dumps("services", lambda dump: "startRequested=true" in dump)
    demos.tap("Bind Service")
    demos.device.session.root_shell("am", "stopservice", f"{PACKAGE}/.app.LocalService")
    demos.dumps("services", lambda dump: "startRequested=false" in dump)
    demos.tap("Unbind Service")
    demos.dumps("services", lambda dump: "(nothing)" in dump)
    assert demos.device.logcat.crashes() == []


def test_a_service_in_a_second_process_is_a_clear_error(demos):
    demos.open(".app.MessengerServiceActivities$Binding")
    demos.tap("Bind Service")
    assert "does not model an app's second process" in until("a crash", demos.device.logcat.crashes)[0].report
