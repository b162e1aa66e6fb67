"""Alerts for what the user has already seen."""

from dshm_e2e import Answer, Chat, Computer, Error, Network, Ongoing, Phone, Question


def test_opening_a_chat_takes_away_its_alert_and_no_other(phone: Phone, chat: Chat, computer: Computer) -> None:
    """The first is opened from the list, and the second by returning to the app."""
    other = computer.create_chat("Other")
    failing, answered = phone.send(chat, "Merge the branch"), phone.send(other, "List the branches")
    phone.open_app()
    failing.fail("The balance is used up")
    answered.finish("Four branches")
    error = Error(chat.title, failing.summary())
    phone.shade.expect(error, Answer(other.title))

    phone.open(other)
    phone.shade.expect(error, within_s=5)

    again = phone.send(other, "And the tags?")
    phone.go_home()
    again.finish("Nine tags")
    phone.shade.expect(error, Answer(other.title))
    phone.open_app()
    phone.shade.expect(error, within_s=5)
    phone.open(chat)
    phone.shade.expect(within_s=5)


def test_answer_that_was_just_read_is_not_announced(phone: Phone, chat: Chat, network: Network) -> None:
    """The chat's stream is quicker than the poll. The user leaves between the two, and the app even dies."""
    first, second = phone.send(chat, "List the branches"), phone.send(chat, "And the tags?")
    news = network.hold_reply("poll", saying="completed")
    first.finish("Four branches")
    news.wait_until_caught()
    second.say("Counting tags")
    phone.expect_text("Counting tags")

    phone.go_home()
    phone.kill_app()
    news.lose()
    phone.expect_woken_for("service")
    second.ask("Which kind?", "All", "Signed")

    phone.shade.expect(Ongoing(), Question(chat.title))
    phone.shade.expect_posts(Question(chat.title))
