"""Runs the emulator and Appium. A phone that is switched off stays off until SIGUSR1, its power button."""

import contextlib
import os
import signal
import subprocess
import sys

KVM = "/dev/kvm"
EXIT_GRACE_S = 30

# The container's port is published on loopback only.
APPIUM = ["appium", "--address", "0.0.0.0", "--allow-insecure=uiautomator2:adb_shell", "--log-no-colors"]
# No snapshots, so that every start is a boot; no wiping, so that the app's data outlives it.
EMULATOR = ["emulator", "-avd", "phone", "-port", "5554", "-no-snapshot", "-memory", "4096", "-no-metrics"]
HEADLESS = ["-no-window", "-no-audio", "-no-boot-anim", "-gpu", "swiftshader_indirect"]

EVENTS = {signal.SIGUSR1, signal.SIGCHLD, signal.SIGTERM, signal.SIGINT}


def start(command: list[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(command, preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_UNBLOCK, EVENTS))


def end(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(EXIT_GRACE_S)
    process.kill()
    process.wait()


def supervise() -> str | None:
    """Returns why it gave up, or None when it was told to stop."""
    signal.pthread_sigmask(signal.SIG_BLOCK, EVENTS)
    appium, phone = start(APPIUM), start(EMULATOR + HEADLESS)
    try:
        while (event := signal.sigwait(EVENTS)) not in (signal.SIGTERM, signal.SIGINT):
            if appium.poll() is not None:
                return f"Appium exited with {appium.returncode}"
            if event == signal.SIGUSR1:
                # adb loses the phone a moment before the emulator's process lets go of its disks.
                end(phone)
                phone = start(EMULATOR + HEADLESS)
            elif phone.poll():
                return f"The emulator exited with {phone.returncode}"
        return None
    finally:
        end(phone)
        end(appium)


if __name__ == "__main__":
    if not os.access(KVM, os.R_OK | os.W_OK):
        sys.exit(f"The emulator needs {KVM}. Pass the device to the container, and add the group that owns it.")
    sys.exit(supervise())
