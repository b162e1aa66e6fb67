"""The checks that Maven runs on the app's compiled classes."""

import shutil
import tempfile
from pathlib import Path

from dshm_e2e.phone.apk import build, jvm, kotlin, maven
from dshm_e2e.phone.apk.diagnostics import check
from dshm_e2e.phone.apk.resources import MIN_SDK


def unit_tests(sources: Path, only: str | None = None) -> str:
    """Runs the app's JUnit tests, or those that match Surefire's pattern `only`, and returns Surefire's account."""
    code, r_jar, *_ = build.app(sources).classpath
    test = sources / "app" / "src" / "test"
    classpath = [code, r_jar, *maven.libraries(sources / "app", "test"), *maven.tool(sources, "platform")]
    tests = kotlin.compiled(sources, "app-tests", test / "kotlin", classpath, friend=code)
    with tempfile.TemporaryDirectory() as directory:
        work = Path(directory)
        jvm.unpack(work / "classes", code, r_jar)
        jvm.unpack(work / "test-classes", tests)
        if (test / "resources").is_dir():
            shutil.copytree(test / "resources", work / "test-classes", dirs_exist_ok=True)
        command = maven.command(sources / "app", work, "surefire:test", *([f"-Dtest={only}"] if only else []))
        return check("The app's unit tests", command, env=maven.environment())


def api_level(sources: Path) -> None:
    """Refuses a use of what the oldest supported Android lacks, outside code that is marked `@TargetApi`."""
    classpath = [*build.app(sources).classpath, *maven.tool(sources, "platform")]
    with tempfile.TemporaryDirectory() as directory:
        work = Path(directory)
        jvm.unpack(work / "classes", *classpath[:2])
        check("Finding inherited calls", jvm.java(classpath, sources / "tools" / "Rebinder.java", work / "classes"))
        command = maven.command(sources / "app", work, "--quiet", "animal-sniffer:check")
        doing = f"The check for API {MIN_SDK} (test Build.VERSION.SDK_INT and mark the code @TargetApi)"
        check(doing, command, env=maven.environment())
