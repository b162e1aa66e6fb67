"""What an APK, ours or anybody's, says about itself."""

import hashlib
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from dshm_e2e.core import Broken, certificates
from dshm_e2e.core.sources import ANDROID
from dshm_e2e.phone.apk import resources, shrinking
from dshm_e2e.phone.apk.diagnostics import check


@dataclass(frozen=True)
class ApkInfo:
    path: Path
    package: str
    version: str
    label: str
    sha256: str
    trusts_test_authority: bool
    """Only a debug build made on this machine does."""
    mapping: Path | None
    """R8's, if it lies beside the APK."""
    version_code: int = 0

    def __str__(self) -> str:
        return f"{self.path.name} ({self.package} {self.version}, sha256:{self.sha256})"


def examine(apk: Path) -> ApkInfo:
    badging = check(f"Reading {apk} as an APK", [resources.aapt2(ANDROID), "dump", "badging", apk])
    identity = re.search(r"^package: name='(.*?)' versionCode='(.*?)' versionName='(.*?)'", badging, re.MULTILINE)
    if not identity:
        raise Broken(f"{apk} names no package")
    label = "".join(re.findall(r"^application-label:'(.*)'", badging, re.MULTILINE))
    digest = hashlib.sha256(apk.read_bytes()).hexdigest()
    trusts = _holds(apk, certificates.authority().certificate)
    return ApkInfo(
        apk, identity[1], identity[3], label, digest, trusts, shrinking.mapping_of(apk), int(identity[2] or 0)
    )


def _holds(apk: Path, file: Path) -> bool:
    """By content, since shrinking renames resources."""
    content = file.read_bytes()
    with zipfile.ZipFile(apk) as archive:
        return any(entry.file_size == len(content) and archive.read(entry) == content for entry in archive.infolist())
