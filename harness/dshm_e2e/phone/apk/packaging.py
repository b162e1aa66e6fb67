"""An unsigned APK: the resources, the code as dex, and the files that the libraries read from their jars."""

import re
import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path

from dshm_e2e.core import cache, toolchain
from dshm_e2e.phone.apk import jvm, maven
from dshm_e2e.phone.apk.diagnostics import BuildFailed, check
from dshm_e2e.phone.apk.resources import MIN_SDK

SERVICES = "META-INF/services/"
_FOR_BUILD_TOOLS = re.compile(r".*(/|\.class|\.kotlin_\w+)|META-INF/(?!services/).*|DebugProbesKt\.bin")


def unsigned_apk(sources: Path, resources: Path, classpath: Sequence[Path]) -> Path:
    dex = _dex(sources, classpath)
    return packed(
        resources, {path.name: path.read_bytes() for path in sorted(dex.glob("*.dex"))} | bundled_files(classpath)
    )


def packed(resources: Path, files: dict[str, bytes]) -> Path:
    def build(target: Path) -> None:
        with zipfile.ZipFile(shutil.copy(resources, target / "unsigned.apk"), "a") as apk:
            for name, content in files.items():
                apk.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)

    return cache.entry("app-unsigned", [resources, *files, *files.values()], build) / "unsigned.apk"


def bundled_files(classpath: Sequence[Path]) -> dict[str, bytes]:
    """D8 keeps only classes. An APK without these files passes on a JVM, which has the jars, and fails on a phone."""
    files: dict[str, bytes] = {}
    for jar in classpath:
        with zipfile.ZipFile(jar) as archive:
            for name in archive.namelist():
                if not _FOR_BUILD_TOOLS.fullmatch(name):
                    files[name] = _merged(name, files.get(name), archive.read(name))
    return files


def _merged(name: str, earlier: bytes | None, content: bytes) -> bytes:
    if earlier is None or earlier == content:
        return content
    if name.startswith(SERVICES):
        return earlier + b"\n" + content
    raise BuildFailed(f"Two libraries bring different files named {name}, and an APK can hold only one")


def _dex(sources: Path, classpath: Sequence[Path]) -> Path:
    d8, (platform,) = maven.tool(sources, "d8"), maven.tool(sources, "platform")
    options: list[str | Path] = ["--release", "--min-api", str(MIN_SDK), "--lib", platform]
    # The platform jar has no `java.*`.
    options += ["--lib", toolchain.java_home()]

    def build(target: Path) -> None:
        check("Making dex", jvm.java(d8, "com.android.tools.r8.D8", *options, "--output", target, *classpath))

    return cache.entry("app-dex", map(str, [*d8, *options, *classpath]), build)
