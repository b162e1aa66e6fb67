"""Reads an APK as Android's installer does, and makes its code ready for a JVM."""

import shutil
import struct
import zipfile
from pathlib import Path
from xml.etree.ElementTree import Element

from dshm_e2e.core import cache
from dshm_e2e.phone.apk import binary_manifest, contents
from dshm_e2e.phone.apk.diagnostics import BuildFailed
from dshm_e2e.phone.embedded.system import manifest, packages
from dshm_e2e.phone.embedded.system.manifest import ANDROID, API_LEVEL, Manifest
from dshm_e2e.phone.embedded.system.packages import InstallFailed, Package

MAPPED_RESOURCES_SINCE_SDK = 30
EXPLICIT_EXPORT_SINCE_SDK = 31


def read(apk: Path) -> Package:
    """Raises `InstallFailed`. The first reading of an APK takes seconds, and the cache serves later ones."""
    root, declared = _manifest(apk)
    packages.check_sdk(declared)
    _check_whole(root, declared)
    _check_exports(root, declared)
    with zipfile.ZipFile(apk) as archive:
        _check_files(archive, root, declared)
    copy = cache.entry("installed-apk", [apk], lambda target: shutil.copyfile(apk, target / "base.apk")) / "base.apk"
    try:
        signers, code = contents.signers(copy), contents.classes(copy)
    except contents.Unsigned as error:
        reason = f"Failed to collect certificates from base.apk: {error}"
        raise InstallFailed("INSTALL_PARSE_FAILED_NO_CERTIFICATES", reason) from None
    except contents.BadDex as error:
        raise InstallFailed("INSTALL_FAILED_DEXOPT", str(error)) from None
    return Package(copy, declared, signers, tuple(code), _says(root, "testOnly", "true"))


def _manifest(apk: Path) -> tuple[Element, Manifest]:
    if not zipfile.is_zipfile(apk):
        raise InstallFailed("INSTALL_PARSE_FAILED_NOT_APK", "Failed to parse base.apk: it is not a zip archive")
    try:
        root = binary_manifest.decode(apk, API_LEVEL)
        return root, manifest.parse(root)
    except (BuildFailed, LookupError, OSError, SyntaxError, ValueError, struct.error, zipfile.BadZipFile) as error:
        reason = f"Failed to parse base.apk: AndroidManifest.xml: {error}"
        raise InstallFailed("INSTALL_PARSE_FAILED_UNEXPECTED_EXCEPTION", reason) from None


def _says(root: Element, attribute: str, value: str) -> bool:
    return any(each.get(f"{ANDROID}{attribute}") == value for each in root.iterfind("application"))


def _check_whole(root: Element, declared: Manifest) -> None:
    if root.get("split"):
        raise InstallFailed("INSTALL_FAILED_INVALID_APK", "Full install must include a base package")
    if root.get(f"{ANDROID}requiredSplitTypes") or _says(root, "isSplitRequired", "true"):
        raise InstallFailed("INSTALL_FAILED_MISSING_SPLIT", f"Missing split for {declared.package}")


def _check_exports(root: Element, declared: Manifest) -> None:
    for component in root.iterfind("application/*[intent-filter]"):
        undecided = component.tag != "provider" and f"{ANDROID}exported" not in component.attrib
        if undecided and declared.target_sdk >= EXPLICIT_EXPORT_SINCE_SDK:
            reason = (
                f"{component.get(f'{ANDROID}name')}: Targeting S+ (version 31 and above) requires that an explicit "
                "value for android:exported be defined when intent filters are present"
            )
            raise InstallFailed("INSTALL_PARSE_FAILED_MANIFEST_MALFORMED", reason)


def _check_files(archive: zipfile.ZipFile, root: Element, declared: Manifest) -> None:
    names = archive.namelist()
    if "classes.dex" not in names and not _says(root, "hasCode", "false"):
        raise InstallFailed("INSTALL_FAILED_INVALID_APK", "Scanning Failed.: Package base.apk code is missing")
    must_map = "resources.arsc" in names and declared.target_sdk >= MAPPED_RESOURCES_SINCE_SDK
    if must_map and not _can_be_mapped(archive, archive.getinfo("resources.arsc")):
        reason = (
            "Failed parse during installPackageLI: Targeting R+ (version 30 and above) requires the resources.arsc of "
            "installed APKs to be stored uncompressed and aligned on a 4-byte boundary"
        )
        raise InstallFailed("-124", reason)


def _can_be_mapped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bool:
    """Aligning pads the entry's own header, which `zipfile` does not show."""
    assert archive.fp
    header = struct.Struct("<26xHH")
    archive.fp.seek(entry.header_offset)
    start = entry.header_offset + header.size + sum(header.unpack(archive.fp.read(header.size)))
    return entry.compress_type == zipfile.ZIP_STORED and start % 4 == 0
