"""The password of a Grid that listens beyond 127.0.0.1."""

import base64
import hmac
import os
import re

from dshm_e2e.core import Broken, certificates

VARIABLE = "DSHM_GRID_PASSWORD"
USER = "dshm"
CHALLENGE = 'Basic realm="dshm-e2e grid"'
"""By this our servers are told from other people's, which must not be sent the password."""


def password() -> str:
    """It has a token's shape, by which reports mask it. Machines that share a test authority share it too."""
    if given := os.environ.get(VARIABLE, "").strip():
        if not re.fullmatch(r"[A-Za-z0-9_-]{43}", given):
            raise Broken(f"{VARIABLE} is not a Grid's password. Set it to what `dshm-e2e hub --show-password` prints.")
        return given
    derived = hmac.digest(certificates.authority().key.read_bytes(), b"dshm-e2e grid", "sha256")
    return base64.urlsafe_b64encode(derived).decode().rstrip("=")


def authorization() -> str:
    return "Basic " + base64.b64encode(f"{USER}:{password()}".encode()).decode()
