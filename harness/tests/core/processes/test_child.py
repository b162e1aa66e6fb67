import pytest

from dshm_e2e.core import Broken


def test_a_part_that_fails_to_start_is_named_with_the_end_of_its_log(sandbox):
    child = sandbox.child("relay", ["sh", "-c", "seq 100; echo no such key; exit 3"], lambda: False)
    with pytest.raises(Broken, match=r"(?s)The relay did not start: it exited with status 3.*100\nno such key$"):
        child.start()


def test_a_missing_program_is_named(sandbox):
    with pytest.raises(Broken, match=r"The relay did not start: .*no-such-program"):
        sandbox.child("relay", ["no-such-program"], lambda: False).start()
