"""The emulator lane: the compose lane, with an Android emulator and its Appium server in one more container."""

import platform
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from dshm_e2e.core.processes import Sandbox
from dshm_e2e.phone.device import Session, emulator
from dshm_e2e.phone.device.adb import AdbConsole
from dshm_e2e.run.lanes import real_phone, stack_volume
from dshm_e2e.run.lanes.compose import ComposeLane, engine, images
from dshm_e2e.run.lanes.compose.containers import Container
from dshm_e2e.run.lanes.handset import Handset
from dshm_e2e.run.options import Options

KVM = Path("/dev/kvm")
BOOT_DEADLINE_S = 600.0


def _image(options: Options) -> images.Image:
    return images.Image(
        "emulator",
        "emulator",
        ["android/emulator"],
        build_arguments={"DSHM_API_LEVEL": str(options.api_level)},
        consents={"DSHM_ACCEPT_SDK_LICENSE": "yes" if options.accept_sdk_license else "no"},
    )


class EmulatorLane(ComposeLane):
    def __init__(self, options: Options, sandbox: Sandbox) -> None:
        super().__init__(options, sandbox)
        # The emulator shares toxiproxy's network namespace, so it dials the links' own ports, not the published ones.
        self.addresses = replace(
            self.addresses,
            phone_to_relay=f"wss://{emulator.HOST_ADDRESS}:{stack_volume.RELAY_LINK_PORT}",
            phone_to_plugin=f"https://{emulator.HOST_ADDRESS}:{stack_volume.DIRECT_LINK_PORT}",
        )

    @classmethod
    def obstacles(cls, options: Options) -> list[str]:
        found = super().obstacles(options)
        if platform.machine() != "x86_64":
            found.append("The emulator's image is for x86-64. Use such a machine, or another phone with --appium URL.")
        if not KVM.exists():
            found.append(
                f"There is no {KVM}. Turn on virtualisation (nested, in a virtual machine) and load the kvm module."
            )
        if not options.accept_sdk_license and (engine.obstacles() or not _image(options).exists()):
            found.append(
                "The emulator's image holds the Android SDK. Read https://developer.android.com/studio/terms "
                "and, to accept that licence, add --accept-sdk-license."
            )
        return found

    @classmethod
    def prepare_phone(cls, options: Options) -> None:
        real_phone.apk(options)

    def launch_phone(self) -> Callable[[], Handset]:
        """The emulator starts with the project."""
        return self._await_phone

    def _await_phone(self) -> Handset:
        phone: Container = Container(self.project, "emulator", lambda: phone.state()["Health"]["Status"] == "healthy")
        phone.start(BOOT_DEADLINE_S)
        with engine.asking("find the emulator"):
            console = AdbConsole.in_container(engine.client().containers.get(phone.id))
        session = Session(f"http://{self._at('APPIUM')}", {**emulator.CAPABILITIES, **self.options.capabilities()})
        return real_phone.connect(self.options, session, console, phone.log)

    @classmethod
    def _images(cls, options: Options) -> list[images.Image]:
        return [*super()._images(options), _image(options)]

    def _variables(self) -> dict[str, str]:
        return {**super()._variables(), "COMPOSE_PROFILES": "emulator", "DSHM_KVM_GID": str(KVM.stat().st_gid)}
