"""The Kotlin compiler and ktlint."""

from collections.abc import Sequence
from pathlib import Path

from dshm_e2e.core import cache
from dshm_e2e.phone.apk import jvm, maven
from dshm_e2e.phone.apk.diagnostics import BuildFailed, check

COMPILER = "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"
# Against a newer class library Kotlin would bind calls such as `removeLast` to methods that older phones lack.
JAVA_RELEASE = "11"
# D8 turns `invokedynamic` into plain classes. A JVM would generate those at every start of the embedded phone.
AS_ON_ANDROID = ("-Xlambdas=class", "-Xsam-conversions=class", "-Xstring-concat=inline")


def compiled(
    sources: Path,
    name: str,
    code: Path,
    classpath: Sequence[Path],
    *,
    friend: Path | None = None,
    java_release: str = JAVA_RELEASE,
) -> Path:
    """A jar of the Kotlin files under `code`, which may use what is `internal` to the jar `friend`."""
    compiler = maven.tool(sources, "kotlinc")
    (serialization,) = maven.tool(sources, "serialization")
    options = ["-no-stdlib", "-no-reflect", f"-Xjdk-release={java_release}", f"-Xplugin={serialization}"]
    options += [*AS_ON_ANDROID, "-module-name", name, "-classpath", jvm.joined(classpath)]
    options += [f"-Xfriend-paths={friend}"] if friend else []
    fingerprint = cache.digest([code])

    def build(target: Path) -> None:
        check(f"Compiling {code}", jvm.java(compiler, COMPILER, *options, "-d", target / f"{name}.jar", code))
        if cache.digest([code]) != fingerprint:
            raise BuildFailed(f"{code} changed while it was being compiled. Build again.")

    # The jars' paths stand for their contents: each holds a version or a hash.
    return cache.entry(f"{name}-code", [fingerprint, jvm.joined(compiler), *options], build) / f"{name}.jar"


def lint(sources: Path, *, fix: bool = False) -> None:
    """Checks the style of all Kotlin, the examples' too. With `fix`, it first corrects what a machine can."""
    options = ["--relative", *(["--format"] if fix else []), *(f"{top}/**/*.kt" for top in (sources.name, "examples"))]
    check("ktlint", jvm.java(maven.tool(sources, "ktlint"), "com.pinterest.ktlint.Main", *options), cwd=sources.parent)
