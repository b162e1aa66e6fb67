"""Checks, prepares and starts the lane that the options name."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Protocol

from dshm_e2e.core import Broken, cache, certificates, platforms, progress, toolchain
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.mobile.profile import reading
from dshm_e2e.mobile.stack.handset import Handset
from dshm_e2e.mobile.stack.stack import Stack
from dshm_e2e.phone.apk import badging
from dshm_e2e.phone.conformance import probe
from dshm_e2e.run import patching
from dshm_e2e.run.coverage import probes
from dshm_e2e.run.lanes import app_under_test, conformance, embedded_phone, real_phone
from dshm_e2e.run.lanes.local import LocalLane
from dshm_e2e.run.options import Options

# The long steps of a first run, by their names in the cache.
OF_THE_LOCAL_LANE = {"go": "Go", "toxiproxy": "toxiproxy", "c": "a C compiler"}
OF_THE_PHONE = {
    "java": "the JDK",
    "platform": "Android's classes",
    "kotlinc": "the Kotlin compiler",
    "app-code": "the app's code",
    "app-apk": "the APK",
    "runtime-code": "the phone's runtime",
    "phone-image": "the phone's image",
}


class Lane(Protocol):
    def obstacles(self) -> list[str]:
        """Why it cannot run here, each with its cure."""

    def prepare(self) -> None:
        """Fetches and builds what the services need."""

    def started(self, sandbox: Sandbox) -> AbstractContextManager[Stack]:
        """In the block every service answers, and toxiproxy carries its links."""

    def own_phone(self) -> Handset | None:
        """The one that started with the services, if any did."""

    def builds(self) -> dict[str, str]:
        """What is under test, for the report: a part's name, and its command or image with a version or digest."""


@dataclass(frozen=True)
class RunningLane:
    stack: Stack
    handset: Callable[[], Handset]
    """Waits for the phone. The caller closes its device."""
    facts: dict[str, str]
    """What runs, for the report."""
    sandbox: Sandbox


def require_usable(options: Options) -> Lane:
    """Raises `Broken` with all that stands in the way."""
    if any((options.other_commands(), options.apk, options.relay_image, options.plugin_image)) and options.patch:
        raise Broken("--patch changes our own source, and cannot change another build. Leave out one of the two.")
    patching.tree(options.patch)
    probes.require_possible(options)
    lane = _lane(options)
    if obstacles := [*lane.obstacles(), *app_under_test.obstacles(options), *real_phone.obstacles(options)]:
        raise Broken("\n".join([f"The {options.lane} lane cannot run here.", *obstacles]))
    _require_profile_of_apk(options)
    return lane


def prepare(options: Options, *, with_phone: bool = False) -> Lane:
    """`started` does it too. Call it earlier to have the progress of fetching and building shown there."""
    lane = require_usable(options)
    if with_phone and (obstacles := platforms.obstacles_to_phone()):
        raise Broken("\n".join(obstacles))
    long_steps = (OF_THE_LOCAL_LANE if options.lane == "local" else {}) | (OF_THE_PHONE if with_phone else {})
    if not platforms.is_linux():
        long_steps.pop("c", None)
    have = {name for name, _ in cache.entries()}
    if not (options.apk or options.appium or options.lane == "emulator"):
        progress.expect({name: title for name, title in long_steps.items() if name not in have})
    certificates.authority()
    lane.prepare()
    if with_phone and real_phone.is_wanted(options):
        app_under_test.apk(options)
        if options.lane == "emulator":
            probe.apk()
    elif with_phone:
        app_under_test.prepared(options)
    return lane


@contextmanager
def started(options: Options, *, with_phone: bool = False) -> Iterator[RunningLane]:
    """`with_phone` starts the phone beside the services. Otherwise it starts when it is first wanted."""
    lane = prepare(options, with_phone=with_phone)
    with Sandbox() as sandbox:
        embedded = embedded_phone.EmbeddedPhone(sandbox, options)
        if with_phone and not real_phone.is_wanted(options):
            embedded.launch()
        with lane.started(sandbox) as stack:

            def handset() -> Handset:
                if options.appium:
                    dialled = (stack.addresses.phone_to_relay, stack.addresses.phone_to_plugin)
                    return real_phone.connect_other(options, dialled)
                if own := lane.own_phone():
                    return own if options.skip_conformance else conformance.vetted(own, stack, sandbox)
                return embedded.connect()

            facts = {
                "Profile": options.profile_file().described,
                **lane.builds(),
                **patching.described(options.patch),
                "DSH": stack.probe.version(),
                "toxiproxy": toolchain.TOXIPROXY.rpartition("@v")[2],
                "mitmproxy": version("mitmproxy"),
            }
            yield RunningLane(stack, handset, facts, sandbox)


def _require_profile_of_apk(options: Options) -> None:
    file = options.profile_file()
    if options.profile and "app" in file.parts:
        package = badging.examine(options.apk).package if options.apk else reading.ours().app.package
        if package != file.profile.app.package:
            cause = f"The profile {options.profile} is for {file.profile.app.package}, but the app is {package}"
            raise Broken(f"{cause}. Give its APK with --apk, or correct app.package.")


def _lane(options: Options) -> Lane:
    if options.lane == "local":
        return LocalLane(options)
    # Imported here, so that the local lane does not pay for Docker's client.
    from dshm_e2e.run.lanes.compose.lane import ComposeLane

    return ComposeLane(options)
