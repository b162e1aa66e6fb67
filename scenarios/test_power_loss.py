"""The phone or the computer loses its power, and with it all that was not synced."""

import uuid

import pytest

from dshm_e2e import Answer, Chat, Client, Computer, Error, Host, Network, Ongoing, Phone, Question, User

CONTRACT = b"%PDF-1.7 The parties agree"


@pytest.mark.phone_disk
def test_prompt_accepted_just_before_the_phone_loses_power_is_announced(
    phone: Phone, chat: Chat, network: Network
) -> None:
    reply = network.hold_reply("message")
    task = phone.tap_send(phone.draft(chat, "Build the release"))
    reply.wait_until_caught()

    phone.lose_power()
    reply.lose()

    phone.shade.expect(Ongoing())
    task.finish("Built")
    phone.shade.expect(Answer(chat.title))
    phone.open(chat)
    phone.expect_sent(task)
    assert task.runs == 1


@pytest.mark.phone_disk
def test_alert_is_not_repeated_after_the_phone_loses_power(phone: Phone, chat: Chat) -> None:
    task = phone.send(chat, "Build the release")
    phone.go_home()
    task.finish("Built")
    phone.shade.expect(Answer(chat.title))

    phone.lose_power()

    phone.open_app()
    phone.expect_text(chat.title)
    phone.expect_service(running=False)
    phone.shade.expect_posts(Answer(chat.title))


@pytest.mark.phone_disk
def test_draft_and_its_file_outlast_the_phones_power(phone: Phone, user: User, chat: Chat) -> None:
    phone.attach(chat, "lease.pdf", CONTRACT, source="files")
    task = phone.draft(chat, "Check the notice period")
    phone.open_app()
    user.expect("Draft")
    phone.wait_until_idle()

    phone.lose_power()

    phone.open(chat)
    phone.expect_draft(task)
    phone.expect_sent(phone.tap_send(task))
    task.expect_files({"lease.pdf": CONTRACT})


@pytest.mark.phone_disk
@pytest.mark.computer_disk
def test_new_pairing_outlasts_the_power_of_both(phone: Phone, chat: Chat, computer: Computer) -> None:
    phone.lose_power()
    computer.lose_power()

    phone.reopen(chat)
    phone.send(chat, "Are you there?").finish("Yes")


@pytest.mark.computer_disk
def test_task_that_the_computers_power_loss_cut_short_is_announced(
    phone: Phone, chat: Chat, computer: Computer
) -> None:
    task = phone.send(chat, "Build the release")
    phone.go_home()
    task.ask("Which branch?", "main", "next")
    phone.shade.expect(Ongoing(), Question(chat.title))

    computer.lose_power()

    task.expect(receipt="accepted", outcome="failed")
    phone.shade.expect(Error(chat.title, task.summary()))
    assert task.runs == 1


@pytest.mark.computer_disk
def test_announced_answer_outlasts_the_computers_power(phone: Phone, chat: Chat, computer: Computer) -> None:
    task = phone.send(chat, "Build the release")
    phone.go_home()
    task.finish("Built")
    phone.shade.expect(Answer(chat.title))

    computer.lose_power()

    assert task.state == "completed"
    phone.reopen(chat)
    phone.expect_text("Built")


@pytest.mark.computer_disk
def test_prompt_accepted_just_before_the_computer_loses_power_runs_once(
    client: Client, chat: Chat, computer: Computer
) -> None:
    chat.send_from_desktop("Ahead in the queue").wait_until_at_work()
    messages, task = f"sessions/{chat.id}/messages", chat.new_task("Read the lease")
    upload = client.upload(chat, CONTRACT, name="lease.txt").expect(201)
    request = {"requestId": str(uuid.uuid4()), "text": task.text, "uploadIds": [upload["uploadId"]]}
    receipt = client.run(messages, **request)

    computer.lose_power()

    replayed = client.post(messages, request)
    assert replayed.json == receipt, f"After the power loss, the accepted prompt got {replayed.gist}"
    assert task.state == "queued"
    client.send(chat, "Go on")
    task.finish("Three months")
    task.expect_files({"lease.txt": CONTRACT})
    assert task.runs == 1


@pytest.mark.computer_disk
def test_revocation_outlasts_a_power_loss_and_the_restore_after_it(
    host: Host, client: Client, computer: Computer
) -> None:
    """The plugin does not run in between, so only the copy in the owner's home is left to tell of it."""
    backup = computer.back_up()

    with computer.down("dsh", kill=False):
        host.revoke(client)
        computer.lose_power()
        computer.restore(backup, "directory")

    read = client.get("capabilities").gist
    assert read == "401 unauthorized", f"After the power loss and the restore, a revoked device's read got {read}"


@pytest.mark.contract
@pytest.mark.computer_disk
def test_chosen_model_outlasts_the_computers_power(client: Client, computer: Computer, chat: Chat) -> None:
    """DSH also makes it the default, in a file whose name the next sync saves without its content."""
    model = client.get("models").expect(200)["items"][-1]
    choice = {"provider": model["provider"], "reasoningEffort": model["reasoningEfforts"][0]["id"]}
    client.run(f"sessions/{chat.id}/model", **choice, model=model["id"])
    client.outlast(chat, 1)
    client.send(chat, "Go on")[0].finish("Done")

    computer.lose_power()

    assert client.snapshot(chat)["model"] == choice | {"id": model["id"]}
