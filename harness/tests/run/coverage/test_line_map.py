import random

import pytest

from dshm_e2e.core import Broken
from dshm_e2e.run.coverage.line_map import GreenRun, LineMap
from dshm_e2e.run.coverage.product import ProductSource


def source_of(**files):
    return ProductSource({name: "".join(f"{line}\n" for line in lines).encode() for name, lines in files.items()})


def reached(lines, bits):
    return {line for number, line in enumerate(lines, 1) if bits >> number & 1}


@pytest.mark.parametrize("seed", range(50))
def test_a_line_is_followed_through_edits_and_a_new_one_counts_as_reached(seed, tmp_path):
    chance, old = random.Random(seed), [f"old {number}" for number in range(30)]
    new = [line for line in old if chance.random() < 0.8]
    for number in range(chance.randrange(5)):
        new.insert(chance.randrange(len(new) + 1), f"new {number}")
    bits = chance.getrandbits(30) << 1
    LineMap.of(source_of(a=old), [GreenRun("/x/test_a.py::test_a", 2, {"a": bits})]).write(tmp_path / "map.xz")

    run = LineMap.read(tmp_path / "map.xz").carried_to(source_of(a=new))["test_a"]

    assert reached(new, run.lines["a"]) == (reached(old, bits) & set(new)) | (set(new) - set(old))


def test_a_run_stays_out_of_a_file_that_it_never_entered_but_may_enter_a_new_one():
    made = LineMap.of(source_of(a="x", b="y"), [GreenRun("test_a", 1, {"a": 0b10})])
    lines = made.carried_to(source_of(a="x", b="z", c="w"))["test_a"].lines
    assert (lines["a"], "b" in lines, reached("w", lines["c"])) == (0b10, False, {"w"})


def test_a_damaged_map_is_refused(tmp_path):
    (tmp_path / "map.xz").write_bytes(b"half")
    with pytest.raises(Broken, match="is damaged"):
        LineMap.read(tmp_path / "map.xz")
