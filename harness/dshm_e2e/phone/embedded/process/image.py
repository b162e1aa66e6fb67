"""What a JVM needs to become a process of the phone, and the command that starts one."""

import socket
import subprocess
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from dshm_e2e.core import Broken, cache, platforms
from dshm_e2e.phone.apk import build, jvm, resources
from dshm_e2e.phone.apk.build import RuntimeBuild
from dshm_e2e.phone.embedded.system.manifest import API_LEVEL

MAIN_CLASS = "dev.dshmobile.runtime.host.MainKt"
ASSETS = "robolectric-nativeruntime-assets"
"""Fonts and ICU data, which Robolectric unpacks into the temporary directory unless it finds them there."""
FONT = "fonts/Roboto-Regular.ttf"

OPENS = [
    f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.io", "java.lang", "java.net", "jdk.internal.access")
]
"""What Robolectric needs of any JVM."""
FLAGS = (
    # A process lives for seconds, and its start is most of its cost.
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:ArchiveRelocationMode=0",
    "-XX:MaxTenuringThreshold=0",
    *platforms.large_page_flags(),
    "-Xms256m",
    "-Xmn32m",
    "-Xmx1g",
    "-XX:-UsePerfData",
    *jvm.QUIET,
    *OPENS,
    "-Djdk.reflect.useNativeAccessorOnly=true",
    "-Duser.timezone=UTC",
    "-Drobolectric.offline=true",
    "-Drobolectric.useRealAni=true",
    "-Drobolectric.installFakeMediaProvider=false",
    "-Drobolectric.windowManager.useRequestedSize=true",
)
_BARE_MANIFEST = f"""<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.blank">
<uses-sdk android:minSdkVersion="{API_LEVEL}" android:targetSdkVersion="{API_LEVEL}"/><application/></manifest>"""


@dataclass(frozen=True)
class JvmImage:
    runtime: RuntimeBuild
    warmed: Path
    """Holds the class-data archive and Robolectric's unpacked assets."""
    on_lan: bool = False

    @property
    def font(self) -> Path:
        return self.warmed / "font.ttf"

    def command(self, apk: Path, scratch: Path) -> list[str]:
        """Furnishes the process's own temporary directory, and returns the command that runs in it."""
        (scratch / ASSETS).symlink_to(self.warmed / ASSETS)
        archive = f"-XX:SharedArchiveFile={self.warmed / 'classes.jsa'}"
        return _command(apk, self.runtime, scratch, archive, f"-Ddshm.lan={self.on_lan}")


def prepare() -> JvmImage:
    """Builds whatever is not in the cache yet."""
    runtime = build.runtime()
    inputs = [jvm.joined(runtime.classpath), str(jvm.program("java")), *FLAGS]
    return JvmImage(runtime, cache.entry("phone-image", inputs, lambda target: _warm(runtime, target)))


def _warm(runtime: RuntimeBuild, target: Path) -> None:
    """Runs one spare, whose system is gone from the start, and keeps what it loaded."""
    ours, theirs = socket.socketpair()
    with ours, theirs, tempfile.TemporaryDirectory(dir=target) as name:
        ours.shutdown(socket.SHUT_WR)
        apk = resources.blank_apk(_BARE_MANIFEST, Path(name))
        command = _command(apk, runtime, Path(name), f"-XX:ArchiveClassesAtExit={target / 'classes.jsa'}")
        done = subprocess.run(
            command, stdin=theirs.fileno(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        if done.returncode:
            raise Broken(f"The embedded phone's runtime did not start:\n{done.stdout[-8000:]}")
        (Path(name) / ASSETS).rename(target / ASSETS)
    (fonts,) = (jar for jar in runtime.classpath if jar.name.startswith("nativeruntime-dist"))
    (target / "font.ttf").write_bytes(zipfile.Path(fonts, FONT).read_bytes())


def _command(apk: Path, runtime: RuntimeBuild, scratch: Path, *flags: str) -> list[str]:
    # Robolectric would instantiate the receivers of the real one. The package manager reads the APK's.
    (scratch / "AndroidManifest.xml").write_text(_BARE_MANIFEST)
    (scratch / "hosts").write_text("127.0.0.1 localhost\n")
    properties = {
        "java.io.tmpdir": scratch,
        # No other name resolves, so not even a DNS query leaves the computer.
        "jdk.net.hosts.file": scratch / "hosts",
        "robolectric.dependency.dir": runtime.platform_dir,
        "android_merged_manifest": scratch / "AndroidManifest.xml",
        "android_resource_apk": apk,
    }
    return [
        str(jvm.program("java")),
        *FLAGS,
        *flags,
        "-Xlog:cds=off",
        f"-XX:ErrorFile={scratch.parent}/crash-%p.log",
        *(f"-D{name}={value}" for name, value in properties.items()),
        *("-cp", jvm.joined(runtime.classpath)),
        MAIN_CLASS,
    ]
