"""The types of foreground service, and what each demands of an app."""

from dataclasses import dataclass

from dshm_e2e.phone.embedded.system import permissions
from dshm_e2e.phone.embedded.system.exceptions import (
    FOREGROUND_START,
    ILLEGAL_ARGUMENT,
    MISSING_TYPE,
    SECURITY,
    JavaException,
)
from dshm_e2e.phone.embedded.system.manifest import DeclaredComponent, Manifest

FROM_MANIFEST = -1
TYPES_REQUIRED_SINCE_SDK = 34
BOOT_RESTRICTED_SINCE_SDK = 35


@dataclass(frozen=True)
class ServiceType:
    bit: int
    permission: str
    at_boot: bool


TYPES = {
    "dataSync": ServiceType(0x1, "_DATA_SYNC", at_boot=False),
    "mediaPlayback": ServiceType(0x2, "_MEDIA_PLAYBACK", at_boot=False),
    "phoneCall": ServiceType(0x4, "_PHONE_CALL", at_boot=False),
    "location": ServiceType(0x8, "_LOCATION", at_boot=True),
    "connectedDevice": ServiceType(0x10, "_CONNECTED_DEVICE", at_boot=True),
    "mediaProjection": ServiceType(0x20, "_MEDIA_PROJECTION", at_boot=False),
    "camera": ServiceType(0x40, "_CAMERA", at_boot=False),
    "microphone": ServiceType(0x80, "_MICROPHONE", at_boot=False),
    "health": ServiceType(0x100, "_HEALTH", at_boot=True),
    "remoteMessaging": ServiceType(0x200, "_REMOTE_MESSAGING", at_boot=True),
    "systemExempted": ServiceType(0x400, "_SYSTEM_EXEMPTED", at_boot=True),
    "shortService": ServiceType(0x800, "", at_boot=False),
    "mediaProcessing": ServiceType(0x2000, "_MEDIA_PROCESSING", at_boot=False),
    "specialUse": ServiceType(0x40000000, "_SPECIAL_USE", at_boot=True),
}


def allowed_types(manifest: Manifest, service: DeclaredComponent, requested: int, *, from_boot: bool) -> int:
    """The types that the service runs as, or the exception that `startForeground` throws."""
    if permissions.FOREGROUND_SERVICE not in manifest.permissions:
        raise JavaException(SECURITY, f"Permission Denial: startForeground requires {permissions.FOREGROUND_SERVICE}")
    declared = sum(TYPES[name].bit for name in service.service_types)
    types = declared if requested == FROM_MANIFEST else requested
    if types & ~declared:
        raise JavaException(
            ILLEGAL_ARGUMENT,
            f"foregroundServiceType 0x{types:08X} is not a subset of foregroundServiceType attribute "
            f"0x{declared:08X} in service element of manifest file",
        )
    if not types and manifest.target_sdk >= TYPES_REQUIRED_SINCE_SDK:
        raise JavaException(MISSING_TYPE, f"Starting FGS without a type targetSDK={manifest.target_sdk}")
    for name, kind in TYPES.items():
        if kind.bit & types:
            _check_type(manifest, name, kind, from_boot)
    return types


def _check_type(manifest: Manifest, name: str, kind: ServiceType, from_boot: bool) -> None:
    if from_boot and not kind.at_boot and manifest.target_sdk >= BOOT_RESTRICTED_SINCE_SDK:
        raise JavaException(FOREGROUND_START, f"FGS type {name} not allowed to start from BOOT_COMPLETED!")
    needed = permissions.FOREGROUND_SERVICE + kind.permission
    if needed not in manifest.permissions and manifest.target_sdk >= TYPES_REQUIRED_SINCE_SDK:
        message = f"Starting FGS with type {name} targetSDK={manifest.target_sdk} requires permissions: [{needed}]"
        raise JavaException(SECURITY, message)
