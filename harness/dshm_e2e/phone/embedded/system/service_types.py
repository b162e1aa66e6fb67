"""The types of foreground service, and what each demands of an app."""

from pydantic.alias_generators import to_snake

from dshm_e2e.phone.embedded.system import exceptions, permissions
from dshm_e2e.phone.embedded.system.limits import StartReason
from dshm_e2e.phone.embedded.system.manifest import DeclaredComponent, Manifest

FROM_MANIFEST = -1
TYPES_REQUIRED_SINCE_SDK = 34
BOOT_RESTRICTED_SINCE_SDK = 35


TYPES = {
    "dataSync": 0x1,
    "mediaPlayback": 0x2,
    "phoneCall": 0x4,
    "location": 0x8,
    "connectedDevice": 0x10,
    "mediaProjection": 0x20,
    "camera": 0x40,
    "microphone": 0x80,
    "health": 0x100,
    "remoteMessaging": 0x200,
    "systemExempted": 0x400,
    "shortService": 0x800,
    "mediaProcessing": 0x2000,
    "specialUse": 0x40000000,
}
ALLOWED_AT_BOOT = {"location", "connectedDevice", "health", "remoteMessaging", "systemExempted", "specialUse"}


def allowed_types(manifest: Manifest, service: DeclaredComponent, requested: int, reason: StartReason | None) -> int:
    """The types that the service runs as, or the exception that `startForeground` throws."""
    if permissions.FOREGROUND_SERVICE not in manifest.permissions:
        raise exceptions.security(f"Permission Denial: startForeground requires {permissions.FOREGROUND_SERVICE}")
    sdk = manifest.target_sdk
    declared = service.service_types
    types = declared if requested == FROM_MANIFEST else requested
    if types & ~declared:
        raise exceptions.illegal_argument(
            f"foregroundServiceType 0x{types:08X} is not a subset of foregroundServiceType attribute "
            f"0x{declared:08X} in service element of manifest file"
        )
    if not types and sdk >= TYPES_REQUIRED_SINCE_SDK:
        raise exceptions.missing_type(f"Starting FGS without a type targetSDK={sdk}")
    for name in (name for name, bit in TYPES.items() if bit & types):
        if reason is StartReason.BOOT and name not in ALLOWED_AT_BOOT and sdk >= BOOT_RESTRICTED_SINCE_SDK:
            raise exceptions.foreground_start(f"FGS type {name} not allowed to start from BOOT_COMPLETED!")
        needed = f"{permissions.FOREGROUND_SERVICE}_{to_snake(name).upper()}"
        if name != "shortService" and needed not in manifest.permissions and sdk >= TYPES_REQUIRED_SINCE_SDK:
            raise exceptions.security(f"Starting FGS with type {name} targetSDK={sdk} requires permissions: [{needed}]")
    return types
