"""Builds the example's APK with no Android SDK, and prints its path. Your own app needs none of this: bring its APK."""

import shutil
from pathlib import Path

from lxml import etree

from dshm_e2e.core import cache, toolchain
from dshm_e2e.core.sources import ANDROID
from dshm_e2e.phone.apk import jvm, kotlin, maven, packaging, resources, signing
from dshm_e2e.phone.apk.diagnostics import check

APP = Path(__file__).parent / "app"
MIN_SDK = "29"
LEVELS = ("--property", f"MIN_SDK_VERSION={MIN_SDK}", "--property", "TARGET_SDK_VERSION=36")


def apk(app: Path = APP) -> Path:
    """Shrunk by R8, as apps ship, and signed with this machine's debug key."""
    archives = _unpacked([file for file in _fetched(app, "libraries") if file.suffix == ".aar"])
    jars = [file for file in _fetched(app, "libraries") if file.suffix == ".jar"]
    jars += [*_within(archives, "classes.jar"), *_within(archives, "libs/*.jar")]
    linked = _linked(app, _merged_manifest(app, archives), archives)
    libraries = [_r_classes(linked / "java"), *jars]
    rules = [app / "shrinking.pro", linked / "keep.pro", *_within(archives, "proguard.txt")]
    shrunk = _shrunk([_compiled(app, libraries), *libraries], rules)
    native = {f"lib/{file.parent.name}/{file.name}": file.read_bytes() for file in _within(archives, "jni/*/*.so")}
    unsigned = packaging.packed(linked / "resources.apk", packaging.bundled_files([shrunk]) | native)
    return signing.signed(ANDROID, unsigned, signing.debug_keystore(), "outbox.apk")


def _fetched(app: Path, configuration: str) -> list[Path]:
    """The files of a configuration in `build.gradle`. Maven cannot resolve Compose's libraries."""
    version = etree.parse(ANDROID / "pom.xml").findtext(".//{*}kotlin.version")
    inputs: list[cache.Input] = [app / "build.gradle", str(version)]

    def build(target: Path) -> None:
        shutil.copy(app / "build.gradle", target)
        (target / "settings.gradle").touch()
        gradle = toolchain.conda("gradle", "gradle=9.3.1", "openjdk=25") / "bin" / "gradle"
        env = maven.environment()
        options = [f"-PkotlinVersion={version}", f"-Dorg.gradle.jvmargs={env['MAVEN_OPTS']}", "--no-daemon"]
        home = f"--gradle-user-home={cache.root() / 'gradle'}"
        check("Fetching the libraries", [gradle, *options, home, "fetch"], env=env, cwd=target)

    listing = cache.entry("example-libraries", inputs, build) / f"{configuration}.txt"
    return [Path(line) for line in listing.read_text().splitlines()]


def _unpacked(archives: list[Path]) -> list[Path]:
    def build(target: Path) -> None:
        for number, archive in enumerate(archives):
            jvm.unpack(target / f"{number:03}-{archive.stem}", archive)

    return sorted(cache.entry("example-archives", [jvm.joined(archives)], build).iterdir())


def _within(archives: list[Path], pattern: str) -> list[Path]:
    return [file for archive in archives for file in sorted(archive.glob(pattern))]


def _merged_manifest(app: Path, archives: list[Path]) -> Path:
    """The libraries' manifests bring WorkManager's services and receivers, and the provider that starts it."""
    manifest, others = app / "AndroidManifest.xml", jvm.joined(_within(archives, "AndroidManifest.xml"))
    merger = _fetched(app, "manifestMerger")

    def build(target: Path) -> None:
        options: list[str | Path] = ["--main", manifest, "--libs", others, "--remove-tools-declarations"]
        options += [*LEVELS, "--out", target / manifest.name]
        check("Merging the manifests", jvm.java(merger, "com.android.manifmerger.Merger", *options))

    return cache.entry("example-manifest", [manifest, others, *LEVELS, jvm.joined(merger)], build) / manifest.name


def _linked(app: Path, manifest: Path, archives: list[Path]) -> Path:
    """Holds `resources.apk`, an `R` class for the app and for each library, and the rules that keep what XML names."""
    aapt2, (platform,) = resources.aapt2(ANDROID), maven.tool(ANDROID, "platform")
    users = [symbols.parent for symbols in _within(archives, "R.txt") if symbols.stat().st_size]
    packages = [etree.parse(archive / "AndroidManifest.xml").getroot().attrib["package"] for archive in users]
    # The later of two layers wins, and a library is listed before those that it builds on.
    layers = [*reversed(_within(archives, "res")), app / "res"]

    def build(target: Path) -> None:
        link: list[str | Path] = [aapt2, "link", "-I", platform, "--manifest", manifest, "--auto-add-overlay"]
        for number, layer in enumerate(layers):
            check(f"Compiling {layer}", [aapt2, "compile", "--dir", layer, "-o", target / f"{number}.zip"])
            link += ["-R", target / f"{number}.zip"]
        link += ["--java", target / "java", "--extra-packages", ":".join(packages), "--proguard", target / "keep.pro"]
        check("Linking resources", [*link, "--no-proguard-location-reference", "-o", target / "resources.apk"])

    return cache.entry("example-resources", [manifest, app / "res", jvm.joined([aapt2, platform, *archives])], build)


def _r_classes(java: Path) -> Path:
    def build(target: Path) -> None:
        javac: list[str | Path] = [jvm.program("javac"), "--release", kotlin.JAVA_RELEASE, "-d", target / "classes"]
        check("Compiling R", [*javac, *java.rglob("R.java")])
        jvm.pack(target / "R.jar", [target / "classes"])

    return cache.entry("example-r", [java], build) / "R.jar"


def _compiled(app: Path, libraries: list[Path]) -> Path:
    compiler, (compose,) = maven.tool(ANDROID, "kotlinc"), _fetched(app, "composeCompiler")
    options = ["-no-stdlib", "-no-reflect", f"-Xjdk-release={kotlin.JAVA_RELEASE}", f"-Xplugin={compose}"]
    options += ["-classpath", jvm.joined([*libraries, *maven.tool(ANDROID, "platform")])]

    def build(target: Path) -> None:
        check("Compiling", jvm.java(compiler, kotlin.COMPILER, *options, "-d", target / "app.jar", app / "kotlin"))

    return cache.entry("example-code", [app / "kotlin", *options], build) / "app.jar"


def _shrunk(classpath: list[Path], rules: list[Path]) -> Path:
    """A zip of the dex files and of the files that the libraries read from their jars."""
    r8, (platform,) = maven.tool(ANDROID, "d8"), maven.tool(ANDROID, "platform")
    options: list[str | Path] = ["--release", "--min-api", MIN_SDK, "--lib", platform, "--lib", toolchain.java_home()]

    def build(target: Path) -> None:
        keep = [part for file in rules for part in ("--pg-conf", file)]
        output: list[str | Path] = ["--output", target / "shrunk.zip", "--pg-map-output", target / "mapping.txt"]
        check("Shrinking", jvm.java(r8, "com.android.tools.r8.R8", *options, *keep, *output, *classpath))

    return cache.entry("example-dex", [*rules, *map(str, [*r8, *options, *classpath])], build) / "shrunk.zip"


if __name__ == "__main__":
    print(apk())
