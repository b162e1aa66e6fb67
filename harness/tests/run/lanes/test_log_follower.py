import random
import shutil

import pytest

from dshm_e2e.core import Broken
from dshm_e2e.run.lanes import log_follower


@pytest.mark.parametrize("seed", range(20))
def test_each_line_is_kept_once_and_in_order(tmp_path, seed):
    dice, log, older = random.Random(seed), tmp_path / "a.log", tmp_path / "a.log.1"
    follower, written = log_follower.LogFollower(log), b""

    def write():
        nonlocal written
        line = f"line at {len(written)}\n".encode()
        with log.open("ab") as file:
            file.write(line)
        written += line

    def rotate_twice_unseen():
        write()
        log.replace(older)
        write()
        log.replace(older)

    def remove_unseen():
        write()
        log.unlink()

    def copy_and_truncate():
        shutil.copy(log, older)
        log.write_bytes(b"")

    def restore_the_first_line():
        log.write_bytes(log.read_bytes().splitlines(keepends=True)[0])

    for _ in range(30):
        write()
        follower.collect()
        dice.choice([write, rotate_twice_unseen, remove_unseen, copy_and_truncate, restore_the_first_line])()
        follower.collect()
        assert follower.whole == written


def test_a_follower_that_is_gone_is_not_an_empty_log(sandbox):
    with pytest.raises(Broken, match="did not answer"):
        log_follower.read(sandbox.port())
