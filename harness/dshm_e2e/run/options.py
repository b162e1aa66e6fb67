"""What a run can be told, on the command line of `dshm-e2e run` or of pytest."""

import argparse
import dataclasses
import ipaddress
import json
import shlex
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from PIL.Image import DecompressionBombError

from dshm_e2e.phone.pictures import reading

W3C_CAPABILITIES = ("platformName", "browserName", "browserVersion", "timeouts")
TEXT_CAPABILITIES = ("appium:udid", "appium:platformVersion", "appium:deviceName")
LANES = ("local", "compose", "emulator")
API_LEVEL = 36
MAX_PHOTO_BYTES = 200 * 2**20
PHOTO_FORMATS = ("HEIF", "AVIF", "JPEG", "MPO", "PNG", "WEBP", "GIF", "BMP", "ICO")
OLDEST_API_LEVEL = 30
MOST_REPEATS = 1000
PRIVATE_NETWORKS = list(map(ipaddress.IPv4Network, ("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")))


@dataclass(frozen=True)
class Options:
    lane: str = "local"
    apk: Path | None = None
    appium: str | None = None
    capability: list[str] = dataclasses.field(default_factory=list)
    host: str | None = None
    out: Path | None = None
    patch: list[Path] = dataclasses.field(default_factory=list)
    photo: Path | None = None
    repeat: int | None = None
    relay_command: str | None = None
    relay_image: str | None = None
    plugin_image: str | None = None
    accept_sdk_license: bool = False
    api_level: int = API_LEVEL

    @classmethod
    def of(cls, parsed: argparse.Namespace) -> Self:
        return cls(**{field.name: getattr(parsed, field.name) for field in fields(cls)})

    def as_arguments(self) -> list[str]:
        """Each is one word, or pytest would take a value that names a directory for the place of the tests."""
        words = []
        for field in fields(self):
            value = getattr(self, field.name)
            if value != field.default:
                flag = f"--{field.name.replace('_', '-')}"
                values = value if isinstance(value, list) else [value]
                words += [flag if one is True else f"{flag}={one}" for one in values]
        return words

    def relay_words(self) -> list[str]:
        return shlex.split(self.relay_command or "")

    def capabilities(self) -> dict[str, object]:
        return dict(map(_capability, self.capability))


def _capability(pair: str) -> tuple[str, object]:
    """A value is JSON where it can be. A serial or a version stays text, though it may look like a number."""
    key, _, text = pair.partition("=")
    key = key if ":" in key or key in W3C_CAPABILITIES else f"appium:{key}"
    try:
        return key, text if key in TEXT_CAPABILITIES else json.loads(text)
    except ValueError:
        return key, text


def _pair(text: str) -> str:
    if text.find("=") < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE, such as udid=emulator-5554")
    return text


def server_url(text: str) -> str:
    url = urlsplit(text)
    if url.scheme not in ("http", "https") or not url.hostname:
        raise argparse.ArgumentTypeError(f"{text!r} is not a URL such as http://127.0.0.1:4723")
    return text


def private_address(text: str) -> str:
    """A Grid's password crosses this network in the clear."""
    try:
        address = ipaddress.IPv4Address(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not an IPv4 address such as 192.168.1.20") from None
    if not any(address in network for network in PRIVATE_NETWORKS):
        raise argparse.ArgumentTypeError(f"{text} is not private. Give this machine's address on a network of your own")
    return text


def port(text: str) -> int:
    if not (text.isdecimal() and 1024 < int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 1025 to 65535")
    return int(text)


def _command(text: str) -> str:
    try:
        if shlex.split(text):
            return text
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a command. Name a program, and close every quote")


def _api_level(text: str) -> int:
    if not (text.isdecimal() and int(text) >= OLDEST_API_LEVEL):
        raise argparse.ArgumentTypeError(f"{text!r} is not an API level of {OLDEST_API_LEVEL} or later, such as 36")
    return int(text)


def repeats(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MOST_REPEATS):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 to {MOST_REPEATS}")
    return int(text)


def _absolute(text: str) -> Path:
    return Path(text).expanduser().absolute()


def _picture(text: str) -> Path:
    file = _absolute(text)
    if not file.is_file():
        raise argparse.ArgumentTypeError(f"{file} is not a file. Give the path of a picture")
    if file.stat().st_size > MAX_PHOTO_BYTES:
        raise argparse.ArgumentTypeError(f"{file} is over 200 MiB, which the app refuses. Give a smaller picture")
    try:
        if reading.header(file.read_bytes()).format in PHOTO_FORMATS:
            return file
    except (ValueError, OSError, DecompressionBombError):
        pass
    formats = "HEIC, AVIF, JPEG, PNG, WebP, GIF, BMP or ICO"
    raise argparse.ArgumentTypeError(
        f"{file} is not a readable {formats}. Give a whole picture in one of those formats"
    )


def declare(add: Callable[..., object]) -> None:
    """Takes argparse's `add_argument` or pytest's `addoption`."""
    add("--lane", type=str.lower, choices=LANES, default="local", help="where the parts run (default: local)")
    add("--apk", type=_absolute, metavar="FILE", help="put this build of the app under test (not the embedded phone)")
    add("--appium", type=server_url, metavar="URL", help="use the phone behind this Appium server or Selenium Grid")
    add("--capability", type=_pair, action="append", default=[], metavar="KEY=VALUE", help="add an Appium capability")
    add("--host", type=private_address, metavar="ADDRESS", help="this machine, as a phone on another reaches it")
    add("--out", type=_absolute, metavar="DIR", help="where the report goes (default: reports/latest)")
    add("--patch", type=_absolute, action="append", default=[], metavar="FILE", help="test the source with this patch")
    add("--photo", type=_picture, metavar="FILE", help="run the photo scenario on this picture, of any format")
    add("--repeat", type=repeats, metavar="N", help="run each scenario N times, and give its pass rate")
    add("--relay-command", type=_command, metavar="COMMAND", help="put another relay under test (local lane)")
    add("--relay-image", metavar="IMAGE", help="put another relay's image under test (compose and emulator lanes)")
    add("--plugin-image", metavar="IMAGE", help="put another image of DSH and the plugin under test (the same lanes)")
    add("--accept-sdk-license", action="store_true", help="accept the Android SDK's licence, to build the emulator")
    add("--api-level", type=_api_level, default=API_LEVEL, metavar="N", help="the emulator's Android (default: 36)")
