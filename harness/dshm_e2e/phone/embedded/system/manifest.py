"""What the app declares, which is all that the system knows about it."""

from dataclasses import dataclass
from xml.etree import ElementTree

from dshm_e2e.phone.embedded.system import intents

ANDROID = "{http://schemas.android.com/apk/res/android}"
UID = 10100
USER = "u0a100"


@dataclass(frozen=True)
class DeclaredComponent:
    name: str
    actions: frozenset[str]
    categories: frozenset[str]
    launch_mode: str
    service_types: frozenset[str]


@dataclass(frozen=True)
class Manifest:
    package: str
    target_sdk: int
    application: str | None
    debuggable: bool
    permissions: frozenset[str]
    activities: dict[str, DeclaredComponent]
    services: dict[str, DeclaredComponent]
    receivers: dict[str, DeclaredComponent]

    @property
    def launcher(self) -> DeclaredComponent | None:
        offered = (
            a for a in self.activities.values() if intents.MAIN in a.actions and intents.LAUNCHER in a.categories
        )
        return next(offered, None)

    def short(self, component: str) -> str:
        """As `ComponentName.flattenToShortString`."""
        inside = component.startswith(f"{self.package}.")
        return f"{self.package}/{component.removeprefix(self.package) if inside else component}"


def parse(text: bytes | str) -> Manifest:
    root = ElementTree.fromstring(text)
    package, application, sdk = root.get("package"), root.find("application"), root.find("uses-sdk")
    if package is None or application is None or sdk is None:
        raise ValueError(
            "The manifest needs a package, <uses-sdk> and <application>. Use the one that the build wrote."
        )
    own_class = application.get(f"{ANDROID}name")
    return Manifest(
        package=package,
        target_sdk=int(sdk.attrib[f"{ANDROID}targetSdkVersion"]),
        application=_qualified(package, own_class) if own_class else None,
        debuggable=application.get(f"{ANDROID}debuggable") == "true",
        permissions=_names(root, "uses-permission"),
        activities=_components(package, application, "activity"),
        services=_components(package, application, "service"),
        receivers=_components(package, application, "receiver"),
    )


def _components(package: str, application: ElementTree.Element, tag: str) -> dict[str, DeclaredComponent]:
    found = (
        DeclaredComponent(
            name=_qualified(package, element.attrib[f"{ANDROID}name"]),
            actions=_names(element, "intent-filter/action"),
            categories=_names(element, "intent-filter/category"),
            launch_mode=element.get(f"{ANDROID}launchMode", "standard"),
            service_types=frozenset(element.get(f"{ANDROID}foregroundServiceType", "").replace("|", " ").split()),
        )
        for element in application.findall(tag)
        if element.get(f"{ANDROID}enabled") != "false"
    )
    return {component.name: component for component in found}


def _names(parent: ElementTree.Element, path: str) -> frozenset[str]:
    return frozenset(element.attrib[f"{ANDROID}name"] for element in parent.findall(path))


def _qualified(package: str, name: str) -> str:
    return f"{package}.{name.lstrip('.')}" if name.startswith(".") or "." not in name else name
