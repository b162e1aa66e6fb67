import re

import pytest

from dshm_e2e.phone.apk import checks
from dshm_e2e.phone.apk.diagnostics import BuildFailed

TOO_NEW = """
abstract class Base : android.app.Service(), Runnable

abstract class Watcher : Base() {
    fun old(card: android.app.Notification) = startForeground(1, card).also { run() }
    fun inherited(card: android.app.Notification) = startForeground(1, card, 0)
    fun library(stream: java.io.InputStream) = stream.readAllBytes()
    fun hidden() = android.os.SystemProperties.get("ro.serialno")
    @android.annotation.TargetApi(28) fun marked() = mainExecutor
}
"""


def test_the_api_guard_refuses_exactly_what_android_8_lacks(small_app):
    with pytest.raises(BuildFailed) as refusal:
        checks.api_level(small_app(TOO_NEW))
    assert set(re.findall(r"Undefined reference: \S+ (\S+\(.*\))", str(refusal.value))) == {
        "android.app.Service.startForeground(int, android.app.Notification, int)",
        "java.io.InputStream.readAllBytes()",
        "android.os.SystemProperties.get(String)",
    }


def test_a_failing_unit_test_fails_the_run(small_app):
    test = "class SmallTest { @org.junit.Test fun sum() = org.junit.Assert.assertEquals(5, sum) }"
    with pytest.raises(BuildFailed, match="expected:<5> but was:<4>"):
        checks.unit_tests(small_app("internal val sum = 2 + 2", test))
