"""What an app declares, which is all that the system knows about it."""

from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from dshm_e2e.phone.embedded.system import exceptions, intents
from dshm_e2e.phone.embedded.system.intent_filters import PATTERN_KINDS, IntentFilter, UriPattern

API_LEVEL = 36
ANDROID = "{http://schemas.android.com/apk/res/android}"
LAUNCH_MODES = ("standard", "singleTop", "singleTask", "singleInstance", "singleInstancePerTask")
# What the name of a preview stands for.
UNRELEASED_SDK = 10_000


@dataclass(frozen=True)
class DeclaredComponent:
    name: str
    class_name: str
    """Differs from the name for an activity alias."""
    filters: tuple[IntentFilter, ...]
    exported: bool
    permission: str | None
    other_process: str | None
    """None if it runs in the application's own."""
    affinity: str
    no_history: bool
    orientation: int
    launch_mode: str
    service_types: int
    authorities: frozenset[str]
    init_order: int
    enabled: bool


@dataclass(frozen=True)
class Manifest:
    package: str
    version_code: int
    version_name: str
    min_sdk: int
    target_sdk: int
    application: str | None
    component_factory: str | None
    debuggable: bool
    permissions: frozenset[str]
    activities: dict[str, DeclaredComponent]
    services: dict[str, DeclaredComponent]
    receivers: dict[str, DeclaredComponent]
    providers: dict[str, DeclaredComponent]

    @property
    def launcher(self) -> DeclaredComponent | None:
        offered = (
            activity
            for activity in self.activities.values()
            if any(intents.MAIN in each.actions and intents.LAUNCHER in each.categories for each in activity.filters)
        )
        return next(offered, None)

    @property
    def authorities(self) -> set[str]:
        return {authority for provider in self.providers.values() for authority in provider.authorities}

    def short(self, component: str) -> str:
        return intents.short_name(self.package, component)

    def check_process(self, component: DeclaredComponent) -> None:
        if component.other_process:
            raise self.second_process(component)

    def second_process(self, component: DeclaredComponent) -> exceptions.JavaException:
        where = f"{self.short(component.name)} is declared to run in {component.other_process}"
        return exceptions.not_modelled(f"an app's second process, and {where}")


def parse(root: Element) -> Manifest:
    """Takes a decoded binary manifest, whose enums and flags are numbers."""
    package, application = root.attrib["package"], _child(root, "application")
    min_sdk = _sdk(root, "minSdkVersion", 1)
    own_class = application.get(f"{ANDROID}name")
    factory = application.get(f"{ANDROID}appComponentFactory")
    return Manifest(
        package=package,
        version_code=_number(root, "versionCodeMajor") << 32 | _number(root, "versionCode"),
        version_name=root.get(f"{ANDROID}versionName", "null"),
        min_sdk=min_sdk,
        target_sdk=_sdk(root, "targetSdkVersion", min_sdk),
        application=_qualified(package, own_class) if own_class else None,
        component_factory=_qualified(package, factory) if factory else None,
        debuggable=application.get(f"{ANDROID}debuggable") == "true",
        permissions=frozenset(
            element.attrib[f"{ANDROID}name"]
            for element in [*root.findall("uses-permission"), *root.findall("uses-permission-sdk-23")]
            if _number(element, "maxSdkVersion", API_LEVEL) >= API_LEVEL
        ),
        activities=_activities(package, application),
        services=_components(package, application, "service"),
        receivers=_components(package, application, "receiver"),
        providers=_components(package, application, "provider"),
    )


def _activities(package: str, application: Element) -> dict[str, DeclaredComponent]:
    """An alias has its own name, filters and access, and is otherwise its target."""
    found = _components(package, application, "activity")
    for name, alias in _components(package, application, "activity-alias").items():
        target = found.get(alias.class_name, alias)
        found[name] = replace(
            target,
            name=name,
            filters=alias.filters,
            exported=alias.exported,
            permission=alias.permission,
            enabled=alias.enabled,
        )
    return found


def _components(package: str, application: Element, tag: str) -> dict[str, DeclaredComponent]:
    found = (
        DeclaredComponent(
            name=_qualified(package, element.attrib[f"{ANDROID}name"]),
            class_name=_qualified(package, element.get(f"{ANDROID}targetActivity") or element.attrib[f"{ANDROID}name"]),
            filters=tuple(map(_filter, element.findall("intent-filter"))),
            exported=_exported(element),
            permission=_inherited(element, application, "permission", "") or None,
            other_process=_other_process(package, element, application),
            affinity=_in_package(package, _inherited(element, application, "taskAffinity", package)),
            orientation=_number(element, "screenOrientation", -1),
            no_history=element.get(f"{ANDROID}noHistory") == "true",
            launch_mode=LAUNCH_MODES[_number(element, "launchMode")],
            service_types=_number(element, "foregroundServiceType"),
            authorities=frozenset(filter(None, element.get(f"{ANDROID}authorities", "").split(";"))),
            init_order=_number(element, "initOrder"),
            enabled=element.get(f"{ANDROID}enabled") != "false",
        )
        for element in application.findall(tag)
    )
    return {component.name: component for component in found}


def _filter(element: Element) -> IntentFilter:
    def patterns(part: str) -> tuple[UriPattern, ...]:
        return tuple(UriPattern(kind, text) for kind in PATTERN_KINDS for text in _values(element, "data", part + kind))

    hosts = element.findall(f"data[@{ANDROID}host]")
    return IntentFilter(
        actions=_values(element, "action", "name"),
        categories=_values(element, "category", "name"),
        types=_values(element, "data", "mimeType"),
        schemes=_values(element, "data", "scheme"),
        authorities=tuple((data.attrib[f"{ANDROID}host"], _number(data, "port", -1)) for data in hosts),
        paths=patterns("path"),
        scheme_specific_parts=patterns("ssp"),
        priority=_number(element, "priority"),
    )


def _exported(element: Element) -> bool:
    stated = element.get(f"{ANDROID}exported")
    return stated == "true" if stated else element.find("intent-filter") is not None


def _other_process(package: str, element: Element, application: Element) -> str | None:
    if element.get(f"{ANDROID}isolatedProcess") == "true":
        return f"{package}:isolated"
    main = _in_package(package, application.get(f"{ANDROID}process", package))
    own = _in_package(package, element.get(f"{ANDROID}process", main))
    return None if own == main else own


def _inherited(element: Element, application: Element, attribute: str, default: str) -> str:
    return element.get(f"{ANDROID}{attribute}", application.get(f"{ANDROID}{attribute}", default))


def _in_package(package: str, name: str) -> str:
    return package + name if name.startswith(":") else name


def _child(parent: Element, tag: str) -> Element:
    return next(parent.iterfind(tag), Element(tag))


def _sdk(root: Element, attribute: str, default: int) -> int:
    level = _child(root, "uses-sdk").get(f"{ANDROID}{attribute}", str(default))
    return int(level) if level.isdecimal() else UNRELEASED_SDK


def _number(element: Element, attribute: str, default: int = 0) -> int:
    return int(element.get(f"{ANDROID}{attribute}", str(default)), 0)


def _values(parent: Element, tag: str, attribute: str) -> tuple[str, ...]:
    return tuple(each.attrib[f"{ANDROID}{attribute}"] for each in parent.findall(f"{tag}[@{ANDROID}{attribute}]"))


def _qualified(package: str, name: str) -> str:
    return f"{package}.{name.lstrip('.')}" if name.startswith(".") or "." not in name else name
