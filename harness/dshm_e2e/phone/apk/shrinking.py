"""R8, which shrinks a release build, and the mapping file by which its stack traces are read again."""

import functools
import re
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dshm_e2e.core import Broken, cache
from dshm_e2e.core.sources import ANDROID
from dshm_e2e.phone.apk import dexing, jvm, maven
from dshm_e2e.phone.apk.diagnostics import check

_MAP_ID = re.compile(rb"^# pg_map_id: (\w+)", re.MULTILINE)
_TRACE = re.compile(r"^.*\n(?:.*(?:\tat |Caused by: |Suppressed: |\t\.\.\. \d+ more).*(?:\n|\Z))+", re.MULTILINE)


@dataclass(frozen=True)
class ShrunkCode:
    archive: Path
    """The dex files, and the libraries' plain files with the new names of the classes that they mention."""
    mapping: Path


def shrunk(sources: Path, classpath: Sequence[Path], rules: Sequence[Path]) -> ShrunkCode:
    """R8 finds the rules inside a jar by itself. An Android library archive keeps them beside its jar."""
    r8, options = maven.tool(sources, "d8"), dexing.target_options(sources)
    rules = [file for file in (*rules, *(jar.with_name("proguard.txt") for jar in classpath)) if file.exists()]

    def build(target: Path) -> None:
        outputs: list[str | Path] = ["--output", target / "code.zip", "--pg-map-output", target / "mapping.txt"]
        inputs = [*(word for file in rules for word in ("--pg-conf", str(file))), *map(str, classpath)]
        check("Shrinking", jvm.java(r8, "com.android.tools.r8.R8", *options, *outputs, *inputs))

    entry = cache.entry("app-shrunk", [jvm.joined([*r8, *classpath]), *options, *rules], build)
    return ShrunkCode(entry / "code.zip", entry / "mapping.txt")


def mapping_place(apk: Path) -> Path:
    return apk.with_name(f"{apk.stem}-mapping.txt")


def mapping_of(apk: Path) -> Path | None:
    """The mapping file that lies beside the APK. R8 writes its id into the dex, so another build's is refused."""
    file = mapping_place(apk)
    if not file.exists():
        return None
    map_id = _MAP_ID.search(file.read_bytes())
    if map_id and map_id[1] not in zipfile.Path(apk, "classes.dex").read_bytes():
        raise Broken(f"{file} belongs to another build than {apk.name}. Replace it with that build's, or remove it.")
    return file


def retraced(log: str, mapping: Path | None) -> str:
    """The log, with the source's names and lines in its stack traces."""
    return _TRACE.sub(lambda trace: _retrace(trace[0], mapping), log) if mapping and "\tat " in log else log


@functools.cache
def _retrace(trace: str, mapping: Path) -> str:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.write(trace)
        file.flush()
        tool = jvm.java(maven.tool(ANDROID, "d8"), "com.android.tools.r8.retrace.Retrace", "--quiet")
        return check("Retracing a stack trace", [*tool, mapping, file.name])
