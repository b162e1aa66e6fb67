import pytest

from dshm_e2e.core.sources import SCENARIOS
from dshm_e2e.mobile.profile import reading
from dshm_e2e.mobile.profile.schema import Profile
from dshm_e2e.phone.device import Unsupported
from dshm_e2e.run.plugin import needs

BARE = Profile({"version": 1, "name": "Bare"})


@pytest.mark.parametrize(("key", "each"), [(key, each) for key, all in needs.listed(SCENARIOS).items() for each in all])
def test_each_entry_names_a_scenario_that_ours_runs_and_a_bare_profile_skips(key, each):
    file, _, name = each.partition("::")
    assert (f"def {name}(" if name else "def test_") in (SCENARIOS / file).read_text()
    needs.require(reading.ours(), SCENARIOS / file, name)
    with pytest.raises(Unsupported, match=key):
        needs.require(BARE, SCENARIOS / file, f"{name}[direct]")


def test_its_neighbours_need_nothing():
    needs.require(BARE, SCENARIOS / "test_many_chats.py", "test_32_chats_at_work_leave_room_for_sending")
