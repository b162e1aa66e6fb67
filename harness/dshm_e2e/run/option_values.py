"""Reads the values of options, and says what is wrong with a bad one."""

import contextlib
import ipaddress
import math
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from typer import BadParameter, Option

MAX_PHOTO_BYTES = 200 * 2**20
PHOTO_FORMATS = ("HEIF", "AVIF", "JPEG", "MPO", "PNG", "WEBP", "GIF", "BMP", "ICO")
PRIVATE_NETWORKS = list(map(ipaddress.IPv4Network, ("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")))


def choice(names: Sequence[str], help: str) -> Any:
    """An option that takes one of `names`, in any letter case."""

    def parse(text: str) -> str:
        if text.lower() not in names:
            raise BadParameter(f"invalid choice: {text!r} (choose from {', '.join(names)})")
        return text.lower()

    return Option(parser=parse, autocompletion=lambda: names, metavar="|".join(names), help=help)


def _number(wanted: str, least: int, most: float = math.inf) -> Callable[[str | int], int]:
    def parse(given: str | int) -> int:
        text = str(given).removeprefix("=")  # Of `-n=2`, typer hands over `=2`.
        if not (text.isdecimal() and least <= int(text) <= most):
            raise BadParameter(f"{text!r} is not {wanted}")
        return int(text)

    return parse


count = _number("a whole number of 1 or more", 1)
repeats = _number("a number from 1 to 1000", 1, 1000)
port = _number("a port from 1025 to 65535", 1025, 65535)
api_level = _number("an API level of 30 or later, such as 36", 30)


def pair(text: str) -> str:
    if text.find("=") < 1:
        raise BadParameter(f"{text!r} is not KEY=VALUE, such as udid=emulator-5554")
    return text


def server_url(text: str) -> str:
    with contextlib.suppress(ValueError):
        if (url := urlsplit(text)).scheme in ("http", "https") and url.hostname:
            return text
    raise BadParameter(f"{text!r} is not a URL such as http://127.0.0.1:4723")


def private_address(text: str) -> str:
    """A Grid's password crosses this network in the clear."""
    try:
        address = ipaddress.IPv4Address(text)
    except ValueError:
        raise BadParameter(f"{text!r} is not an IPv4 address such as 192.168.1.20") from None
    if not any(address in network for network in PRIVATE_NETWORKS):
        raise BadParameter(f"{text} is not private. Give this machine's address on a network of your own")
    return text


def command(text: str) -> str:
    with contextlib.suppress(ValueError):
        if shlex.split(text):
            return text
    raise BadParameter(f"{text!r} is not a command. Name a program, and close every quote")


def absolute(text: str) -> Path:
    return Path(text).expanduser().absolute()


def picture(text: str) -> Path:
    # Here, so that only a command that is given a picture loads the decoders.
    from PIL.Image import DecompressionBombError

    from dshm_e2e.phone.pictures import reading

    file = absolute(text)
    if not file.is_file():
        raise BadParameter(f"{file} is not a file. Give the path of a picture")
    if file.stat().st_size > MAX_PHOTO_BYTES:
        raise BadParameter(f"{file} is over 200 MiB, which the app refuses. Give a smaller picture")
    with contextlib.suppress(ValueError, OSError, DecompressionBombError):
        if reading.header(file.read_bytes()).format in PHOTO_FORMATS:
            return file
    formats = "HEIC, AVIF, JPEG, PNG, WebP, GIF, BMP or ICO"
    raise BadParameter(f"{file} is not a readable {formats}. Give a whole picture in one of those formats")
