"""Which DSH the plugin will run in. The interfaces that it uses are internal, and change without notice."""

from dshm_plugin.dsh.channel import Json
from dshm_plugin.errors import OwnerError

TESTED = "0.2.1-rc.2"
BRIDGE_PROTOCOL = 1


def check(about: Json, allowed_by_owner: str | None) -> str:
    if about["protocol"] != BRIDGE_PROTOCOL:
        raise OwnerError("bridge_outdated", "DSH still runs the bridge of another plugin release. Restart DSH.")
    version = str(about["version"])
    if version not in (TESTED, allowed_by_owner):
        raise OwnerError(
            "untested_dsh",
            f"This is DSH {version}, and the plugin has been tested only with {TESTED}. Install that version, "
            f'or try this one at your own risk by adding "dshVersion": "{version}" to the configuration.',
        )
    return version
