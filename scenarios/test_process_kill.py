import random
from datetime import timedelta

import pytest

from dshm_e2e import Answer, Chat, Network, Ongoing, Phone


@pytest.mark.core
def test_answer_is_announced_after_the_app_is_killed(phone: Phone, chat: Chat) -> None:
    """Android kills the app while the agent is still working."""
    task = phone.send(chat, "Summarise the logs")
    phone.go_home()
    phone.shade.expect(Ongoing())

    phone.kill_app()
    phone.expect_woken_for("service")
    phone.shade.expect(Ongoing())
    task.finish("All quiet")

    phone.shade.expect(Answer(chat.title))  # and nothing else
    task.expect(receipt="accepted", outcome="completed")
    assert task.runs == 1


def test_send_that_died_on_its_way_is_never_repeated(phone: Phone, chat: Chat, network: Network) -> None:
    """The watch is saved, and the app dies before its POST arrives. It cannot know that, so it asks the user."""
    post = network.hold_request("message")
    task = phone.tap_send(phone.draft(chat, "Delete the old builds"))
    post.wait_until_caught()
    phone.go_home()
    phone.kill_app()
    post.lose()

    phone.expect_woken_for("service")
    phone.shade.expect(Ongoing())
    phone.open(chat)
    phone.expect_text("The computer has no record of it")
    phone.expect_draft(task)
    assert (len(network.messages()), task.state) == (1, "absent")


def test_card_goes_once_a_lost_send_can_no_longer_arrive(phone: Phone, chat: Chat, network: Network) -> None:
    """The computer gives a request two minutes. After that the card would wait a day for nothing."""
    post = network.hold_request("message")
    task = phone.tap_send(phone.draft(chat, "Delete the old builds"))
    post.wait_until_caught()
    phone.go_home()
    phone.shade.expect(Ongoing())

    phone.jump_clock(timedelta(minutes=4))
    phone.kill_app()
    post.lose()

    phone.expect_woken_for("service")
    phone.expect_service(running=False)
    phone.shade.expect()
    assert task.state == "absent"


def test_answer_is_announced_when_the_app_died_before_its_receipt(phone: Phone, chat: Chat, network: Network) -> None:
    """The plugin has taken the prompt, and the app dies without having heard so."""
    reply = network.hold_reply("message")
    task = phone.tap_send(phone.draft(chat, "Rotate the keys"))
    reply.wait_until_caught()
    phone.go_home()
    phone.kill_app()
    reply.lose()
    task.finish("Rotated")

    phone.shade.expect(Answer(chat.title))
    phone.open(chat)
    phone.expect_sent(task)
    task.expect(receipt="accepted", outcome="completed")
    assert (len(network.messages()), task.runs) == (1, 1)


@pytest.mark.parametrize("moment", ["before the news arrives", "as the news arrives"])
def test_death_around_the_alert_does_not_lose_it(phone: Phone, chat: Chat, network: Network, moment: str) -> None:
    """The plugin has said that the task is done, and the app dies before or while it posts that."""
    task = phone.send(chat, "Count the files")
    phone.go_home()
    news = network.hold_reply("poll", saying="completed")
    task.finish("Twelve")
    news.wait_until_caught()

    if moment == "as the news arrives":
        news.release()
    phone.kill_app()
    news.lose()

    phone.shade.expect(Answer(chat.title))
    phone.expect_service(running=False)


def test_dismissed_alert_stays_away_after_a_death(phone: Phone, chat: Chat) -> None:
    """Another task keeps the service alive, so it comes back and reads what it had stored."""
    first = phone.send(chat, "Count the files")
    second = phone.send(chat, "Count the folders")
    phone.go_home()
    first.finish("Twelve")
    phone.shade.dismiss(Answer(chat.title))
    second.expect(receipt="accepted", outcome="running")

    phone.kill_app()
    phone.expect_woken_for("service")
    second.finish("Three")

    phone.shade.expect(Answer(chat.title))
    phone.shade.expect_posts(Answer(chat.title), Answer(chat.title))


def test_upload_cut_by_a_death_leaves_nothing_behind(phone: Phone, chat: Chat, network: Network) -> None:
    """The half that arrived is never given to the agent, and the file can be sent anew."""
    content = random.Random(1).randbytes(2_000_000)
    phone.open(chat)
    with network.throttled(kilobytes_per_s=50):
        phone.tray.pick({"first.bin": content}, source="files")
        upload = network.upload_under_way()
        phone.go_home()
        phone.kill_app()
    network.expect_cut(upload)

    phone.attach(chat, "second.bin", content, source="files")
    phone.send(chat, "Check this file").expect_files({"second.bin": content})


def test_answer_is_announced_after_two_deaths_running(phone: Phone, chat: Chat, network: Network) -> None:
    """Android waits longer before the second restart, and the task ends in that wait."""
    task = phone.send(chat, "Summarise the logs")
    phone.go_home()
    poll = network.held_poll()
    phone.kill_app()
    phone.expect_woken_for("service")
    network.held_poll(after=poll)  # or the second death could come before the service has run again
    phone.shade.expect(Ongoing())

    phone.kill_app()
    task.finish("All quiet")

    phone.expect_woken_for("service")
    phone.shade.expect(Answer(chat.title))
    task.expect(receipt="accepted", outcome="completed")


def test_force_stopped_app_is_silent_until_it_is_opened(phone: Phone, chat: Chat, network: Network) -> None:
    """Not even a boot wakes it. Once opened, it catches up."""
    task = phone.send(chat, "Summarise the logs")
    phone.go_home()
    with network.cutting_a_poll():
        phone.force_stop_app()

    task.finish("All quiet")
    phone.reboot()
    phone.expect_service(running=False)
    phone.shade.expect()

    phone.open_app()
    phone.shade.expect(Answer(chat.title))


def test_answer_is_announced_after_the_app_is_updated(phone: Phone, chat: Chat) -> None:
    """An update ends the process and its service. Only a broadcast tells the new one."""
    task = phone.send(chat, "Summarise the logs")
    phone.go_home()
    phone.shade.expect(Ongoing())

    phone.update_app()
    phone.expect_woken_for("broadcast")
    phone.shade.expect(Ongoing())
    task.finish("All quiet")

    phone.shade.expect(Answer(chat.title))
    task.expect(receipt="accepted", outcome="completed")
