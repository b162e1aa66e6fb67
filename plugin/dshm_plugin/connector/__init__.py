"""The host's side of the relay: keeps the route online and joins each stream to the plugin's own listener."""

from dshm_plugin.connector.connector import Connector
from dshm_plugin.connector.control import Status

__all__ = ["Connector", "Status"]
