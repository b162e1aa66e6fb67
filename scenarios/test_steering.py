from dshm_e2e import Answer, Chat, Ongoing, Phone


def test_two_prompts_in_one_turn_give_one_alert(phone: Phone, chat: Chat) -> None:
    first = phone.send(chat, "Write the report")
    second = phone.steer(chat, "Keep it short")
    phone.go_home()

    first.yield_to_steering("Here is a long report")
    second.finish("Here is a short one")

    phone.shade.expect(Answer(chat.title))
    phone.shade.expect_posts(Answer(chat.title))
    first.expect(receipt="accepted", outcome="completed")
    second.expect(receipt="accepted", outcome="completed")


def test_queued_prompt_keeps_its_watch_when_it_is_steered(phone: Phone, chat: Chat) -> None:
    """In DSH's journal, steering a queued prompt begins just as deleting it does."""
    first = chat.send_from_desktop("Write the report")
    second = phone.send(chat, "Keep it short")

    phone.steer_from_queue(second)
    phone.expect_text("At the next step")
    phone.go_home()
    first.yield_to_steering("Here is a long report")
    second.expect(receipt="accepted", outcome="running")
    phone.shade.expect(Ongoing())
    second.finish("Here is a short one")

    phone.shade.expect(Answer(chat.title))
    assert (first.state, second.runs) == ("completed", 1)
