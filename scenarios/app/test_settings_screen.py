from dshm_e2e import Answer, Chat, Computer, Ongoing, Phone, User


def test_switch_ends_the_watches_and_later_tasks_are_announced_again(phone: Phone, user: User, chat: Chat) -> None:
    forgotten = phone.send(chat, "Summarise the logs")
    phone.shade.expect(Ongoing())
    phone.open_app()

    user.tap("Settings")
    user.switch_notifications(on=False)
    phone.shade.expect()
    phone.expect_service(running=False)
    forgotten.finish("All quiet")

    user.switch_notifications(on=True)
    task = phone.send(chat, "And now?")
    phone.go_home()
    task.finish("Still quiet")
    phone.shade.expect(Answer(chat.title))


def test_removing_the_connection_forgets_tasks_and_drafts(
    phone: Phone, user: User, chat: Chat, computer: Computer, route: str
) -> None:
    task = phone.send(chat, "Summarise the logs")
    draft = phone.draft(chat, "A private note")
    phone.shade.expect(Ongoing())
    phone.open_app()

    user.remove_connection()
    phone.shade.expect()
    task.finish("All quiet")

    phone.kill_app()
    phone.pair(computer.invite(route))
    phone.open(chat)
    user.expect("All quiet", without=(draft.text,))


def test_switch_that_cannot_be_saved_moves_back(phone: Phone, user: User) -> None:
    user.tap("Settings")
    phone.hold_write("settings").refuse()

    user.tap("Tell me how my tasks end")

    user.expect("Could not save to this phone. Free some space and try again.")
    assert 'checked="true"' in phone.device.screen.source(), "The switch shows a setting that was not saved"
