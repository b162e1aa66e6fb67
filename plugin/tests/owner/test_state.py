import json

import pytest

from dshm_plugin.devices import offers
from dshm_plugin.owner import state
from dshm_plugin.state import receipts


@pytest.fixture
def device(owner, tmp_path):
    owner.does("init", "--workspace", tmp_path, "--dev-http")
    config = json.loads(owner.config_path.read_text())
    config["workspaces"].append({"id": "other", "name": "Other", "path": "."})
    owner.config_path.write_text(json.dumps(config))
    owner.does("pair", "--read", "all", "--output", owner.invitation_path)
    with state.opened(owner.config) as db:
        return offers.redeem(db, json.loads(owner.invitation_path.read_text())["pairingToken"], "Mine", "")["deviceId"]


def test_grant_replaces_the_rights(owner, device):
    def grants():
        (listed,) = owner.does("devices")["items"]
        return list(listed["grants"].values())

    assert grants() == [["*"], []]
    owner.does("grant", "--device", device.upper(), "--read", "other, default", "--execute", "other")
    assert grants() == [["default", "other"], ["other"]]

    for scopes in ["--read", "other", "--execute", "all"], ["--read", "unknown"], ["--read", "*"]:
        assert owner.is_refused("grant", "--device", device, *scopes) == "invalid_scope"
    assert grants() == [["default", "other"], ["other"]]


def test_revoke_is_for_good(owner, device):
    owner.does("revoke", "--device", device)

    (listed,) = owner.does("devices")["items"]
    assert (listed["deviceId"], listed["deviceName"]) == (device, "Mine")
    assert listed["revokedAt"] >= listed["createdAt"]
    assert owner.is_refused("grant", "--device", device, "--read", "all") == "not_found"
    assert owner.is_refused("revoke", "--device", "unknown") == "not_found"


def test_a_hold_by_hand_and_its_release_leave_pending_commands_alone(direct):
    with state.opened(direct.config) as db:
        for number in range(21):
            receipts.admit(db, receipts.Record("device", str(number), "title", "hash", "w", "s", 0, 0, 0))

    assert direct.is_refused("recovery-release", "--new-epoch") == "no_hold"
    held = direct.does("recovery-hold", "--reason", "restored")
    assert direct.is_refused("recovery-release") == "invalid_arguments"
    assert direct.does("recovery-status") == held
    released = direct.does("recovery-release", "--new-epoch")

    assert [(each["hold"], each["holdReason"], each["epoch"]) for each in (held, released)] == [
        (True, "restored", 1),
        (False, None, 2),
    ]
    assert [each["status"] for each in released["recentCommands"]] == ["pending"] * 20
    assert (released["admittedCount"], released["completedCount"], released["witnessProblem"]) == (21, 0, "none")
