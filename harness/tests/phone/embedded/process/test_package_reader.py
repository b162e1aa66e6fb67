"""APKs that aapt2 links from a manifest. They have no code."""

import zipfile

import pytest

from dshm_e2e.core.sources import ANDROID
from dshm_e2e.phone.apk import resources, signing
from dshm_e2e.phone.embedded.process import package_reader
from dshm_e2e.phone.embedded.system.packages import InstallFailed

MANIFEST = """<manifest xmlns:a="http://schemas.android.com/apk/res/android" package="dev.small" {root}>
<uses-sdk a:minSdkVersion="{min_sdk}" a:targetSdkVersion="36"/>
<application a:hasCode="{has_code}">{inside}</application></manifest>"""
FILTER = '<intent-filter><action a:name="go"/></intent-filter>'


def linked(directory, root="", min_sdk=26, has_code="false", inside=""):
    return resources.blank_apk(MANIFEST.format(**locals()), directory)


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"min_sdk": 37}, r"OLDER_SDK: Requires newer sdk version #37 \(current version is #36\)"),
        ({"min_sdk": "Preview"}, "OLDER_SDK"),
        ({"has_code": "true"}, "INVALID_APK: .* code is missing"),
        ({"root": 'a:requiredSplitTypes="base__abi"'}, "MISSING_SPLIT"),
        ({"root": 'split="config.ru"'}, "must include a base package"),
        ({"inside": f'<receiver a:name=".Wake">{FILTER}</receiver>'}, r"MANIFEST_MALFORMED: \.Wake: Targeting S\+"),
        ({}, "NO_CERTIFICATES"),
    ],
)
def test_what_android_refuses_is_refused_in_its_words(tmp_path, changes, refusal):
    with pytest.raises(InstallFailed, match=refusal):
        package_reader.read(linked(tmp_path, **changes))


@pytest.mark.parametrize(
    ("files", "refusal"),
    [
        (None, "NOT_APK"),
        ({"letter.txt": b""}, "UNEXPECTED_EXCEPTION"),
        ({"AndroidManifest.xml": b""}, "UNEXPECTED_EXCEPTION"),
        ({"AndroidManifest.xml": MANIFEST.encode()}, "not binary XML"),
    ],
)
def test_a_file_that_is_no_apk_is_refused(tmp_path, files, refusal):
    file = tmp_path / "other.apk"
    file.write_text("<html>Not found</html>")
    if files:
        with zipfile.ZipFile(file, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    with pytest.raises(InstallFailed, match=refusal):
        package_reader.read(file)


def test_an_apk_that_was_zipped_again_is_refused(tmp_path):
    again = tmp_path / "again.apk"
    with zipfile.ZipFile(linked(tmp_path)) as apk, zipfile.ZipFile(again, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in apk.namelist():
            copy.writestr(name, apk.read(name))
    with pytest.raises(InstallFailed, match="stored uncompressed and aligned"):
        package_reader.read(again)


def test_a_signed_apk_is_read(tmp_path):
    service = '<service a:name=".Work" a:foregroundServiceType="dataSync|specialUse"/>'
    activity = '<activity a:name="Main" a:launchMode="singleTask"/>'
    unsigned = linked(tmp_path, 'a:versionCode="7"', inside=service + activity)

    read = package_reader.read(signing.signed(ANDROID, unsigned, signing.debug_keystore(), "small.apk"))

    assert (read.manifest.version_code, len(read.signers), read.code) == (7, 1, ())
    assert read.manifest.services["dev.small.Work"].service_types == 0x40000001
    assert read.manifest.activities["dev.small.Main"].launch_mode == "singleTask"
