"""An answer on its way to Telegram meets outages, kills and refusals."""

import pytest

from dshm_e2e import Computer, Telegram, Topic

pytestmark = pytest.mark.telegram

THREE_PARTS = "\n".join(f"Line {number} of the report, with nothing to worry about" for number in range(180))
LEASE_S = 60


def numbers(parts):
    return [part.number for part in parts]


def test_outage_during_the_send_delays_the_answer(telegram: Telegram, topic: Topic) -> None:
    task = topic.send("Write the report")
    with telegram.holding("part 2/3") as second:
        task.finish(THREE_PARTS)
        second.wait_until_caught()
        with telegram.unreachable():
            second.expect_cut()
            telegram.expect_entry(task, state="waiting", partsSent=1)

    assert numbers(topic.expect_answer(task, within_s=60)) == [1, 2, 3]
    assert task.script.times_asked() == 1


def test_sigkill_between_parts_goes_on_with_the_next(computer: Computer, telegram: Telegram, topic: Topic) -> None:
    """A bad gateway keeps the second part back, so that the kill cannot come too late."""
    task = topic.send("Write the report")
    with telegram.refusing(502, "Bad Gateway", "part 2/3") as second:
        task.finish(THREE_PARTS)
        second.wait_until_caught()
        telegram.expect_entry(task, state="waiting", partsSent=1)
        computer.restart("plugin")

    assert numbers(topic.expect_answer(task, within_s=LEASE_S + 30)) == [1, 2, 3]
    assert task.script.times_asked() == 1


@pytest.mark.slow
def test_sigkill_during_the_first_send_costs_one_lease(computer: Computer, telegram: Telegram, topic: Topic) -> None:
    task = topic.send("Summarise the logs")
    with telegram.holding() as send:
        task.finish("All quiet")
        held = send.wait_until_caught()
        computer.restart("plugin")
        send.expect_cut()

    telegram.expect_entry(task, state="leased", attempts=1, partsSent=0)
    assert [part.body for part in topic.expect_answer(task, within_s=LEASE_S + 30)] == ["All quiet"]
    assert telegram.writes()[-1].time - held.time > LEASE_S - 5
    assert task.script.times_asked() == 1


def test_answer_that_finished_while_the_plugin_was_down_is_picked_up(telegram: Telegram, topic: Topic) -> None:
    task = topic.send("Summarise the logs")
    task.wait_until_at_work()
    with telegram.while_plugin_is_down():
        task.finish("All quiet")

    assert [part.body for part in topic.expect_answer(task)] == ["All quiet"]
    assert task.script.times_asked() == 1


def test_lost_acknowledgement_repeats_only_that_part(telegram: Telegram, topic: Topic) -> None:
    task = topic.send("Write the report")
    with telegram.losing_acknowledgement("part 2/3") as second:
        task.finish(THREE_PARTS)
        second.expect_cut()

    parts = topic.expect_answer(task)
    assert numbers(parts) == [1, 2, 2, 3]
    assert parts[1] == parts[2]


def test_proxys_error_page_is_no_rejection(telegram: Telegram, topic: Topic) -> None:
    """The page quotes the token, which must stay out of the log."""
    task = topic.send("Summarise the logs")
    with telegram.behind_an_error_page(403):
        task.finish("All quiet")

    assert numbers(topic.expect_answer(task)) == [1]


def test_agents_text_cannot_inject_markup(topic: Topic) -> None:
    task = topic.send("Show the page")
    task.finish('**Done**: <a href="tg://user?id=1">me</a> & </b> [docs](https://example.org)\n\n```\n</pre><i>\n```')

    (part,) = topic.expect_answer(task)
    assert part.body == 'Done: <a href="tg://user?id=1">me</a> & </b> docs (https://example.org)\n\n</pre><i>'
    assert topic.messages()[0].styled()[1:] == [("bold", "Done"), ("pre", "</pre><i>")]


def test_rejected_html_part_is_sent_as_plain_text(telegram: Telegram, topic: Topic) -> None:
    """The parts after it keep their markup."""
    task = topic.send("Write the report")
    with telegram.refusing(400, "Bad Request: Can't Parse Entities: unsupported start tag", "<b>a &lt; b</b>"):
        task.finish(f"**a < b**\n\n{THREE_PARTS}")
        parts = topic.expect_answer(task)

    assert (numbers(parts), parts[0].body.splitlines()[0]) == ([1, 2, 3], "a < b")
    assert [bool(message.entities) for message in topic.messages()] == [False, True, True]
    assert [call.status for call in telegram.writes()] == [400, 200, 200, 200]
