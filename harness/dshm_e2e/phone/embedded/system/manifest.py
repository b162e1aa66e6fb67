"""What an app declares, which is all that the system knows about it."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

from dshm_e2e.phone.embedded.system import intents

API_LEVEL = 36
ANDROID = "{http://schemas.android.com/apk/res/android}"
LAUNCH_MODES = ("standard", "singleTop", "singleTask", "singleInstance", "singleInstancePerTask")
# What the name of a preview stands for.
UNRELEASED_SDK = 10_000


@dataclass(frozen=True)
class DeclaredComponent:
    name: str
    actions: frozenset[str]
    categories: frozenset[str]
    launch_mode: str
    service_types: int
    authorities: frozenset[str]
    init_order: int


@dataclass(frozen=True)
class Manifest:
    package: str
    version_code: int
    version_name: str
    min_sdk: int
    target_sdk: int
    application: str | None
    debuggable: bool
    permissions: frozenset[str]
    activities: dict[str, DeclaredComponent]
    services: dict[str, DeclaredComponent]
    receivers: dict[str, DeclaredComponent]
    providers: dict[str, DeclaredComponent]

    @property
    def launcher(self) -> DeclaredComponent | None:
        offered = (
            a for a in self.activities.values() if intents.MAIN in a.actions and intents.LAUNCHER in a.categories
        )
        return next(offered, None)

    @property
    def authorities(self) -> set[str]:
        return {authority for provider in self.providers.values() for authority in provider.authorities}

    def short(self, component: str) -> str:
        """As `ComponentName.flattenToShortString`."""
        inside = component.startswith(f"{self.package}.")
        return f"{self.package}/{component.removeprefix(self.package) if inside else component}"


def parse(root: Element) -> Manifest:
    """Takes a decoded binary manifest, whose enums and flags are numbers."""
    package, application = root.attrib["package"], _child(root, "application")
    min_sdk = _sdk(root, "minSdkVersion", 1)
    own_class = application.get(f"{ANDROID}name")
    return Manifest(
        package=package,
        version_code=_number(root, "versionCodeMajor") << 32 | _number(root, "versionCode"),
        version_name=root.get(f"{ANDROID}versionName", "null"),
        min_sdk=min_sdk,
        target_sdk=_sdk(root, "targetSdkVersion", min_sdk),
        application=_qualified(package, own_class) if own_class else None,
        debuggable=application.get(f"{ANDROID}debuggable") == "true",
        permissions=frozenset(
            element.attrib[f"{ANDROID}name"]
            for element in [*root.findall("uses-permission"), *root.findall("uses-permission-sdk-23")]
            if _number(element, "maxSdkVersion", API_LEVEL) >= API_LEVEL
        ),
        activities=_components(package, application, "activity"),
        services=_components(package, application, "service"),
        receivers=_components(package, application, "receiver"),
        providers=_components(package, application, "provider"),
    )


def _components(package: str, application: Element, tag: str) -> dict[str, DeclaredComponent]:
    found = (
        DeclaredComponent(
            name=_qualified(package, element.attrib[f"{ANDROID}name"]),
            actions=_names(element, "intent-filter/action"),
            categories=_names(element, "intent-filter/category"),
            launch_mode=LAUNCH_MODES[_number(element, "launchMode")],
            service_types=_number(element, "foregroundServiceType"),
            authorities=frozenset(filter(None, element.get(f"{ANDROID}authorities", "").split(";"))),
            init_order=_number(element, "initOrder"),
        )
        for element in application.findall(tag)
        if element.get(f"{ANDROID}enabled") != "false"
    )
    return {component.name: component for component in found}


def _child(parent: Element, tag: str) -> Element:
    return next(parent.iterfind(tag), Element(tag))


def _sdk(root: Element, attribute: str, default: int) -> int:
    level = _child(root, "uses-sdk").get(f"{ANDROID}{attribute}", str(default))
    return int(level) if level.isdecimal() else UNRELEASED_SDK


def _number(element: Element, attribute: str, default: int = 0) -> int:
    return int(element.get(f"{ANDROID}{attribute}", str(default)), 0)


def _names(parent: Element, path: str) -> frozenset[str]:
    return frozenset(element.attrib[f"{ANDROID}name"] for element in parent.findall(path))


def _qualified(package: str, name: str) -> str:
    return f"{package}.{name.lstrip('.')}" if name.startswith(".") or "." not in name else name
