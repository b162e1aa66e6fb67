"""An unsigned APK: the resources, the code as dex, and the files that the libraries read from their jars."""

import re
import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path

from dshm_e2e.core import cache
from dshm_e2e.phone.apk import contents, dexing
from dshm_e2e.phone.apk.diagnostics import BuildFailed

SERVICES = "META-INF/services/"
_FOR_BUILD_TOOLS = re.compile(r".*(/|\.class|\.kotlin_\w+)|META-INF/(?!services/).*|DebugProbesKt\.bin")


def unsigned_apk(sources: Path, resources: Path, classpath: Sequence[Path]) -> Path:
    dexes = dexing.dex_files(sources, classpath)
    files = {name: dex.read_bytes() for name, dex in zip(contents.dex_names(), dexes, strict=False)}
    return packed(resources, files | bundled_files(classpath))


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
