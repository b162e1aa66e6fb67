import pytest

from dshm_e2e.core import History, Step
from dshm_e2e.mobile import causes
from dshm_e2e.mobile.exchanges import Exchange


@pytest.mark.parametrize(
    ("method", "ended", "status", "cause"),
    [
        ("GET", 19, None, None),
        ("GET", 21, None, "was cut off"),
        ("GET", None, None, "has had no reply"),
        ("GET", 19, 503, "was refused with 503"),
        ("POST", 19, None, "was cut off"),
    ],
)
def test_a_read_that_was_dropped_before_the_step_began_is_no_cause(method, ended, status, cause):
    request = Exchange(18, method, "/v1/sessions", ended, status, bool(status))
    history = History([request, Step(20, "Expect an alert")], began=0, taken=50)
    assert causes.likely(history) == (cause and f"The phone's {method} /v1/sessions {cause}")
