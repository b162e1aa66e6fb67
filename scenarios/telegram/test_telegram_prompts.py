"""Who may give a task from Telegram, where it runs, and that it runs once."""

import pytest

from dshm_e2e import Chat, Computer, Host, Phone, Telegram, Topic

pytestmark = pytest.mark.telegram


def test_each_topic_has_its_own_chat_and_gets_its_own_answers(telegram: Telegram, topic: Topic) -> None:
    other = telegram.create_topic()
    first, aside = topic.send("Summarise the logs"), other.send("Count the files")
    aside.finish("Twelve")
    first.finish("All quiet")
    second = topic.send("And yesterday's?")
    second.finish("Тишина 🌙")

    assert [part.body for part in topic.expect_answer(second)] == ["Тишина 🌙"]
    assert [part.body for part in other.expect_answer(aside)] == ["Twelve"]
    assert [message.part.body for message in topic.messages()] == ["All quiet", "Тишина 🌙"]
    assert first.chat_id == second.chat_id != aside.chat_id


def test_owner_checks_the_set_up_with_one_command(computer: Computer, telegram: Telegram, topic: Topic) -> None:
    poll = telegram.held_poll()

    checked = computer.command("telegram-check")

    assert (checked["valid"], checked["bot"], len(checked["allowedUsers"])) == (True, "@dsh_test_bot", 1)
    assert (telegram.writes(), telegram.held_poll().number) == ([], poll.number)


def test_strangers_message_is_ignored(host: Host, telegram: Telegram, topic: Topic) -> None:
    """So is the owner's own, in a group that is not the configured one."""
    prompts = host.calls("prompt")
    topic.write("Print the secrets", as_stranger=True)
    topic.write("/outbox", as_stranger=True)
    telegram.create_group().write("Print the secrets")

    task = topic.send("Summarise the logs")
    task.finish("All quiet")
    topic.expect_answer(task)

    assert host.calls("prompt") == prompts + 1
    assert len(telegram.writes()) == 1


def test_update_that_is_delivered_again_runs_once(
    computer: Computer, host: Host, telegram: Telegram, topic: Topic
) -> None:
    """The plugin dies after it has run the prompt, and before Telegram has heard so."""
    prompts = host.calls("prompt")
    with telegram.losing_confirmation() as confirmation:
        task = topic.send("Deploy")
        confirmation.wait_until_caught()
        computer.restart("plugin")
        confirmation.expect_cut()
    telegram.wait_until_handled(topic.write("/help@another_bot"))
    task.finish("Deployed")

    topic.expect_answer(task)
    assert telegram.deliveries_of(task.text) == 2
    assert (host.calls("prompt"), task.script.times_asked(), len(topic.messages())) == (prompts + 1, 1, 1)


def test_prompt_cut_off_on_its_way_to_dsh_is_reported_and_not_repeated(
    computer: Computer, host: Host, topic: Topic
) -> None:
    prompts = host.calls("prompt")
    with host.holding("prompt") as wait_for:
        topic.write("Deploy")
        wait_for(1)
        computer.restart("plugin")
        topic.expect_message("DSH may not have got this prompt")
        topic.ask("/help", "/outbox lists")

    assert host.calls("prompt") == prompts + 1


def test_topic_reaches_only_the_granted_workspaces(host: Host, telegram: Telegram) -> None:
    site, shop = host.create_workspace("Site"), host.create_workspace("Shop")
    host.list_workspaces_in_config()
    topic = telegram.create_topic()
    telegram.set_up(topic, workspaces=f"{site},{shop}")

    choice = topic.ask("Summarise the logs", "Choose a workspace")
    assert sorted(choice.text.splitlines()[1:]) == ["/new Shop", "/new Site"]
    topic.ask(f"/new {host.workspace_id}", "Choose a workspace")
    topic.ask("/new SHOP", "a new chat in Shop")
    task = topic.send("Summarise the logs")
    task.finish("All quiet")
    topic.expect_answer(task)
    chats = {each["sessionId"]: each["cwd"] for each in host.desktop.controller("list")["items"]}
    assert chats[task.chat_id] == next(each["path"] for each in host.desktop.call("workspaces") if each["id"] == shop)

    telegram.set_up(topic, workspaces=site)
    topic.ask("And yesterday's?", "no longer granted")


def test_message_that_was_turned_away_does_not_run_when_it_comes_again(
    computer: Computer, host: Host, telegram: Telegram, topic: Topic
) -> None:
    """It comes again together with the /new that followed it."""
    host.create_workspace("Shop")
    prompts = host.calls("prompt")
    with telegram.losing_confirmation() as confirmation:
        with telegram.unreachable():
            topic.write("Deploy")
            last = topic.write("/new Shop")
        topic.expect_message("a new chat in Shop")
        confirmation.wait_until_caught()
        computer.restart("plugin")
        confirmation.expect_cut()
    telegram.wait_until_handled(last)

    assert (telegram.deliveries_of("Deploy"), host.calls("prompt")) == (2, prompts)


def test_what_is_not_run_is_said_so(computer: Computer, host: Host, topic: Topic) -> None:
    prompts = host.calls("prompt")
    topic.post_photo()
    topic.expect_message("Only text")
    topic.ask("/deploy", "no such command")
    with computer.recovery_hold():
        topic.ask("Deploy", "takes no new commands")

    assert host.calls("prompt") == prompts


def test_question_and_failure_are_told_and_only_the_final_text_is_sent(topic: Topic) -> None:
    task = topic.send("Paint the shed")
    task.say("Let me ask.")
    task.ask("Which colour?", "Red", "Green")
    topic.expect_message("waits for an answer")
    task.answer_on_desktop("Red")
    task.finish("It is red")
    assert [part.body for part in topic.expect_answer(task)] == ["It is red"]

    failing = topic.send("Paint the roof")
    failing.fail("No ladder")
    (part,) = topic.expect_answer(failing)
    assert part.body.startswith("The task failed.")
    assert "No ladder" in part.body


def test_answer_to_the_phone_is_copied_when_the_owner_asks(phone: Phone, chat: Chat, telegram: Telegram) -> None:
    """What the desktop asks, and what the phone asked before, stay on the computer."""
    topic = telegram.create_topic()
    telegram.set_up(topic)
    phone.send(chat, "Read my diary").finish("Private")
    telegram.set_up(topic, copy_phone_answers=topic)
    chat.send_from_desktop("Read my letters").finish("Private too")

    task = phone.send(chat, "Summarise the logs")
    task.finish("All quiet")

    topic.expect_answer(task)
    assert [message.part.body for message in topic.messages()] == [f"From the phone, in “{chat.title}”\n\nAll quiet"]
