import rlcompleter

from dshm_e2e import Computer, Network, Phone
from dshm_e2e.core import FAULTS
from dshm_e2e.run.by_hand.prompt import fault_list

OWNERS = {"phone": Phone, "network": Network, "computer": Computer}


def test_a_fault_is_listed_as_it_is_typed_with_what_it_does():
    listed = "\n".join(fault_list(OWNERS))
    assert "with network.delayed(*, each_way_ms):\n    Adds latency to the link.\n" in listed
    assert "\ncomputer.restart(part, *, kill=True)\n" in listed
    assert "\nphone.kill_app()\n" in listed


def test_a_fault_whose_owner_is_not_at_the_prompt_is_left_out():
    assert "network.black_hole" not in "\n".join(fault_list({"phone"}))


def test_tab_completes_every_fault():
    completer = rlcompleter.Completer({name: object.__new__(owner) for name, owner in OWNERS.items()})
    for call in FAULTS:
        if call.partition(".")[0] in OWNERS:
            assert f"{call}(" in completer.attr_matches(call[:-1])


def test_a_fault_that_has_no_switch_on_the_page_is_listed_too():
    assert "\ntelegram.delete_topic(place)\n" in "\n".join(fault_list({"phone", "telegram"}))
