"""The sender on a virtual clock, which moves by exactly what the sender asks to wait."""

import sqlite3
from contextlib import closing
from itertools import pairwise

import pytest

from dshm_plugin.state.database import Database
from dshm_plugin.telegram import bot, notes, outbox, unsent
from dshm_plugin.telegram.outbox import Topic
from dshm_plugin.telegram.parts import Part
from dshm_plugin.telegram.sender import Sender

TOPIC = Topic(-100, 5)
DOWN = bot.Temporary("down")


class World:
    def __init__(self, database):
        self.database, self.now, self.sends, self.outcomes = database, 0, [], []
        self.restart()

    def restart(self):
        self.sender = Sender(self.database, TOPIC.group_id, self.send, lambda: self.now)

    async def send(self, message):
        self.sends.append((self.now / 1000, message))
        if self.outcomes and (failure := self.outcomes.pop(0)):
            raise failure

    async def queue(self, *texts, run="a"):
        await self.database.write(outbox.add, TOPIC, run, "answer", [Part(text) for text in texts], self.now)

    async def run_until(self, seconds):
        while self.now < seconds * 1000:
            self.now += round(1000 * sum(await self.sender.step()))

    async def entries(self):
        return await self.database.read(outbox.entries)

    def to_topic(self):
        return [(at, message.text) for at, message in self.sends if message.topic == TOPIC]


@pytest.fixture
def world(state_path):
    with closing(Database(state_path)) as database:
        yield World(database)


async def test_the_back_off_grows_to_ten_minutes_and_the_eighth_failure_blocks(world):
    await world.queue("x")
    world.outcomes = [DOWN] * 8

    await world.run_until(2000)

    assert [b - a for (a, _), (b, _) in pairwise(world.to_topic())] == [5, 15, 30, 60, 120, 300, 600]
    assert [entry.state for entry in await world.entries()] == ["exhausted"]
    assert (world.sends[-1][1].topic.thread_id, world.sends[-1][1].text[:22]) == (0, "Run a is blocked: down")


async def test_a_success_starts_the_back_off_again_and_a_restart_does_not(world):
    await world.queue("1", "2")
    world.outcomes = [DOWN, DOWN, None, DOWN]

    await world.run_until(10)
    world.restart()
    await world.run_until(60)

    assert world.to_topic() == [(0, "1"), (5, "1"), (20, "1"), (21, "2"), (26, "2")]
    assert await world.entries() == []


async def test_answers_and_notes_share_one_message_a_second(world):
    await world.queue("a1", "a2")
    await world.queue("b1", run="b")
    await world.sender.tell(TOPIC, "note")

    await world.run_until(10)

    assert world.to_topic() == [(0, "note"), (1, "a1"), (2, "a2"), (3, "b1")]


async def test_a_429_pauses_everything_for_one_second_more_across_a_restart(world):
    await world.queue("a")
    await world.queue("b", run="b")
    world.outcomes = [bot.Throttled(40_000)]

    await world.run_until(10)
    assert [entry.attempts for entry in await world.entries()] == [1, 0]
    world.restart()
    await world.sender.tell(TOPIC, "note")
    await world.run_until(60)

    assert world.to_topic() == [(0, "a"), (41, "note"), (42, "a"), (43, "b")]


async def test_eight_429s_in_a_row_exhaust_an_entry(world):
    await world.queue("a")
    world.outcomes = [bot.Throttled(1000)] * 8

    await world.run_until(60)

    assert (len(world.to_topic()), (await world.entries())[0].state) == (8, "exhausted")


async def test_a_note_waits_out_a_429_and_an_outage(world):
    await world.sender.tell(TOPIC, "note")
    world.outcomes = [bot.Throttled(9000), DOWN]

    await world.run_until(100)

    assert [at for at, _ in world.to_topic()] == [0, 10, 25]


async def test_rejected_html_goes_as_plain_text_within_the_same_attempt_and_stays_plain(world):
    await world.queue("<b>a &amp; b</b>")
    world.outcomes = [bot.BadMarkup("can't parse entities"), DOWN, bot.BadMarkup("can't parse entities")]

    await world.run_until(60)

    assert world.to_topic() == [(0, "<b>a &amp; b</b>"), (1, "a & b"), (6, "a & b")]
    assert [message.is_html for _, message in world.sends[:3]] == [True, False, False]
    assert (await world.entries())[0].state == "rejected"


async def test_another_rejection_blocks_without_trying_plain_text(world):
    await world.queue("<b>a</b>")
    world.outcomes = [bot.Permanent("message thread not found")]

    await world.run_until(60)

    assert (len(world.to_topic()), (await world.entries())[0].state) == (1, "rejected")


async def test_nothing_is_sent_while_the_lease_cannot_be_stored(world, state_path, monkeypatch):
    monkeypatch.setattr("dshm_plugin.state.database.LOCK_WAIT_S", 0)
    await world.queue("a")
    with closing(sqlite3.connect(state_path)) as other:
        other.execute("BEGIN IMMEDIATE")
        await world.run_until(1)

    await world.run_until(20)

    assert world.to_topic() == [(10, "a")]


async def test_a_note_outlives_a_restart_and_any_number_of_failures(world):
    await world.sender.tell(TOPIC, "note")
    world.outcomes = [DOWN] * 9

    await world.run_until(10)
    world.restart()
    await world.run_until(3000)

    assert (len(world.to_topic()), world.outcomes, await world.database.read(notes.count)) == (10, [], 0)


async def test_general_gets_the_note_that_a_topic_refuses_once_it_takes_any(world):
    await world.sender.tell(TOPIC, "note")
    world.outcomes = [bot.Permanent("topic closed"), bot.Permanent("bot was kicked")]

    await world.run_until(60)

    sent = [(message.topic.thread_id, message.text) for _, message in world.sends]
    assert sent == [(5, "note"), (0, "For topic 5: note"), (0, "For topic 5: note")]


async def test_the_topic_hears_of_an_answer_that_grew_old_while_the_plugin_was_down(world):
    await world.queue("x")
    world.now = outbox.KEPT_MS

    await world.run_until(world.now / 1000 + 10)

    assert [text for _, text in world.to_topic()] == [f"Run a {unsent.EXPIRED}"]
