"""`pm install`, the one program that takes its time."""

from pathlib import Path

from dshm_e2e.phone.embedded.process.installer import Installer
from dshm_e2e.phone.embedded.shell.exits import EXCEPTION, USAGE, ShellExit
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.packages import InstallFailed, InstallOptions

FLAGS = {
    "-r": {},
    "-R": {"replace": False},
    "-t": {"allow_test": True},
    "-d": {"allow_downgrade": True},
    "-g": {"grant_all": True},
    "--bypass-low-target-sdk-block": {"allow_low_target": True},
}


async def run(android: Android, installer: Installer, flags: list[str], path: str) -> str:
    if unknown := set(flags) - set(FLAGS):
        raise ShellExit(USAGE, f"The embedded phone does not know `pm install {min(unknown)}`")
    options = InstallOptions(**{name: value for flag in flags for name, value in FLAGS[flag].items()})
    try:
        installer.install(await installer.read(_file(android, path)), options)
    except InstallFailed as refusal:
        raise ShellExit(1, str(refusal)) from None
    return "Success\n"


def _file(android: Android, path: str) -> Path:
    installed = {app.code_path: app.package.file for app in android.apps.values()}
    file = installed.get(path) or android.shared.files.place(path)
    if file is None or not file.exists():
        cure = "Consider using a file under /data/local/tmp/"
        raise ShellExit(EXCEPTION, f"Error: Unable to open file: {path}\n{cure}")
    return file
