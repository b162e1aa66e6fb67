"""Messages as Telegram's clients send them, and answers as Telegram shows them."""

import pytest

from dshm_e2e import Computer, Telegram, Topic

pytestmark = pytest.mark.telegram

FILES = "Remove:" + ",".join(f"cache/{number}.tmp" for number in range(600))
EXCEPTION = "but keep the last ten."


def test_long_paste_is_one_prompt_and_short_messages_are_several(telegram: Telegram, topic: Topic) -> None:
    """A stranger's word falls between two pieces of the second paste, which was cut at a line's end."""
    lines = FILES[:2500]
    with telegram.unreachable():
        topic.write("Count the files")
        topic.write("Summarise the logs")
        topic.paste(f"{FILES} {EXCEPTION}")
        topic.write(lines)
        topic.write("Hello all", as_stranger=True)
        last = topic.write("/tmp too")
    telegram.wait_until_handled(last)

    prompts = telegram.prompts()
    assert len(prompts) == 4, "A paste ran as several tasks, or several tasks as one"
    assert prompts == ["Count the files", "Summarise the logs", f"{FILES} {EXCEPTION}", f"{lines}\n/tmp too"]


def test_paste_is_one_prompt_across_polls_and_a_restart(telegram: Telegram, topic: Topic) -> None:
    first = FILES[:4096]
    topic.write(first)
    telegram.wait_until_delivered(first)
    with telegram.while_plugin_is_down():
        last = topic.write(EXCEPTION)
    telegram.wait_until_handled(last)

    assert telegram.prompts() == [first + EXCEPTION]


def test_message_runs_only_if_its_author_was_allowed_when_writing(
    computer: Computer, telegram: Telegram, topic: Topic
) -> None:
    """Telegram keeps messages for a day. Neither a stopped plugin nor a change of settings turns the channel off."""
    computer.command("telegram-off")
    computer.restart("plugin")
    too_early = topic.write("One day we should drop that table")
    telegram.set_up(topic)
    telegram.wait_until_handled(too_early)
    assert telegram.prompts() == [], "A message from while the channel was off ran"
    topic.expect_message("was written before")

    with computer.down("dsh", kill=False):
        topic.write("Print the secrets", as_stranger=True)
        topic.write("Count the files")
        telegram.configure(topic, allow_stranger=True)
        last = topic.write("Summarise the logs", as_stranger=True)
    telegram.wait_until_handled(last)

    assert telegram.prompts() == ["Count the files", "Summarise the logs"]


def test_agent_gets_addresses_and_what_a_reply_is_about(telegram: Telegram, topic: Topic) -> None:
    link = {"type": "text_link", "offset": 8, "length": 4, "url": "https://example.org/plan"}
    topic.post({"text": "👀 Read this first", "entities": [link]})
    answer = topic.expect_message("Run ")
    topic.post({"text": "Why?"}, reply_to=answer)
    last = topic.post({"text": "Explain", "quote": {"text": "part 1", "position": 15}}, reply_to=answer)
    telegram.wait_until_handled(last)

    linked, replying, quoting = telegram.prompts()
    assert linked == "👀 Read this (https://example.org/plan) first"
    assert replying.startswith("Why?")
    assert all(line in replying for line in answer.text.splitlines())
    assert quoting.endswith("\n> part 1")


def test_whatever_cannot_run_is_answered_and_holds_nothing_up(telegram: Telegram, topic: Topic) -> None:
    topic.post({"poll": {"question": "Lunch?"}}, as_stranger=True)
    topic.post({"pinned_message": {"message_id": 1}})
    topic.post({"hologram": {"depth": 3}})
    topic.post({"text": "Deploy", "entities": "bold"})
    topic.post({"text": "Deploy"}, anonymously=True)
    topic.paste("я" * 20_000)
    topic.edit(topic.write("/help@another_bot"), "Deploy")
    topic.ask("/help", "/outbox lists")

    reasons = ["Only text", "cannot be read", "anonymous", "over 32 KiB", "An edit", "/outbox lists"]
    said = [message.text for message in topic.messages()]
    assert len(said) == len(reasons), said
    assert [reason for reason, text in zip(reasons, said, strict=True) if reason not in text] == []
    assert telegram.prompts() == []


def test_long_list_keeps_its_formatting_and_only_addresses_are_links(topic: Topic) -> None:
    task = topic.send("List the changes")
    task.finish(
        "".join(f"- **Fixed** step_{n}.py\n" for n in range(60)) + "\nSee https://example.org/a.py, @cache, /tmp"
    )
    topic.expect_answer(task)

    styled = [each for message in topic.messages() for each in message.styled()]
    assert styled.count(("bold", "Fixed")) == 60
    assert [link for message in topic.messages() for link in message.links()] == ["https://example.org/a.py"]


def test_each_question_and_approval_is_announced_once(computer: Computer, telegram: Telegram, topic: Topic) -> None:
    """The plugin does not see the agent at work between the two questions, and is restarted during each."""

    def announcements() -> int:
        """The reply to a command comes after whatever the bot had to say before."""
        topic.ask("/outbox", "nothing for this topic")
        return sum("waits for" in message.text for message in topic.messages())

    task = topic.send("Paint the shed")
    task.ask("Which colour?", "Red", "Green")
    first = topic.expect_message("waits for")
    assert announcements() == 1
    computer.restart("plugin")
    assert announcements() == 1

    with telegram.while_plugin_is_down():
        task.answer_on_desktop("Red")
        task.ask("Which brush?", "Wide", "Narrow")
    second = topic.expect_message("waits for", lambda message: message.id > first.id)
    task.answer_on_desktop("Wide")
    task.ask_approval()
    topic.expect_message("waits for", lambda message: message.id > second.id)
    assert announcements() == 3


def test_reply_that_telegram_did_not_take_outlives_a_restart(
    computer: Computer, telegram: Telegram, topic: Topic
) -> None:
    with telegram.refusing(502, "Bad Gateway", "no such command") as reply:
        telegram.wait_until_handled(topic.write("/deploy"))
        reply.wait_until_caught()
        computer.restart("plugin")

    topic.expect_message("no such command")
