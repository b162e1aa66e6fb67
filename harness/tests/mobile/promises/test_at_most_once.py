import pytest
from histories import broken, ended, entry, history, message, poll, prompts, running, send

from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.observers.screen import Touched

BROKEN = ["At most once"]


def test_a_prompt_that_ran_twice():
    assert broken(history(journal=[*running(), entry(12, "user/message", **message()), ended()])) == BROKEN


def test_a_prompt_accepted_under_two_ids():
    assert broken(history(exchanges=[send("r1"), send("r2"), poll("completed")])) == BROKEN


def test_a_prompt_that_ran_once_in_each_of_two_chats():
    assert broken(history(*prompts([*running(), ended()], "another"))) == BROKEN


def test_a_prompt_that_is_queued_in_a_second_chat():
    assert broken(history(*prompts(running()[:1], "another"))) == BROKEN


def test_a_prompt_that_ran_in_the_wrong_chat():
    assert BROKEN[0] in broken(history(*prompts(running(), "another"), journal=[], posts=[]))


@pytest.mark.parametrize(
    ("touches", "again", "wanted"),
    [
        ([20], {"requestId": "c2"}, BROKEN),
        ([20, 22], {"requestId": "c2"}, []),
        ([20], {"requestId": "c1"}, []),
        ([20], {"requestId": "c2", "workspaceId": "another"}, []),
        ([], {"requestId": "c2"}, []),
    ],
)
def test_only_the_user_gives_a_command_anew(touches, again, wanted):
    commands = (
        Exchange(at, "POST", "/v1/sessions", at, request=body) for at, body in [(21, {"requestId": "c1"}), (23, again)]
    )
    assert broken(history(*commands, *map(Touched, touches))) == wanted
