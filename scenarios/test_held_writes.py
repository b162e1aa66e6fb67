"""A part dies just before or just after a durable write, or finds the disk full at that very write."""

from dshm_e2e import Answer, Chat, Computer, Network, Phone, User, Wanderer

DATABASE = "state.sqlite-wal"


def test_app_killed_just_before_it_saves_its_watch_has_sent_nothing(phone: Phone, chat: Chat, network: Network) -> None:
    task = phone.draft(chat, "Delete the old builds")
    watch = phone.hold_write("watches")
    phone.tap_send(task)
    watch.wait_until_caught()
    phone.kill_app()

    phone.open(chat)
    phone.expect_draft(task)
    phone.expect_service(running=False)
    assert (network.messages(), task.state) == ([], "absent")


def test_app_killed_just_after_it_saves_its_watch_keeps_the_draft(phone: Phone, chat: Chat, network: Network) -> None:
    task = phone.draft(chat, "Delete the old builds")
    watch = phone.hold_write("watches", after=True)
    phone.tap_send(task)
    watch.wait_until_caught()
    phone.kill_app()

    phone.open(chat)
    phone.expect_text("The computer has no record of it")
    phone.expect_draft(task)
    assert (network.messages(), task.state) == ([], "absent")


def test_prompt_whose_watch_finds_the_disk_full_leaves_no_doubt(phone: Phone, user: User, chat: Chat) -> None:
    task = phone.draft(chat, "Summarise the logs")
    phone.hold_write("watches").refuse()
    phone.tap_send(task)
    user.expect("Could not save to this phone. Free some space and try again.", task.text, without=("Check delivery",))
    assert task.state == "absent"

    phone.expect_sent(phone.tap_send(task))
    task.finish("All quiet")
    assert task.runs == 1


def test_answer_is_announced_when_the_disk_was_full_for_a_moment(phone: Phone, chat: Chat, network: Network) -> None:
    """The second write is the one for which the app gave up its reserve."""
    task = phone.send(chat, "Summarise the logs")
    phone.go_home()
    network.held_poll()

    for _ in range(2):
        phone.hold_write("watches").refuse()
    task.finish("All quiet")

    phone.shade.expect(Answer(chat.title))
    phone.shade.expect_posts(Answer(chat.title))


def test_plugin_killed_just_after_it_admits_a_prompt_never_runs_it(
    phone: Phone, chat: Chat, computer: Computer
) -> None:
    task = phone.draft(chat, "Rotate the keys")
    admission = computer.hold_write("plugin", DATABASE, after=True)
    phone.tap_send(task)
    admission.wait_until_caught()
    computer.restart("plugin")

    phone.expect_text("Delivery is not confirmed")
    task.expect(receipt="uncertain", outcome="unknown")
    assert task.state == "absent"


def test_prompt_whose_admission_finds_the_disk_full_is_sent_again(
    phone: Phone, user: User, chat: Chat, computer: Computer
) -> None:
    task = phone.draft(chat, "Summarise the logs")
    computer.hold_write("plugin", DATABASE).refuse()
    phone.tap_send(task)
    user.expect("The computer refused. The computer’s storage is full. Free some space there and try again.", task.text)
    assert task.state == "absent"

    phone.expect_sent(phone.tap_send(task))
    phone.go_home()
    task.finish("All quiet")
    phone.shade.expect(Answer(chat.title))
    assert task.runs == 1


def test_revoked_phone_pairs_again_when_the_disk_was_full_for_a_moment(
    phone: Phone, chat: Chat, computer: Computer, wanderer: Wanderer
) -> None:
    computer.revoke_phone()
    pairing = computer.hold_write("plugin", DATABASE)
    pairing.refuse()

    wanderer.pair_again()

    assert pairing.is_caught()
    task = phone.send(chat, "Summarise the logs")
    phone.go_home()
    task.finish("All quiet")
    phone.shade.expect(Answer(chat.title))
