import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dshm_e2e.phone.embedded.system import intents
from dshm_e2e.phone.embedded.system.exceptions import JavaException
from dshm_e2e.phone.embedded.system.intents import Intent

ACTIVITIES = """<activity name=".A" exported="true"/><activity name=".B"/><activity name=".C"/>
<activity name=".Top" launchMode="1"/><activity name=".Task" launchMode="2"/><activity name=".Alone" launchMode="3"/>
<activity name=".Apart" taskAffinity=":x"/><activity name=".Brief" noHistory="true"/><activity name=".Glass"/>
<activity name=".Wide" screenOrientation="0"/><activity name=".Remote" process=":far"/>
<activity-alias name=".Alias" targetActivity=".Top"/>"""
FLAGS = {
    "top": intents.CLEAR_TOP,
    "single": intents.SINGLE_TOP,
    "new": intents.NEW_TASK,
    "clear": intents.CLEAR_TASK,
    "reorder": intents.REORDER_TO_FRONT,
    "multiple": intents.MULTIPLE_TASK,
    "forward": intents.FORWARD_RESULT,
}


class Player:
    """Plays the process of an app whose activity A is open."""

    def __init__(self, android):
        self.app, self.tasks = android.add("x.y", ACTIVITIES), android.shared.tasks
        android.go_home()
        android.start_activity(Intent(package="x.y", component="x.y.A"))
        self.made()

    def made(self):
        for record in self.tasks.records():
            if record.translucent is None:
                self.tasks.made(record.token, record.class_name.endswith("Glass"))

    def start(self, words, request_code=-1, package="x.y"):
        name, *flags = words.split("+")
        intent = Intent(package=package, component=f"{package}.{name}", flags=sum(FLAGS[flag] for flag in flags))
        self.call("start_activity", intent=intent, who=None, request_code=request_code)
        self.made()

    def call(self, call, **arguments):
        return self.app.call(call, token=self.tasks.top.token, **arguments)

    def shown(self):
        return " | ".join(" ".join(record.class_name[4:] for record in task.stack) for task in self.tasks.shown)

    def results(self):
        moves = self.app.process.handle.take("move_activity")
        return [(each.request_code, each.result_code) for move in moves for each in move.deliveries]


@pytest.fixture
def player(android):
    return Player(android)


@pytest.mark.parametrize(
    ("starts", "shown"),
    [
        ("B B", "A B B"),
        ("B B+single", "A B"),
        ("Top Alias B Top", "A Top B Top"),
        ("Task B C Task", "A Task"),
        ("B C B+top", "A B"),
        ("B C B+reorder", "A C B"),
        ("B C+new+clear", "C"),
        ("B A+new", "A B"),
        ("B A+new+multiple", "A B | A"),
        ("Apart", "A Apart"),
        ("Apart+new B", "A | Apart B"),
        ("Alone B", "Alone | A B"),
        ("Brief B", "A B"),
    ],
)
def test_launch_modes_and_flags_shape_the_tasks(player, starts, shown):
    for words in starts.split():
        player.start(words)
    assert player.shown() == shown


@pytest.mark.parametrize(("name", "last"), [("B", [("A", "stopped")]), ("Glass", [])])
def test_the_one_below_pauses_first_and_stops_last_unless_it_shows_through(player, name, last):
    player.results()
    player.start(name)
    moves = [(move.intent.component[4:], move.stage) for move in player.app.process.handle.take("move_activity")]
    assert moves == [("A", "paused"), (name, "resumed"), *last]


def test_a_result_can_be_forwarded_but_does_not_cross_into_a_new_task(player):
    player.start("B", request_code=5)
    middle = player.tasks.top.token
    player.start("C+forward")
    player.tasks.finish(middle)
    assert player.call("calling_activity") == "x.y/.A"
    player.call("finish_activity", result_code=9)
    assert player.results() == [(5, 9)]
    player.start("Apart+new", request_code=6)
    player.call("finish_activity", result_code=9)
    assert player.results() == [(6, 0)]


def test_going_up_and_finishing_an_affinity(player):
    for name in ("B", "C", "Top"):
        player.start(name)
    assert player.call("navigate_up", parent=Intent(package="x.y", component="x.y.B"))
    assert player.shown() == "A B"
    for name in ("Apart", "C", "C"):
        player.start(name)
    player.call("finish_affinity")
    assert player.shown() == "A B Apart"


def test_another_apps_exported_activity_joins_the_task_and_its_death_cancels(android, player):
    other = android.add("o.p", ACTIVITIES)
    with pytest.raises(JavaException, match="not exported from uid"):
        player.start("B", package="o.p")
    player.start("A", request_code=1, package="o.p")
    assert (android.front, player.shown(), player.app.limits.visible) == (other, "A A", False)
    other.process.kill()
    assert (android.front, player.results()) == (player.app, [(1, 0)])


@pytest.mark.parametrize(("name", "words"), [("Z", "Unable to find explicit"), ("Remote", "second process")])
def test_what_cannot_start_throws(player, name, words):
    with pytest.raises(JavaException, match=words):
        player.start(name)
    assert player.shown() == "A"


def test_the_screen_turns_before_an_activity_that_insists_is_made(android, player):
    player.results()
    player.start("Wide")
    sent = player.app.process.handle.take("configure", "move_activity")
    assert (sent[0].call, "-land-" in sent[0].qualifiers) == ("configure", True)
    player.call("finish_activity")
    assert not android.shared.settings.shows_landscape


STARTS = st.builds(
    lambda name, flags: "+".join([name, *flags]),
    st.sampled_from(["A", "B", "Top", "Task", "Alone", "Apart", "Brief", "Glass"]),
    st.lists(st.sampled_from(sorted(FLAGS)), max_size=2, unique=True),
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(STARTS | st.sampled_from(["finish_activity", "finish_affinity", "finish_task"]), max_size=10))
def test_only_the_top_is_resumed_and_the_process_holds_what_the_tasks_hold(new_android, tmp_path_factory, moves):
    player = Player(new_android(tmp_path_factory.getbasetemp() / "tasks"))
    stages = {}
    for move in moves:
        if player.tasks.top is None:
            return
        with contextlib.suppress(JavaException):
            player.call(move) if move.startswith("finish") else player.start(move)
        stages |= {move.token: move.stage for move in player.app.process.handle.take("move_activity")}
        own = {record.token: record.stage for record in player.tasks.records() if record.target.owner is player.app}
        assert {token: stage for token, stage in stages.items() if stage != "destroyed"} == own
        resumed = [record for record in player.tasks.records() if record.stage == "resumed"]
        assert resumed == [player.tasks.top][: len(player.tasks.shown)]
