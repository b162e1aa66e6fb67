"""Apps that we did not write, on the embedded phone."""

import pytest

from dshm_e2e.core import toolchain


@pytest.fixture(scope="session")
def api_demos():
    """The APK of Appium's own test app."""
    return toolchain.npm("apidemos", "android-apidemos@5.0.0") / "node_modules/android-apidemos/apks/ApiDemos-debug.apk"
