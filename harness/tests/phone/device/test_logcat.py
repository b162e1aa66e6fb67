from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from dshm_e2e.phone.device import Crash, LogLine, ProcessStart, logcat

PACKAGE = "dev.dshmobile.app"
DUMP = f"""\
--------- beginning of system
         1700000001.000   560   590 I ActivityManager: Start proc 4312:{PACKAGE}/u0a153 for service {{{PACKAGE}/.S}}
         1700000001.100   560   590 I ActivityManager: Start proc 4400:{PACKAGE}.other/u0a154 for broadcast {{x/.R}}
--------- beginning of main
         1700000002.000  4312  4312 W Short   : a: b
         1700000002.500  4400  4400 E AndroidRuntime: FATAL EXCEPTION: main
         1700000002.900  4312  4312 D AndroidRuntime: Shutting down VM
         1700000003.000  4312  4312 E AndroidRuntime: FATAL EXCEPTION: main
         1700000003.000  4312  4312 E AndroidRuntime: java.lang.IllegalStateException: no
         1700000003.000  4312  4312 E AndroidRuntime: \tat a.B.c(B.kt:1)
"""


def following(phone):
    session = SimpleNamespace(barred_because=None, shell=lambda *_: phone.dump)
    return logcat.Logcat(session, SimpleNamespace(on_host=lambda time: time - 1700000000), PACKAGE), session


def test_starts_lines_and_crashes_are_the_packages_own():
    log, _ = following(SimpleNamespace(dump=DUMP))
    assert log.process_starts() == [ProcessStart(1.0, 4312, f"service {{{PACKAGE}/.S}}", 0)]
    assert log.app_lines()[0] == LogLine(2.0, 4312, "W", "Short", "a: b")
    report = "FATAL EXCEPTION: main\njava.lang.IllegalStateException: no\n\tat a.B.c(B.kt:1)"
    assert log.crashes() == [Crash(3.0, 4312, report)]


def test_the_log_outlives_a_boot_in_which_the_pid_is_another_apps():
    phone = SimpleNamespace(dump=DUMP)
    log, session = following(phone)
    before = log.app_lines()
    session.barred_because, phone.dump = "off", None
    assert log.app_lines() == before

    session.barred_because, phone.dump = None, "1700000009.000  4312  4312 I Other   : hello\n"
    log.booted()
    assert log.lines()[-1].message == "hello"
    assert log.app_lines() == before


@settings(derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(["", "same", "x: y", " я\u2028 "]), st.booleans())))
def test_however_often_it_is_read_each_line_is_kept_once(script):
    phone = SimpleNamespace(dump="")
    log, _ = following(phone)
    for message, read_now in script:
        phone.dump += f"1700000001.000   1   1 I Tag     : {message}\r\n"
        if read_now:
            log.lines()
    assert [line.message for line in log.lines()] == [message for message, _ in script]
