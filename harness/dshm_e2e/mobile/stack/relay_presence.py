"""Whether a computer is on the relay, as the relay itself tells a phone."""

import base64
import http.client
import os
import secrets
import ssl
import time
import uuid
from contextlib import closing
from urllib.parse import urlsplit

from dshm_e2e.core import Failed, certificates, platforms

# The connector's longest pause between two tries, and the time that it gives `hello` and the first `ack`.
RECONNECT_DEADLINE_S = 30.25 + 10 + 5
# The relay counts upgrades by address. No phone or connector calls from this one, and at this pace it stays allowed.
SOURCE_ADDRESS = platforms.SECOND_LOOPBACK_ADDRESS
FIRST_PAUSE_S = 0.05
LONGEST_PAUSE_S = 0.5
TIMEOUT_S = 5.0
GRANT_UNKNOWN = "401"
"""The relay looks at a grant only for a route that is online. For any other it answers 503."""


def wait_until_online(relay_url: str, route_id: str) -> None:
    deadline, pause_s = time.monotonic() + RECONNECT_DEADLINE_S, FIRST_PAUSE_S
    while (answer := _dial_without_grant(relay_url, route_id)) != GRANT_UNKNOWN:
        if time.monotonic() > deadline:
            wanted = f"the computer back on the relay within {RECONNECT_DEADLINE_S:.0f} s"
            raise Failed(f"Wanted {wanted}, but a phone that dials it gets {answer}")
        time.sleep(pause_s)
        pause_s = min(pause_s * 1.2, LONGEST_PAUSE_S)


def _dial_without_grant(relay_url: str, route_id: str) -> str:
    headers = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": base64.b64encode(os.urandom(16)).decode(),
        "X-DSH-Route": route_id,
        "X-DSH-Access": str(uuid.uuid4()),
        "Authorization": f"Bearer {secrets.token_urlsafe(32)}",
    }
    trust = ssl.create_default_context(cafile=certificates.authority().certificate)
    connection = http.client.HTTPSConnection(
        urlsplit(relay_url).netloc, timeout=TIMEOUT_S, source_address=(SOURCE_ADDRESS, 0), context=trust
    )
    try:
        with closing(connection):
            connection.request("GET", "/v1/mobile", headers=headers)
            return str(connection.getresponse().status)
    except (OSError, http.client.HTTPException) as error:
        return repr(error)
