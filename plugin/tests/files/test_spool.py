import os
import tempfile
import time

import pytest

from dshm_plugin.chats.directory import Directory
from dshm_plugin.config import Folder
from dshm_plugin.errors import ApiError
from dshm_plugin.files.spool import Spool


@pytest.fixture
def spool(tmp_path, monkeypatch):
    """Makes the spool of a plugin with this one workspace."""
    for name in "state", "temporary":
        (tmp_path / name).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))

    def make(workspace):
        folder = Folder.model_validate({"id": "work", "name": "Work", "path": workspace}, context=tmp_path)
        return Spool(Directory(None, None, [folder]), tmp_path / "state" / "state.db")

    return make


async def test_files_are_kept_outside_every_workspace(spool):
    assert (await spool("elsewhere").new_file()).parents[1].name == "state"
    assert (await spool("state").new_file()).parents[1].name == "temporary"
    with pytest.raises(ApiError, match="no place"):
        await spool(".").new_file()


async def test_what_a_crash_left_goes_after_a_day(spool):
    crashed = spool("elsewhere")
    old, recent = await crashed.new_file(), await crashed.new_file()
    os.utime(old.parent, (0, time.time() - 24 * 3600 - 1))

    await spool("elsewhere").sweep()

    assert (old.parent.exists(), recent.exists()) == (False, True)


async def test_a_file_that_will_not_go_is_counted_and_tried_again(spool):
    files = spool("elsewhere")
    path = await files.new_file()
    (obstacle := path.with_name("obstacle")).touch()
    files.discard(path)

    await files.sweep()
    assert files.storage["pendingCleanups"] == 1 <= files.storage["cleanupFailures"]
    obstacle.unlink()
    await files.sweep()
    assert (files.storage["pendingCleanups"], path.parent.exists()) == (0, False)
