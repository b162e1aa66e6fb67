import pytest

from dshm_plugin.clock import DAY_MS, now_ms
from dshm_plugin.devices import offers, registry
from dshm_plugin.errors import ApiError, OwnerError
from dshm_plugin.rights import Rights
from dshm_plugin.state.connection import transaction

RIGHTS = Rights(frozenset("ab"), frozenset("a"))


def invite(db):
    return offers.offer_by_relay(db, RIGHTS, now_ms() + DAY_MS)[0]


def redeem(db, token):
    with transaction(db):
        return offers.redeem(db, token, "Phone", "Desk")


def test_an_offer_gives_its_rights_once_and_only_in_time(db):
    used, expired = offers.offer(db, RIGHTS, now_ms() + DAY_MS), offers.offer(db, RIGHTS, now_ms() - 1)

    assert registry.authenticate(db, redeem(db, used)["deviceToken"]).rights == RIGHTS
    for token in used, expired, "unknown":
        with pytest.raises(ApiError, match="unknown, used or expired"):
            redeem(db, token)


def test_sixteen_invitations_and_sixteen_phones_may_use_the_relay(db):
    tokens = [invite(db) for _ in range(16)]
    with pytest.raises(OwnerError, match="16 relay invitations"):
        invite(db)
    phones = [redeem(db, token) for token in tokens]
    with pytest.raises(ApiError, match="rate_limited"):
        redeem(db, seventeenth := invite(db))

    registry.revoke(db, phones[0]["deviceId"])

    access = redeem(db, seventeenth)["relayAccess"]
    live = {grant["access_id"] for grant in offers.live_grants(db)}
    assert (access["accessId"] in live, phones[0]["relayAccess"]["accessId"] in live) == (True, False)
