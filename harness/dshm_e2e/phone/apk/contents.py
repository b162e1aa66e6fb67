"""What a phone takes from an APK, ours or anybody's: its code, here as JVM classes, and who signed it."""

import functools
import itertools
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from dshm_e2e.core import Broken, cache, toolchain
from dshm_e2e.core.sources import ANDROID
from dshm_e2e.phone.apk import jvm, kotlin, maven

DEX_MAGICS = tuple(b"dex\n%03d\0" % version for version in (35, 37, 38, 39, 40))
FAILURES_SHOWN = 20
# The translator's exit status when the input is at fault.
_REFUSED = 3


class BadDex(Broken):
    """An APK's code is damaged."""


class Unsigned(Broken):
    """An APK has no signature that Android accepts."""


def classes(apk: Path) -> list[Path]:
    """One jar for each dex file. No class is in two of them, and none is one that the platform has."""
    dexes = _dex_files(apk)
    if not dexes:
        return []
    (platform,) = maven.tool(ANDROID, "platform")
    tools = jvm.joined([*_translator(), platform])
    keys = {name: [tools, cache.digest([content])] for name, content in dexes.items()}

    def build(target: Path) -> None:
        kept = [name for name, key in keys.items() if cache.location("dex-classes", key).exists()]
        _translate(apk, dexes, platform, kept, target)
        for fresh in target.glob("independent/*"):
            cache.adopt("dex-classes", keys[fresh.name], fresh)
        _tell_failures(apk, directories(target))

    def directories(entry: Path) -> list[Path]:
        """A dex file whose translation owes nothing to the others is kept by its own content, for any APK."""
        return [entry / name if (entry / name).exists() else cache.location("dex-classes", keys[name]) for name in keys]

    entry = cache.entry("apk-classes", itertools.chain(*keys.values()), build)
    return [directory / "classes.jar" for directory in directories(entry)]


def signers(apk: Path) -> frozenset[str]:
    """The SHA-256 digests of the signing certificates, once the signature is verified as Android 16 does it."""

    def build(target: Path) -> None:
        if refusal := _run("Signers", apk, target / "signers"):
            raise Unsigned(f"{apk.name} has no valid signature: {refusal}. Build and sign it again.")

    entry = cache.entry("apk-signers", [apk, jvm.joined(_translator())], build)
    return frozenset((entry / "signers").read_text().split())


def dex_names() -> Iterator[str]:
    """In the order in which Android looks for them. It stops at the first that is missing."""
    return (f"classes{number if number > 1 else ''}.dex" for number in itertools.count(1))


def _dex_files(apk: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(apk) as archive:
            names = itertools.takewhile(archive.namelist().__contains__, dex_names())
            return {name: archive.read(name) for name in names}
    except (zipfile.BadZipFile, zlib.error) as error:
        raise _damaged(apk, str(error)) from None


def _translate(apk: Path, dexes: Mapping[str, bytes], platform: Path, kept: list[str], target: Path) -> None:
    with tempfile.TemporaryDirectory() as directory:
        for name, content in dexes.items():
            if not content.startswith(DEX_MAGICS):
                raise _damaged(apk, f"{name} starts with {content[:8]!r}, so it is no dex file of version 35 to 40")
            if int.from_bytes(content[8:12], "little") != zlib.adler32(content[12:]):
                raise _damaged(apk, f"{name} does not match its checksum")
            Path(directory, name).write_bytes(content)
        if refusal := _run("Translate", platform, target, ",".join(kept), *(Path(directory, name) for name in dexes)):
            raise _damaged(apk, refusal)


def _damaged(apk: Path, cause: str) -> BadDex:
    return BadDex(f"The code in {apk.name} is damaged: {cause}. Build or fetch the APK again.")


def _tell_failures(apk: Path, directories: list[Path]) -> None:
    lists = [directory / "failures" for directory in directories]
    failures = [line for file in lists for line in file.read_text(encoding="utf-8").splitlines()]
    if failures:
        heading = f"warning: {len(failures)} of the methods in {apk.name} will throw an error if they are called."
        where = f"All of them are listed in the files named `failures` in {cache.root()}."
        print(
            heading, *failures[:FAILURES_SHOWN], *[where] * (len(failures) > FAILURES_SHOWN), sep="\n", file=sys.stderr
        )


def _run(program: str, *arguments: str | Path) -> str | None:
    """Returns the reason, if the program refuses its input."""
    done = toolchain.attempt(jvm.java(_translator(), f"dev.dshmobile.translator.{program}", *arguments))
    if done.returncode not in (0, _REFUSED):
        raise Broken(f"The translator's {program} exited with {done.returncode}:\n{done.stdout[-4000:]}")
    return done.stdout.strip().rpartition("\n")[2].rstrip(".") if done.returncode else None


@functools.cache
def _translator() -> list[Path]:
    """Always the harness's own, whichever tree the app comes from."""
    module = ANDROID / "translator"
    libraries = maven.libraries(module)
    code = module / "src" / "main" / "kotlin"
    return [kotlin.compiled(ANDROID, "translator", code, libraries, java_release="25"), *libraries]
