"""Invitations, pairing and revocation."""

import time

import pytest

from dshm_e2e import Computer, Host

pytestmark = pytest.mark.contract

DAY_MS = 86_400_000


def test_an_invitation_pairs_one_device_which_can_revoke_itself(host: Host, computer: Computer) -> None:
    """A malformed request does not use the invitation up, and of three at once only one wins."""
    invitation = host.invite()
    assert set(invitation) == {"version", "baseUrl", "pairingToken", "pinSha256", "certificatePem"}
    assert invitation["version"] == 1
    client = host.stranger(invitation)
    request = {"pairingToken": invitation["pairingToken"], "deviceName": "é" * 64}

    for name in (" ", "é" * 64 + "x", "two\nlines"):
        assert client.post("pairings", request | {"deviceName": name}).gist == "400 invalid_request", name
    assert client.get("capabilities", {"Authorization": f"Bearer {request['pairingToken']}"}).status == 401
    unknown = client.post("pairings", request | {"pairingToken": "A" * 43})

    race = [client.start("POST", "pairings", json=request) for _ in range(3)]
    won, *lost = sorted((call.reply() for call in race), key=lambda reply: reply.status)
    host.adopt(client, won.expect(201))
    assert "relayAccess" not in won.json
    assert [reply.json for reply in lost] == [unknown.expect(401)] * 2

    assert client.get("capabilities").expect(200)["hostName"] == won.json["hostName"]
    assert client.delete("device").gist == "204"
    assert client.get("capabilities").gist == "401 unauthorized"
    listed = next(item for item in computer.command("devices")["items"] if item["deviceId"] == client.id)
    assert listed["deviceName"] == request["deviceName"]
    assert listed["revokedAt"] >= listed["createdAt"]


def test_an_expired_invitation_is_refused_like_an_unknown_one(host: Host) -> None:
    invitation = host.invite(ttl_s=1)
    client = host.pair()
    stranger = host.stranger(invitation)
    client.outlast(host.blank_chat(), 1)

    expired, unknown = (
        stranger.post("pairings", {"pairingToken": token, "deviceName": "Late"})
        for token in (invitation["pairingToken"], "A" * 43)
    )
    assert expired.expect(401) == unknown.expect(401)


def test_a_relay_invitation_yields_a_year_of_access_but_only_with_the_relay(host: Host, computer: Computer) -> None:
    """A pairing whose grant the relay never acknowledges leaves no working device."""
    first, second = computer.invite("relay"), computer.invite("relay")
    assert first["version"] == 2
    assert first["baseUrl"] == f"https://h-{first['relay']['routeId']}.dsh.invalid"
    assert 0 < first["expiresAt"] - time.time() * 1000 <= 15 * 60_000

    client = host.stranger(first)
    pairing = client.post("pairings", {"pairingToken": first["pairingToken"], "deviceName": "Far"}).expect(201)
    host.adopt(client, pairing)
    access = pairing["relayAccess"]
    assert access["accessToken"] != first["relay"]["accessToken"]
    assert round((access["expiresAt"] - time.time() * 1000) / DAY_MS) == 365

    with computer.down("relay"):
        request = {"pairingToken": second["pairingToken"], "deviceName": "Unacknowledged"}
        assert host.stranger(second).post("pairings", request).gist == "503 unavailable"
    devices = computer.command("devices")["items"]
    assert [item for item in devices if item["deviceName"] == "Unacknowledged" and not item["revokedAt"]] == []
