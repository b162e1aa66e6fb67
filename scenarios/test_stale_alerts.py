"""Alerts for what the user has already seen, or can no longer act on."""

from dshm_e2e import Answer, Chat, Computer, Error, Network, Ongoing, Phone, Question, Stopped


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


def test_damaged_watches_take_questions_away_and_leave_answers(phone: Phone, chat: Chat, computer: Computer) -> None:
    """The app will never hear that the question was answered. The answer is still news."""
    answer = _answer_and_question(phone, chat, computer)

    phone.damage_record("watches")

    phone.shade.expect(answer, Stopped("damaged"), within_s=15)


def test_new_pairing_leaves_nothing_of_a_lost_one(phone: Phone, chat: Chat, computer: Computer) -> None:
    """A tap on an old alert would open no chat. The app was left in a chat, and starts from the list again."""
    answer = _answer_and_question(phone, chat, computer)
    phone.damage_record("pairing")
    phone.shade.expect(answer, Stopped("damaged", chat.title), within_s=15)

    phone.pair(computer.invite("relay"))

    phone.shade.expect(within_s=5)


def _answer_and_question(phone: Phone, asking: Chat, computer: Computer) -> Answer:
    other = computer.create_chat("Other")
    merging, listing = phone.send(asking, "Merge the branch"), phone.send(other, "List the branches")
    phone.go_home()
    listing.finish("Four branches")
    phone.shade.expect(Ongoing(), Answer(other.title))
    merging.ask("Which one?", "Main", "Release")
    phone.shade.expect(Ongoing(), Answer(other.title), Question(asking.title))
    return Answer(other.title)
