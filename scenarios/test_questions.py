from dshm_e2e import Answer, Chat, Computer, Ongoing, Phone, Question, User


def test_question_is_announced_and_answered_on_the_phone(phone: Phone, chat: Chat) -> None:
    task = phone.send(chat, "Paint the shed")
    phone.go_home()
    task.ask("Which colour?", "Red", "Green")
    phone.shade.expect(Ongoing(), Question(chat.title))

    phone.open_from_shade(Question(chat.title), chat)
    phone.expect_text("Which colour?")
    phone.answer("Green")

    phone.expect_text("Answer: Green")
    assert task.answers() == [["Green"]]
    phone.go_home()
    task.finish("It is green")
    phone.shade.expect(Answer(chat.title))


def test_question_answered_on_the_desktop_leaves_the_shade(phone: Phone, chat: Chat) -> None:
    task = phone.send(chat, "Paint the shed")
    phone.go_home()
    task.ask("Which colour?", "Red", "Green")
    phone.shade.expect(Ongoing(), Question(chat.title))

    task.answer_on_desktop("Red")

    phone.shade.expect(Ongoing())
    phone.open(chat)
    phone.expect_text("Answer: Red")
    phone.expect_no_text("Send answer")


def test_answered_question_stands_where_it_was_asked(phone: Phone, user: User, chat: Chat) -> None:
    task = chat.send_from_desktop("Paint the shed")
    task.ask("Which colour?", "Red", "Green")
    task.answer_on_desktop("Red")
    task.finish("It is red")
    later = chat.send_from_desktop("Now the fence")

    phone.open(chat)

    user.expect_in_order(task.text, "Answer: Red", "It is red", later.text)


def test_skipped_question_lets_the_agent_go_on(phone: Phone, chat: Chat) -> None:
    """The chat is on the screen, so the question is not announced."""
    task = phone.send(chat, "Paint the shed")
    task.ask("Which colour?", "Red", "Green")
    task.expect(receipt="accepted", outcome="waiting")

    phone.tap("Skip")

    phone.expect_text("Question skipped")
    assert task.answers() == [[]]
    task.expect(receipt="accepted", outcome="running")
    phone.shade.expect_posts()


def test_approval_is_announced_and_left_to_the_desktop(phone: Phone, chat: Chat) -> None:
    task = phone.send(chat, "Clean the disk")
    phone.go_home()

    task.ask_approval()

    phone.shade.expect(Ongoing(), Question(chat.title))
    task.expect(receipt="accepted", outcome="waiting")
    phone.open(chat)
    phone.expect_text("can only be made on the computer")
    phone.shade.expect(Ongoing())


def test_answer_to_a_question_survives_a_dsh_restart(phone: Phone, chat: Chat, computer: Computer) -> None:
    task = phone.send(chat, "Paint the shed")
    task.ask("Which colour?", "Red", "Green")
    phone.answer("Green")
    phone.expect_text("Answer: Green")
    task.finish("It is green")
    phone.expect_service(running=False)
    phone.go_home()
    phone.kill_app()  # or it could show what it still remembers

    computer.restart("dsh")
    phone.open(chat)

    phone.expect_text("Answer: Green")
