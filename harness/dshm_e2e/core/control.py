"""How the harness talks to its own servers (probe, scripted model, recorder): POST /<operation> with JSON."""

from typing import Any

import requests

from dshm_e2e.core.errors import Broken

TIMEOUT_S = 60.0


def http_session() -> requests.Session:
    """A session that ignores the user's proxy settings, since every address is on this machine."""
    session = requests.Session()
    session.trust_env = False
    return session


class Control:
    def __init__(self, name: str, url: str) -> None:
        self._name = name
        self._url = url

    def call(self, operation: str, **arguments: object) -> Any:
        try:
            with http_session() as session:
                reply = session.post(f"{self._url}/{operation}", json=arguments, timeout=TIMEOUT_S)
        except requests.RequestException as error:
            raise Broken(f"The {self._name} did not answer `{operation}`: {error}") from error
        if not reply.ok:
            raise Broken(f"The {self._name} refused `{operation}`: {reply.text}")
        return reply.json()

    def answers(self) -> bool:
        try:
            self.call("ping")
        except Broken:
            return False
        return True
