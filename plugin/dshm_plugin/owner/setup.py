"""Writes a first configuration."""

import json
import socket
import ssl
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from dshm_plugin import config as configuration
from dshm_plugin.config import Config
from dshm_plugin.errors import OwnerError
from dshm_plugin.owner import certificate
from dshm_plugin.private_files import make_private_directory, write_private
from dshm_plugin.tls import server_context

type Settings = dict[str, object]

_OWN_TLS = {"certPath": "tls/certificate.pem", "keyPath": "tls/key.pem"}


def direct(path: Path, hosts: Sequence[str], bind: str, port: int, common: Settings) -> Config:
    names = _host_names(hosts)
    public_url = configuration.url_of(names[0], port, tls=True)
    return _with_own_certificate(path, names, {**common, "bind": bind, "port": port, "publicUrl": public_url})


def by_relay(path: Path, url: str, route_file: Path, ca_path: Path | None, port: int, common: Settings) -> Config:
    """The listener stays on loopback: phones come only through the relay."""
    match configuration.read_json(route_file) if route_file.is_file() else None:
        case {"routeId": str(route_id), "connectorToken": str(token)}:
            relay = {"url": url, "routeId": route_id, "connectorToken": token}
        case _:
            raise OwnerError(
                "invalid_route", f"{route_file} is missing, or is not a file that `dshm-relay provision` wrote."
            )
    relay |= {"caPath": str(ca_path.resolve())} if ca_path else {}
    names = [f"h-{route_id}.dsh.invalid", "127.0.0.1"]
    return _with_own_certificate(path, names, {**common, "bind": "127.0.0.1", "port": port, "relay": relay})


def for_folder(path: Path, folder: Path, settings: Settings) -> Config:
    if not folder.is_dir():
        raise OwnerError("invalid_config", f"--workspace must be a directory, and {folder} is not.")
    workspace = {"id": "default", "name": folder.resolve().name or "default", "path": str(folder.resolve())}
    document, config = _draft(path, {**settings, "workspaces": [workspace]})
    verify(config)
    write_private(path, document)
    return config


def verify(config: Config) -> None:
    """Checks what the configuration points to."""
    for folder in config.workspaces or ():
        if not folder.path.is_dir():
            raise OwnerError("invalid_config", f"The path of workspace {folder.id}, {folder.path}, is no directory.")
    if config.tls:
        server_context(config.tls)
        host = config.relay.host if config.relay else urlsplit(config.base_url).hostname
        certificate.leaf_for(config.tls.cert_path, host or "")
    verify_authorities(config)


def verify_authorities(config: Config) -> None:
    for path in (section.ca_path for section in (config.relay, config.telegram) if section and section.ca_path):
        try:
            ssl.create_default_context(cafile=path)
        except OSError:
            raise OwnerError("invalid_certificate", f"{path} is missing or holds no PEM certificate.") from None


def _with_own_certificate(path: Path, names: Sequence[str], settings: Settings) -> Config:
    shared = {"tls": _OWN_TLS, "includeCertificatePem": True, "workspaceSource": "dsh-registry"}
    document, config = _draft(path, settings | shared)
    assert config.tls is not None
    verify_authorities(config)
    if config.tls.key_path.exists():
        raise OwnerError("config_exists", f"{config.tls.key_path} exists. Move it away to get a new identity.")
    public, private = certificate.create(names)
    make_private_directory(path.parent)
    write_private(config.tls.cert_path, public)
    write_private(config.tls.key_path, private)
    # Last, since a plugin that is waiting for it starts at once.
    write_private(path, document)
    return config


def _draft(path: Path, settings: Settings) -> tuple[bytes, Config]:
    if path.exists():
        raise OwnerError("config_exists", f"{path} exists. Edit it, or move its directory away to start again.")
    defaults = {"version": configuration.FORMAT_VERSION, "hostName": socket.gethostname(), "statePath": "state.db"}
    document = defaults | {key: value for key, value in settings.items() if value is not None}
    config = configuration.validate(document, path)
    return json.dumps(document, indent=2, ensure_ascii=False).encode() + b"\n", config


def _host_names(hosts: Sequence[str]) -> list[str]:
    try:
        names = [host.strip().strip("[]").encode("idna").decode().lower() for host in hosts]
        for name in names:
            configuration.base_url(configuration.url_of(name, 1, tls=True))
    except ValueError:
        raise OwnerError("invalid_host", "--host takes a bare name or address, such as 192.168.1.5.") from None
    return list(dict.fromkeys(names))
