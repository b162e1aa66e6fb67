"""The steps that need a small disk, a held write or shifted clocks, which some lanes, machines and users lack."""

from dshm_e2e.core import platforms, volume


def on(lane: str) -> set[str]:
    preloaded = {"sleep", "app-write-fails", "plugin-write-fails"}
    return _of_disks(lane) | (set() if lane == "local" and platforms.is_linux() else preloaded)


def _of_disks(lane: str) -> set[str]:
    of_the_computer = {"computer-full", "computer-power-loss"}
    of_the_phone = set() if lane == "emulator" else {"phone-full", "phone-power-loss"}
    mounting = of_the_phone | of_the_computer
    if volume.obstacle():
        return mounting
    unforgetful = set() if volume.may_use_loop_devices() else {name for name in mounting if "power" in name}
    return unforgetful | (set() if lane == "local" else of_the_computer)
