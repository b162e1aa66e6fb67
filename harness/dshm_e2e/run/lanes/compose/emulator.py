"""What the emulator lane adds to the compose lane: an Android emulator and its Appium server in one more container."""

import platform
from pathlib import Path

from dshm_e2e.mobile.stack.handset import Handset
from dshm_e2e.phone.device import Session, emulator
from dshm_e2e.phone.device.adb import AdbConsole
from dshm_e2e.run.lanes import real_phone, stack_volume
from dshm_e2e.run.lanes.compose import engine, images
from dshm_e2e.run.lanes.compose.containers import Container
from dshm_e2e.run.options import Options

KVM = Path("/dev/kvm")
BOOT_DEADLINE_S = 600.0
# The emulator shares toxiproxy's network namespace, so it dials the links' own ports, not the published ones.
TO_RELAY = f"{emulator.HOST_ADDRESS}:{stack_volume.RELAY_LINK_PORT}"
TO_PLUGIN = f"{emulator.HOST_ADDRESS}:{stack_volume.DIRECT_LINK_PORT}"


def image(options: Options) -> images.DockerImage:
    return images.DockerImage(
        "emulator",
        "emulator",
        ["android/emulator"],
        build_arguments={"DSHM_API_LEVEL": str(options.api_level)},
        consents={"DSHM_ACCEPT_SDK_LICENSE": "yes" if options.accept_sdk_license else "no"},
    )


def obstacles(options: Options) -> list[str]:
    found = []
    if platform.machine() != "x86_64":
        found.append("The emulator's image is for x86-64. Use such a machine, or another phone with --appium URL.")
    if not KVM.exists():
        found.append(
            f"There is no {KVM}. Turn on virtualisation (nested, in a virtual machine) and load the kvm module."
        )
    if not options.accept_sdk_license and (engine.obstacles() or not image(options).exists()):
        found.append(
            "The emulator's image holds the Android SDK. Read https://developer.android.com/studio/terms "
            "and, to accept that licence, add --accept-sdk-license."
        )
    return found


def variables() -> dict[str, str]:
    """They make it start with the project."""
    return {"COMPOSE_PROFILES": "emulator", "DSHM_KVM_GID": str(KVM.stat().st_gid)}


def connect(options: Options, project: str, appium_url: str) -> Handset:
    phone: Container = Container(project, "emulator", lambda: phone.state()["Health"]["Status"] == "healthy")
    phone.start(BOOT_DEADLINE_S)
    with engine.asking("find the emulator"):
        console = AdbConsole.in_container(engine.client().containers.get(phone.id))
    session = Session(appium_url, {**emulator.CAPABILITIES, **options.capabilities()})
    return real_phone.connect(options, session, console, phone.log)
