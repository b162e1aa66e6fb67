"""A backup is restored. What was taken away stays away, and what has run does not run again."""

import uuid

import pytest

from dshm_e2e import Broken, Chat, Client, Computer, Host

pytestmark = pytest.mark.contract

RECORD = ".rights.json"
OUT = "401 unauthorized"


def test_a_revoked_device_stays_out(host: Host, client: Client, computer: Computer, chat: Chat) -> None:
    """No command comes between backup and restore, so there is no hold to rely on."""
    backup = computer.back_up()
    host.revoke(client)

    computer.restore(backup)

    read = client.get(f"sessions/{chat.id}").gist
    assert read == OUT, f"After the restore, a revoked device's read got {read}"


@pytest.mark.parametrize("extent", ["ledger", "directory"])
def test_all_that_took_rights_away_outlives_a_restore(host: Host, computer: Computer, chat: Chat, extent) -> None:
    def redeem(invitation: dict):
        body = {"pairingToken": invitation["pairingToken"], "deviceName": "Invited"}
        return host.stranger(invitation).post("pairings", body)

    title = f"sessions/{chat.id}/title"
    kept, narrowed, lost = host.pair(), host.pair(), host.pair()
    by_relay, used, unused = computer.invite("relay"), host.invite(), host.invite()
    unpaired = host.adopt(host.stranger(by_relay), redeem(by_relay).expect(201))
    backup = computer.back_up()

    unpaired.delete("device").expect(204)
    host.grant(narrowed, read="all", execute=None)
    redeem(used).expect(201)
    with computer.down("dsh", kill=False):
        host.revoke(lost)
        computer.restore(backup, extent)
        listed = {each["deviceId"]: each for each in computer.command("devices")["items"]}

    assert [bool(listed[each.id]["revokedAt"]) for each in (kept, narrowed, lost, unpaired)] == [0, 0, 1, 1]
    assert [each.get("capabilities").gist for each in (kept, narrowed, lost, unpaired)] == ["200", "200", OUT, OUT]
    assert narrowed.command(title, title="Not mine").gist == "403 forbidden"
    assert redeem(used).gist == OUT
    host.adopt(host.stranger(unused), redeem(unused).expect(201))

    host.grant(narrowed, read="all", execute="all")
    computer.restart("plugin")
    narrowed.run(title, title="Mine again")


@pytest.mark.parametrize("extent", ["database", "directory"])
def test_a_forgotten_command_does_not_run_again(client: Client, computer: Computer, chat: Chat, extent) -> None:
    """DSH ignores a prompt whose id it has seen, unless that prompt was deleted from its queue."""
    messages, backup = f"sessions/{chat.id}/messages", computer.back_up()
    ahead, deleted = chat.send_from_desktop("Ahead in the queue"), chat.new_task("Changed my mind")
    request = {"requestId": str(uuid.uuid4()), "text": deleted.text}
    receipt = client.run(messages, **request)
    deleted.delete_on_desktop()
    ahead.finish("Done")

    computer.restore(backup, extent)
    if extent == "database":
        assert client.post(messages, request).gist == "503 recovery_hold"
        computer.command("recovery-release", "--new-epoch")

    assert client.post(messages, request).json == receipt
    client.outcome(None, request["requestId"], "rejected")
    assert deleted.runs == 0


def test_a_damaged_record_is_refused_and_its_cure_lets_nobody_in(
    host: Host, client: Client, computer: Computer
) -> None:
    backup = computer.back_up()
    host.revoke(client)
    # A running plugin would mend the file on hearing of the revocation.
    computer.restart("plugin")
    host.write_state(RECORD, host.read_state(RECORD)[:-9])

    with pytest.raises(Broken, match=r"rights_record_damaged: .*state.*\.rights\.json .* delete that file"):
        computer.command("devices")
    host.write_state(RECORD, None)
    computer.restore(backup)

    assert client.get("capabilities").gist == OUT


@pytest.mark.parametrize("afterwards", ["narrowed", "widened"])
def test_a_restore_leaves_the_workspaces_that_a_device_had_both_times(
    host: Host, computer: Computer, afterwards: str
) -> None:
    kept, other = host.workspace_id, host.create_workspace()
    host.list_workspaces_in_config()
    client = host.pair()
    before, after = (f"{kept},{other}", kept) if afterwards == "narrowed" else (kept, "all")
    host.grant(client, read=before, execute=None)
    backup = computer.back_up()
    host.grant(client, read=after, execute=None)

    computer.restore(backup)

    assert [each["id"] for each in client.get("workspaces").expect(200)["items"]] == [kept]
