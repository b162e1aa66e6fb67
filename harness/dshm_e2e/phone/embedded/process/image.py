"""What a JVM needs to become a process of the phone, and the command that starts one."""

import socket
import subprocess
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from dshm_e2e.core import Broken, cache
from dshm_e2e.core.sources import ANDROID
from dshm_e2e.phone.apk import build, jvm
from dshm_e2e.phone.apk.build import AppBuild, RuntimeBuild
from dshm_e2e.phone.embedded.system import manifest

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
    "-XX:+UseTransparentHugePages",
    "-Xms256m",
    "-Xmn32m",
    "-Xmx1g",
    "-XX:-UsePerfData",
    *jvm.QUIET,
    *OPENS,
    "-Djdk.reflect.useNativeAccessorOnly=true",
    "-Duser.timezone=UTC",
    "-Drobolectric.offline=true",
    "-Drobolectric.installFakeMediaProvider=false",
    "-Drobolectric.windowManager.useRequestedSize=true",
)
_BARE_MANIFEST = """<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="{0.package}">
<uses-sdk android:minSdkVersion="{0.target_sdk}" android:targetSdkVersion="{0.target_sdk}"/><application/></manifest>"""


@dataclass(frozen=True)
class JvmImage:
    app: AppBuild
    runtime: RuntimeBuild
    warmed: Path
    """Holds the class-data archive and Robolectric's unpacked assets."""
    on_lan: bool = False

    @property
    def font(self) -> Path:
        return self.warmed / "font.ttf"

    def command(self, scratch: Path) -> list[str]:
        """Furnishes the process's own temporary directory, and returns the command that runs in it."""
        (scratch / ASSETS).symlink_to(self.warmed / ASSETS)
        archive = f"-XX:SharedArchiveFile={self.warmed / 'classes.jsa'}"
        return _command(self.app, self.runtime, scratch, archive, f"-Ddshm.lan={self.on_lan}")


def prepare(sources: Path = ANDROID) -> JvmImage:
    """Builds whatever is not in the cache yet."""
    app, runtime = build.app(sources), build.runtime(sources)
    # The archive holds none of the app's classes, so a changed app keeps it.
    inputs = [jvm.joined(runtime.classpath), str(jvm.program("java")), *FLAGS]
    return JvmImage(app, runtime, cache.entry("phone-image", inputs, lambda target: _warm(app, runtime, target)))


def _warm(app: AppBuild, runtime: RuntimeBuild, target: Path) -> None:
    """Runs one spare, whose system is gone from the start, and keeps what it loaded."""
    ours, theirs = socket.socketpair()
    with ours, theirs, tempfile.TemporaryDirectory(dir=target) as name:
        ours.shutdown(socket.SHUT_WR)
        command = _command(app, runtime, Path(name), f"-XX:ArchiveClassesAtExit={target / 'classes.jsa'}")
        done = subprocess.run(
            command, stdin=theirs.fileno(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        if done.returncode:
            raise Broken(f"The embedded phone's runtime did not start:\n{done.stdout[-8000:]}")
        (Path(name) / ASSETS).rename(target / ASSETS)
    (fonts,) = (jar for jar in runtime.classpath if jar.name.startswith("nativeruntime-dist"))
    (target / "font.ttf").write_bytes(zipfile.Path(fonts, FONT).read_bytes())


def _command(app: AppBuild, runtime: RuntimeBuild, scratch: Path, *flags: str) -> list[str]:
    # Robolectric would instantiate the receivers of the real one. The package manager reads the APK's.
    (scratch / "AndroidManifest.xml").write_text(_BARE_MANIFEST.format(manifest.parse(app.manifest.read_bytes())))
    (scratch / "hosts").write_text("127.0.0.1 localhost\n")
    properties = {
        "java.io.tmpdir": scratch,
        # No other name resolves, so not even a DNS query leaves the computer.
        "jdk.net.hosts.file": scratch / "hosts",
        "robolectric.dependency.dir": runtime.platform_dir,
        "android_merged_manifest": scratch / "AndroidManifest.xml",
        "android_resource_apk": app.resources,
        "android_custom_package": app.package,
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
