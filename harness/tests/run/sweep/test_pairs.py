from dshm_e2e.core import History
from dshm_e2e.mobile.events import JourneyStep
from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.journey.injection import FAULTS_AT
from dshm_e2e.mobile.observers.dsh_calls import DshCall
from dshm_e2e.mobile.observers.writes import Wrote
from dshm_e2e.run.sweep import pairs

STEPS = [JourneyStep(10, "send", "list", None), JourneyStep(20, "end", "chat", "running")]


def at(point, *events):
    return [pair for pair in pairs.of("ours", History([*STEPS, *events])) if pair.point == point]


def test_a_route_that_nobody_named_gets_every_fault_of_a_request():
    pin = Exchange(11, "POST", "/v1/sessions/session-3f/pins?now=1", 12, 200, request={"requestId": "r1"}, reused=True)
    found = at("POST /v1/sessions/*/pins", pin)
    wanted = [(1, fault) for fault in FAULTS_AT["request"] if fault != "user-types"]
    assert [(pair.step, pair.fault) for pair in found] == wanted
    assert len({pair.case for pair in found}) == len(found)


def test_a_read_is_the_same_case_whether_it_or_its_reply_is_lost():
    cases = {pair.fault: pair.case for pair in at("GET /v1/models", Exchange(11, "GET", "/v1/models", 12, 200))}
    assert cases["lost"] == cases["reply-lost"] != cases["reply-cut"]
    assert not [fault for fault in cases if fault.startswith("user-")]


def test_a_request_on_a_new_connection_meets_no_dead_pool():
    assert "dead-pool" not in {pair.fault for pair in at("GET /v1/models", Exchange(11, "GET", "/v1/models", 12, 200))}


def test_dsh_may_die_after_a_call_only_where_the_call_changes_something():
    calls = DshCall(11, "prompt"), DshCall(12, "list")
    assert [len({pair.case for pair in at(method, *calls)}) for method in ("prompt", "list")] == [5, 4]


def test_the_first_two_writes_of_a_file_are_points():
    writes = [Wrote(time, "app", "command") for time in (11, 12, 13)]
    assert [len(at(point, *writes)) for point in ("app command", "app command 2", "app command 3")] == [3, 3, 0]


def test_what_came_before_the_first_step_or_in_the_last_is_no_point():
    assert at("app drafts", Wrote(9, "app", "drafts"), Wrote(21, "app", "drafts")) == []


def test_the_desktop_does_only_what_it_can():
    found = at("")
    assert {pair.step for pair in found} == {2}
    assert set(FAULTS_AT["pause"]) - {pair.fault for pair in found} == {"desktop-answers"}
