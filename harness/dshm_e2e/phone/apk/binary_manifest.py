"""An APK's manifest as XML again, with the values of the resources that it refers to."""

import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from pyaxmlparser.axmlprinter import AXMLPrinter

from dshm_e2e.core.sources import ANDROID
from dshm_e2e.phone.apk import resources
from dshm_e2e.phone.apk.diagnostics import check

_RESOURCE = re.compile(r"^    resource 0x(\w{8}) ((?:bool|integer|string)/\S+).*\n((?:      .*\n)*)", re.MULTILINE)
_VALUE = re.compile(r'^      \((?:v(\d+))?\) "?(.*?)"?$', re.MULTILINE)
MOST_HOPS = 20


def decode(apk: Path, api_level: int) -> ElementTree.Element:
    """Enums and flags stay numbers, and any resource but a boolean, a number or a text stays `@` and its id."""
    printer = AXMLPrinter(zipfile.Path(apk, "AndroidManifest.xml").read_bytes())
    if not printer.is_valid():
        raise ValueError("AndroidManifest.xml is not binary XML")
    root = ElementTree.fromstring(printer.get_xml())
    values = _values(apk, api_level)
    for element in root.iter():
        for name, value in element.attrib.items():
            # A resource may refer to another, even in a ring.
            for _ in range(MOST_HOPS):
                value = values.get(value, value)
            element.set(name, value)
    return root


def _values(apk: Path, api_level: int) -> dict[str, str]:
    values = {}
    table = check(f"Reading the resources of {apk}", [resources.aapt2(ANDROID), "dump", "resources", apk])
    for number, name, lines in _RESOURCE.findall(table):
        by_level = {int(level or 0): value for level, value in _VALUE.findall(lines)}
        if levels := [level for level in by_level if level <= api_level]:
            values[f"@{number.upper()}"] = values[f"@{name}"] = by_level[max(levels)]
    return values
