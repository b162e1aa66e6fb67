import pytest

from dshm_e2e.phone.embedded.system.exceptions import JavaException
from dshm_e2e.phone.embedded.system.packages import InstallOptions

AS_DECLARED, ENABLED, DISABLED = range(3)
OFF_AT_FIRST = """<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="a.b">
<uses-sdk android:targetSdkVersion="36"/>
<uses-permission android:name="android.permission.RECEIVE_BOOT_COMPLETED"/>
<application><receiver android:name=".Wake" android:enabled="false">
<intent-filter><action android:name="{action}"/></intent-filter></receiver></application></manifest>"""


def switch(android, state, component="a.b.Wake", kill=False):
    android.call("switch_component", component=component, state=state, kill=kill)


def wakes_at_boot(android):
    android.power_off()
    android.power_on()
    return android.app.process.pid is not None


def test_switch_outlives_reboots_and_updates(android):
    android.install(android.package(OFF_AT_FIRST), InstallOptions())
    assert not wakes_at_boot(android)
    switch(android, ENABLED)
    android.install(android.package(OFF_AT_FIRST), InstallOptions())
    assert wakes_at_boot(android)
    assert android.app.process.handle.sent("bind")[0]["switches"] == {"a.b.Wake": ENABLED}
    switch(android, AS_DECLARED)
    assert not wakes_at_boot(android)


def test_switch_kills_the_app_unless_asked_not_to(android):
    switch(android, ENABLED)
    assert android.app.process.pid
    switch(android, DISABLED, kill=True)
    assert android.app.process.pid is None
    assert not wakes_at_boot(android)


def test_unknown_component_is_refused(android):
    with pytest.raises(JavaException, match=r"a\.b\.Missing does not exist"):
        switch(android, ENABLED, "a.b.Missing")
