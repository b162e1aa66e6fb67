"""D8, for the debug build. It makes dex in parts, so that an edit costs only the part that it changed."""

import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from dshm_e2e.core import cache, toolchain
from dshm_e2e.phone.apk import jvm, maven
from dshm_e2e.phone.apk.diagnostics import check
from dshm_e2e.phone.apk.resources import MIN_SDK


def dex_files(sources: Path, classpath: Sequence[Path]) -> list[Path]:
    """The libraries come first and name nothing of the app's, so their translation is kept from build to build."""
    libraries = maven.libraries(sources / "app")
    packages = _by_package([jar for jar in classpath if jar not in libraries])
    return [
        *_dexed(sources, "libraries-dex", [libraries], []),
        *_dexed(sources, "package-dex", [[jar] for jar in packages], libraries),
    ]


def target_options(sources: Path) -> list[str]:
    """They tell D8 and R8 which Android the code is for."""
    (platform,) = maven.tool(sources, "platform")
    # The platform jar has no `java.*`.
    return ["--release", "--min-api", str(MIN_SDK), "--lib", str(platform), "--lib", str(toolchain.java_home())]


def _by_package(jars: Sequence[Path]) -> list[Path]:
    """One jar for each package. Equal classes give an equal jar."""

    def build(target: Path) -> None:
        packages: defaultdict[str, dict[str, bytes]] = defaultdict(dict)
        for jar in jars:
            with zipfile.ZipFile(jar) as archive:
                for name in archive.namelist():
                    if name.endswith(".class"):
                        packages[".".join(PurePosixPath(name).parent.parts)][name] = archive.read(name)
        for package, classes in packages.items():
            with zipfile.ZipFile(target / f"package-{package}.jar", "w") as archive:
                for name in sorted(classes):
                    archive.writestr(zipfile.ZipInfo(name), classes[name])

    return sorted(cache.entry("app-packages", jars, build).iterdir())


def _dexed(sources: Path, name: str, parts: Sequence[Sequence[Path]], libraries: Sequence[Path]) -> list[Path]:
    """D8 is not shown the other parts. It would need them only to rewrite default methods, which API 26 has."""
    d8, options = maven.tool(sources, "d8"), target_options(sources)
    options += [word for library in libraries for word in ("--classpath", str(library))]
    keys = {cache.digest([jvm.joined(d8), *options, *jars]): jars for jars in parts}
    if missing := [key for key in keys if not cache.location(name, [key]).exists()]:
        with tempfile.TemporaryDirectory() as directory:
            work = Path(directory)
            for key in missing:
                (work / key).mkdir()
                words = [*options, "--output", work / key, *keys[key]]
                (work / f"{key}.txt").write_text("\n".join(map(str, words)), encoding="utf-8")
            check("Making dex", jvm.tool(sources / "tools" / "Dexer.java", d8, *work.glob("*.txt")))
            for key in missing:
                cache.adopt(name, [key], work / key)
    return [dex for key in keys for dex in sorted(cache.location(name, [key]).glob("*.dex"))]
