"""What the plugin tells the phone about the phone's own prompts."""

import time
from collections.abc import Callable
from pathlib import Path

from dshm_e2e.core import DEADLINE_S, Failed, until
from dshm_e2e.core.control import http_session
from dshm_e2e.mobile.exchanges import FINAL_OUTCOMES, Exchange, Requests

# The harness's own requests count against the phone's 120 a minute.
ASKING_PAUSE_S = 1.0
FINAL_RECEIPTS = ("accepted", "rejected", "uncertain")


class Receipts:
    def __init__(self, requests: Requests, plugin_url: str, certificate: Path) -> None:
        self._requests = requests
        self._plugin_url = plugin_url
        self._certificate = certificate

    def summaries(self, marker: str) -> list[str]:
        request_ids = {message.request_id for message in self._messages(marker)}
        outcomes = (outcome for exchange in self._requests.all() for outcome in exchange.reply.get("outcomes", []))
        return [each["summary"] for each in outcomes if each["requestId"] in request_ids and each.get("summary")]

    def expect(self, marker: str, text: str, *, receipt: str, outcome: str) -> None:
        message = until(f"the phone to send “{text}”", lambda: self._messages(marker))[-1]
        request_id = message.request_id
        self._expect_status(
            f"the receipt {receipt} for “{text}”",
            (receipt, *FINAL_RECEIPTS),
            told=lambda exchange: exchange.receipt if exchange.request_id == request_id else None,
            ask=lambda: self._ask(message, f"/v1/commands/{request_id}"),
        )
        poll = f"{message.path.removesuffix('/messages')}/prompt-outcomes?requestId={request_id}"
        self._expect_status(
            f"the outcome {outcome} for “{text}”",
            (outcome, *FINAL_OUTCOMES),
            told=lambda exchange: exchange.outcomes.get(request_id),
            ask=lambda: self._ask(message, poll),
        )

    def _expect_status(
        self,
        wanted: str,
        ends: tuple[str, ...],
        *,
        told: Callable[[Exchange], str | None],
        ask: Callable[[], Exchange],
    ) -> None:
        """Waits for one of `ends`, which must be the first. The plugin is asked only if the phone is not told."""
        asked = time.monotonic()

        def look() -> str | None:
            nonlocal asked
            replies = sorted(self._requests.all(told), key=lambda exchange: exchange.ended or 0)
            status = told(replies[-1]) if replies else None
            if status in ends or time.monotonic() - asked < ASKING_PAUSE_S:
                return status
            asked = time.monotonic()
            return told(ask())

        if (seen := until(wanted, look, lambda status: status in ends)) != ends[0]:
            raise Failed(f"Wanted {wanted}, but it is {seen}")

    def _ask(self, message: Exchange, target: str) -> Exchange:
        """One unheld request with the phone's token, past the proxies. A held one would end the phone's own."""
        headers = {"Authorization": f"Bearer {message.token}"}
        with http_session() as session:
            reply = session.get(
                self._plugin_url + target, headers=headers, verify=str(self._certificate), timeout=DEADLINE_S
            )
        return Exchange(time.time(), "GET", target, status=reply.status_code, reply=reply.json())

    def _messages(self, marker: str) -> list[Exchange]:
        return self._requests.all(lambda exchange: exchange.carries(marker))
