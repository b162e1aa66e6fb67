"""An APK that the phone has read, and the reasons for which Android refuses one."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from dshm_e2e.core import Broken
from dshm_e2e.phone.embedded.system.manifest import API_LEVEL, Manifest

LOWEST_TARGET_SDK = 24


class InstallFailed(Broken):
    """Worded as `pm install` words it."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(f"Failure [{code}: {reason}]")


@dataclass(frozen=True)
class Package:
    file: Path
    """The phone's own copy, whose path stands for its content."""
    manifest: Manifest
    signers: frozenset[str]
    code: tuple[Path, ...]
    """Its dex files, as jars."""
    test_only: bool = False


@dataclass(frozen=True)
class InstallOptions:
    replace: bool = True
    allow_test: bool = False
    allow_downgrade: bool = False
    allow_low_target: bool = False
    grant_all: bool = False


def check_installable(new: Package, installed: Iterable[Package], options: InstallOptions) -> None:
    declared = new.manifest
    if declared.target_sdk < LOWEST_TARGET_SDK and not options.allow_low_target:
        reason = f"App package must target at least SDK version {LOWEST_TARGET_SDK}, but found {declared.target_sdk}"
        raise InstallFailed("INSTALL_FAILED_DEPRECATED_SDK_VERSION", reason)
    if new.test_only and not options.allow_test:
        raise InstallFailed("INSTALL_FAILED_TEST_ONLY", "Failed to install test-only apk. Did you forget to add -t?")
    for other in installed:
        if other.manifest.package == declared.package:
            _check_update(new, other, options)
        elif taken := declared.authorities & other.manifest.authorities:
            reason = (
                f"Scanning Failed.: Can't install because provider name {min(taken)} (in package {declared.package}) "
                f"is already used by {other.manifest.package}"
            )
            raise InstallFailed("INSTALL_FAILED_CONFLICTING_PROVIDER", reason)


def check_sdk(declared: Manifest) -> None:
    if declared.min_sdk > API_LEVEL:
        reason = f"Requires newer sdk version #{declared.min_sdk} (current version is #{API_LEVEL})"
        raise InstallFailed("INSTALL_FAILED_OLDER_SDK", reason)


def _check_update(new: Package, old: Package, options: InstallOptions) -> None:
    name, version, current = new.manifest.package, new.manifest.version_code, old.manifest.version_code
    if not options.replace:
        reason = f"Attempt to re-install {name} without first uninstalling."
        raise InstallFailed("INSTALL_FAILED_ALREADY_EXISTS", reason)
    if version < current and not (options.allow_downgrade and old.manifest.debuggable):
        reason = f"Downgrade detected: Update version code {version} is older than current {current}"
        raise InstallFailed("INSTALL_FAILED_VERSION_DOWNGRADE", reason)
    if new.signers != old.signers:
        reason = f"Existing package {name} signatures do not match newer version; ignoring!"
        raise InstallFailed("INSTALL_FAILED_UPDATE_INCOMPATIBLE", reason)
