import pytest

from dshm_e2e.core import cache
from dshm_e2e.phone.apk import build
from dshm_e2e.phone.apk.diagnostics import BuildFailed

CODE = "val hello = dev.small.R.string.hello"


def test_a_changed_text_does_not_recompile_the_code_and_nothing_is_written_beside_the_sources(small_app):
    sources = small_app(CODE)
    untouched = cache.digest([sources])
    before = build.app(sources)
    assert cache.digest([sources]) == untouched

    strings = sources / "app/src/main/res/values/strings.xml"
    strings.write_text(strings.read_text().replace("Hello", "Hi"))
    after = build.app(sources)
    assert after.resources != before.resources
    assert after.classpath == before.classpath


def test_a_compile_error_names_its_place(small_app):
    with pytest.raises(BuildFailed, match=r"Small\.kt:2:9: error: unresolved reference 'nothing'"):
        build.app(small_app("\nval x = nothing"))


@pytest.mark.parametrize(
    ("file", "words"), [("AndroidManifest.xml", "Reading the manifest"), ("res/values/strings.xml", r"strings\.xml")]
)
def test_broken_xml_is_named(small_app, file, words):
    sources = small_app(CODE)
    (sources / "app/src/main" / file).write_text("<unclosed>")
    with pytest.raises(BuildFailed, match=words):
        build.app(sources)
