from journals import called, ended, event, numbered, prompt, returned, started

from dshm_plugin.chats.directory import Chat
from dshm_plugin.chats.history import Tail
from dshm_plugin.chats.snapshot import compose


def snapshot(*events, running=True, questions=(), first=0):
    frame = {"running": running, "cursor": first + len(events) - 1, "header": {"createdAt": 1}, "values": {}}
    tail = Tail(frame, numbered(*events, first=first))
    return compose(Chat("chat", "work", True, running, 0, ""), tail, {}, list(questions), [])


def test_an_empty_chat_is_idle_and_whole():
    assert snapshot(running=False).items() >= {"cursor": -1, "activity": "idle", "hasMore": False}.items()


def test_the_detail_names_the_newest_tool_without_a_result():
    events = started(), called("1", "bash"), called("2", "read"), called("3", "grep"), returned("3")

    assert snapshot(*events)["activityDetail"] == {"turnStartedAt": 1000, "tool": "read"}
    assert snapshot(*events, called("4", "not a name"))["activityDetail"] == {"turnStartedAt": 1000}
    assert "activityDetail" not in snapshot(*events, running=False)


def test_waiting_has_a_notice_only_if_the_phone_cannot_answer():
    approval = snapshot(started(), event("approval/asked", id="a"))
    question = snapshot(started(), called("c"), questions=[{"state": "open"}])

    assert [(each["activity"], "notice" in each) for each in (approval, question)] == [
        ("waiting", True),
        ("waiting", False),
    ]


def test_a_failure_is_tidied_and_lasts_until_the_next_turn():
    failed = started(), ended("error", error={"message": "\n" + "😀" * 300, "code": "not a code"})

    assert snapshot(*failed, running=False)["failure"] == {"message": "😀" * 256}
    assert "failure" not in snapshot(*failed, started(2))


def test_an_unsupported_event_gives_no_messages_and_unknown():
    shown = snapshot(prompt("a"), prompt("b", surface="prepend"))

    assert (shown["messages"], shown["activity"], "notice" in shown) == ([], "unknown", True)


def test_a_tail_says_that_there_is_more():
    shown = snapshot(prompt("a"), first=7)

    assert (len(shown["messages"]), shown["hasMore"], "notice" in shown) == (1, True, True)
