"""A phone or a connector, as the relay sees it."""

from dshm_relay.wire import Link
from dshm_relay.wire.limits import SMALL_BELOW_BYTES


class Peer(Link):
    ANY_FRAME_IS_A_SIGN_OF_LIFE = False

    def within_small_limit(self, size: int, now: float) -> bool:
        if size < SMALL_BELOW_BYTES:
            return self._small.take(now)
        # An upload is full messages with a short tail after each, so each full one pays for a tail.
        self._small.refund()
        return True
