from dshm_e2e.phone.apk import build, dexing


def test_an_edit_changes_only_the_dex_file_of_its_package(small_app):
    sources = small_app("package one\nfun answer() = 1")
    other = sources / "app/src/main/kotlin/Other.kt"
    other.write_text('package two\nfun ask() = "before" + one.answer()')
    before = dexing.dex_files(sources, build.app(sources).classpath)

    other.write_text(other.read_text().replace("before", "edited"))
    after = dexing.dex_files(sources, build.app(sources).classpath)

    (changed,) = set(after) - set(before)
    assert b"edited" in changed.read_bytes()
    assert len(after) == len(before)
