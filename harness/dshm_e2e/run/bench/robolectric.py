"""The baseline for the embedded phone: one start of the app on Robolectric as it comes."""

import time
from pathlib import Path

from dshm_e2e.core import toolchain
from dshm_e2e.core.sources import ANDROID
from dshm_e2e.phone.apk import build, jvm, kotlin, maven
from dshm_e2e.phone.embedded.process.image import OPENS


class DefaultStart:
    """The JVM's default flags, Robolectric's default modes, and the jars as they are published."""

    def __init__(self, scratch: Path) -> None:
        app = build.app()
        libraries = [*maven.libraries(ANDROID / "runtime"), *maven.tool(ANDROID, "platform")]
        test = kotlin.compiled(ANDROID, "baseline", ANDROID / "baseline", libraries)
        config = scratch / "classes/com/android/tools/test_config.properties"
        config.parent.mkdir(parents=True)
        config.write_text(
            f"android_merged_manifest={app.manifest}\n"
            f"android_resource_apk={app.resources}\n"
            f"android_custom_package={app.package}\n"
        )
        (platform,) = maven.tool(ANDROID, "instrumented-platform")
        self._command = [
            *(str(jvm.program("java")), *jvm.QUIET, *OPENS, f"-Djava.io.tmpdir={scratch}"),
            *("-Drobolectric.offline=true", f"-Drobolectric.dependency.dir={platform.parent}"),
            *("-cp", jvm.joined([test, scratch / "classes", *app.classpath, *libraries])),
            *("org.junit.runner.JUnitCore", "DefaultStart"),
        ]
        self.seconds()  # the first start unpacks Robolectric's assets

    def seconds(self) -> float:
        started = time.perf_counter()
        toolchain.run(self._command)
        return time.perf_counter() - started
