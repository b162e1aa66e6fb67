import shutil

import pytest

from dshm_e2e.core.sources import ANDROID

MANIFEST = '<manifest package="dev.small"><application/></manifest>'


@pytest.fixture
def small_app(tmp_path):
    """Makes an `android/` tree whose app is one Kotlin file."""

    def make(code, test=None):
        sources = shutil.copytree(ANDROID, tmp_path / "android", ignore=shutil.ignore_patterns("src"))
        files = {
            "main/AndroidManifest.xml": MANIFEST,
            "main/res/values/strings.xml": '<resources><string name="hello">Hello</string></resources>',
            "main/kotlin/Small.kt": code,
            "test/kotlin/SmallTest.kt": test or "",
        }
        for name, text in files.items():
            path = sources / "app" / "src" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return sources

    return make
