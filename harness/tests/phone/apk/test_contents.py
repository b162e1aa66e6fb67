import hashlib
import os
import re
import shutil
import zipfile
import zlib
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.serialization import Encoding, pkcs12

from dshm_e2e.core import cache, toolchain
from dshm_e2e.core.sources import ANDROID
from dshm_e2e.phone.apk import contents, jvm, maven, resources, signing
from dshm_e2e.phone.apk.contents import BadDex, Unsigned

SPECIMEN = Path(__file__).with_name("specimen") / "Main.java"
SHAPES = ("Named", "Shape", "Square", "Cube", "Circle")
# `Main.marked`: const v0, 0x12345678; return v0
MARKED = bytes.fromhex("1400 78563412 0f00")
SHRINKING = """
-keep class Main { public static void main(...); }
-keep,allowoptimization class Shape, Square, Cube, Circle
-keepclassmembers class * { java.lang.String name(); }
-dontwarn **
"""


def compiled(source=SPECIMEN):
    def build(target):
        (target / "Texts.java").write_text(f'class Texts {{ static final String LONG = "{"ab" * 20_000}"; }}')
        toolchain.run([jvm.program("javac"), "--release", "17", "-d", target, source, target / "Texts.java"])

    return cache.entry("specimen-classes", [source], build)


def converted(tool, *arguments):
    """The directory in which one of R8's programs has put its dex."""

    def build(target):
        options = ["--min-api", "26", "--lib", toolchain.java_home(), "--output", target]
        options += ["--pg-map-output", target / "mapping"] if tool == "R8" else []
        toolchain.run(jvm.java(maven.tool(ANDROID, "d8"), f"com.android.tools.r8.{tool}", *options, *arguments))

    return cache.entry("specimen-dex", [tool, *arguments], build)


def dex(*files):
    return (converted("D8", "--classpath", compiled(), *files) / "classes.dex").read_bytes()


def shapes():
    return dex(*(compiled() / f"{name}.class" for name in SHAPES))


def main():
    return dex(*sorted(compiled().glob("Main*.class")))


def run(classpath, part):
    """The JVM verifies, so a class that is not sound does not even load."""
    return toolchain.attempt(jvm.java(classpath, "Main", part)).stdout


def names(jar):
    return {name.removesuffix(".class") for name in zipfile.ZipFile(jar).namelist()}


def resealed(content):
    return content[:8] + zlib.adler32(content[12:]).to_bytes(4, "little") + content[12:]


@pytest.fixture
def apk(tmp_path):
    def make(*dexes, **others):
        numbered = {f"classes{number if number > 1 else ''}": content for number, content in enumerate(dexes, 1)}
        with zipfile.ZipFile(tmp_path / "app.apk", "w") as archive:
            for name, content in (numbered | others).items():
                archive.writestr(f"{name}.dex", content)
        return tmp_path / "app.apk"

    return make


@pytest.fixture
def shrunk(tmp_path):
    (tmp_path / "rules").write_text(SHRINKING)
    return converted("R8", "--pg-conf", tmp_path / "rules", *sorted(compiled().glob("*.class")))


@pytest.mark.parametrize("part", ["objects", "handlers", "arrays", "text", "reflection", "crash"])
def test_code_in_two_dex_files_does_what_it_did_before(apk, part):
    assert run(contents.classes(apk(shapes(), main())), part) == run([compiled()], part)


@pytest.mark.parametrize("apart", [False, True], ids=["one dex file", "a dex file for each class"])
def test_constructors_that_r8_inlined_work(apk, shrunk, apart):
    directory = converted("D8", "--file-per-class", shrunk / "classes.dex") if apart else shrunk
    jars = contents.classes(apk(*(file.read_bytes() for file in sorted(directory.rglob("*.dex")))))

    assert run(jars, "objects") == run([compiled()], "objects")
    assert any(b"Ljava/lang/Void;)V" in jar.read_bytes() for jar in jars), "R8 inlined no constructor"


def test_a_crash_in_shrunk_code_is_retraced_to_its_lines(apk, shrunk, tmp_path):
    (tmp_path / "trace").write_text(run(contents.classes(apk((shrunk / "classes.dex").read_bytes())), "crash"))
    retrace = jvm.java(maven.tool(ANDROID, "d8"), "com.android.tools.r8.retrace.Retrace", shrunk / "mapping")

    assert toolchain.run([*retrace, tmp_path / "trace"]) == run([compiled()], "crash")


def test_a_class_that_is_nowhere_hurts_only_the_code_that_reaches_it(apk):
    jars = contents.classes(apk(shapes(), main()))
    assert "Absent" not in names(jars[0]) | names(jars[1])

    as_on_the_phone = ["-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"]
    program, *rest = jvm.java(jars, "Main", "missing")
    assert toolchain.run([program, *as_on_the_phone, *rest]) == "circle\n"


def test_a_dex_file_that_needs_no_other_is_translated_once_for_all_apks(apk):
    assert contents.classes(apk(shapes(), main()))[0] == contents.classes(apk(shapes()))[0]


def test_a_dex_file_that_needs_another_is_translated_again_when_that_one_changes(apk):
    alone = contents.classes(apk(main()))
    together = contents.classes(apk(main(), shapes()))

    assert alone[0].read_bytes() != together[0].read_bytes()
    assert run(together, "objects") == run([compiled()], "objects")


def test_the_first_definition_wins_and_a_gap_ends_the_dex_files(apk):
    first, second = contents.classes(apk(dex(compiled() / "Named.class"), shapes(), classes4=main()))
    assert (names(first), names(second)) == ({"Named"}, set(SHAPES) - {"Named"})


def test_the_platforms_classes_win(apk, tmp_path):
    (tmp_path / "Log.java").write_text("package android.util; class Log {} class Newer {}")
    (jar,) = contents.classes(apk(dex(*sorted(compiled(tmp_path / "Log.java").glob("android/util/*")))))
    assert names(jar) == {"android/util/Newer"}


def test_an_apk_may_have_no_code(apk):
    assert contents.classes(apk()) == []


@pytest.mark.parametrize("ending", ["0e00", "7300"], ids=["returns nothing", "unknown instruction"])
def test_an_unsound_method_is_announced_and_throws_its_name(apk, capsys, ending):
    assert main().count(MARKED) == 1
    unsound = main().replace(MARKED, MARKED[:-2] + bytes.fromhex(ending))
    # Nothing reads the digest in the header, and a new one keeps an earlier run's translation out of the way.
    unsound = unsound[:12] + os.urandom(20) + unsound[32:]

    jars = contents.classes(apk(shapes(), resealed(unsound)))

    complaint = "The embedded phone could not translate Main.marked()I from dex"
    assert complaint in capsys.readouterr().err
    assert f"java.lang.Error: {complaint}" in run(jars, "marked")
    assert run(jars, "handlers") == "-1 -2\n"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: b"", "is no dex file"),
        (lambda content: content[:-1], "does not match its checksum"),
        (lambda content: resealed(content[:500]), "cannot be read"),
    ],
)
def test_a_damaged_dex_file_is_named(apk, damage, cause):
    with pytest.raises(BadDex, match=rf"classes2\.dex .*{cause}"):
        contents.classes(apk(shapes(), damage(main())))


@pytest.fixture
def unsigned(small_app):
    return resources.linked(small_app(""), "release").apk


@pytest.fixture
def signed(unsigned):
    return signing.signed(ANDROID, unsigned, signing.debug_keystore(), "small.apk")


def test_the_signer_is_the_digest_of_its_certificate(signed):
    keystore = signing.debug_keystore()
    certificate = pkcs12.load_key_and_certificates(keystore.path.read_bytes(), keystore.password.encode())[1]
    assert contents.signers(signed) == {hashlib.sha256(certificate.public_bytes(Encoding.DER)).hexdigest()}


def test_an_unsigned_apk_is_refused(unsigned):
    with pytest.raises(Unsigned, match=re.escape("Missing META-INF/MANIFEST.MF")):
        contents.signers(unsigned)


def test_an_apk_that_was_changed_after_signing_is_refused(signed, tmp_path):
    assert b"Hello" in signed.read_bytes()
    (tmp_path / "changed.apk").write_bytes(signed.read_bytes().replace(b"Hello", b"Hullo"))
    with pytest.raises(Unsigned, match="digest mismatch"):
        contents.signers(tmp_path / "changed.apk")


def test_a_jar_signature_is_too_little_for_a_new_target(unsigned, tmp_path):
    old, keystore = shutil.copy(unsigned, tmp_path), signing.debug_keystore()
    store = ["-keystore", keystore.path, "-storepass", keystore.password]
    toolchain.run([jvm.program("jarsigner"), *store, old, "debug"])
    with pytest.raises(Unsigned, match="requires a minimum of signature scheme v2"):
        contents.signers(Path(old))


@pytest.mark.parametrize(("read", "refusal"), [(contents.classes, BadDex), (contents.signers, Unsigned)])
def test_a_file_that_is_no_archive_is_refused(tmp_path, read, refusal):
    (tmp_path / "page.apk").write_text("<html>Not found</html>")
    with pytest.raises(refusal, match=r"(?i)not a zip"):
        read(tmp_path / "page.apk")
