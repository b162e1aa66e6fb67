"""Running the JDK's programs, and the jars that they read."""

import os
import shutil
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from dshm_e2e.core import cache, toolchain

# Build tools end before the optimising compiler and a parallel collector would pay off.
SHORT_LIVED = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms256m", "-XX:-UsePerfData")
QUIET = ("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow")


def program(name: str) -> Path:
    return toolchain.java_home() / "bin" / name


def joined(classpath: Iterable[Path]) -> str:
    return os.pathsep.join(map(str, classpath))


def java(classpath: Iterable[Path], main: str | Path, *arguments: str | Path) -> list[str | Path]:
    """The command that runs a class, or a Java source file."""
    return [program("java"), *SHORT_LIVED, *QUIET, "-cp", joined(classpath), main, *arguments]


def tool(source: Path, libraries: Sequence[Path], *arguments: str | Path) -> list[str | Path]:
    """The command that runs a program of one Java file, which is compiled once and not at every start."""

    def build(target: Path) -> None:
        flags = [f"-J{flag}" for flag in SHORT_LIVED]
        toolchain.run([program("javac"), *flags, "-cp", joined(libraries), "-d", target, source])

    return java([cache.entry("java-tool", [source, joined(libraries)], build), *libraries], source.stem, *arguments)


def pack(jar: Path, directories: Sequence[Path]) -> None:
    """Equal files give an equal jar, so that what is keyed by its bytes is not built again."""
    with zipfile.ZipFile(jar, "w") as archive:
        for directory in directories:
            for file in sorted(path for path in directory.rglob("*") if path.is_file()):
                archive.writestr(zipfile.ZipInfo(file.relative_to(directory).as_posix()), file.read_bytes())


def unpack(directory: Path, *jars: Path) -> None:
    for jar in jars:
        shutil.unpack_archive(jar, directory, "zip")
