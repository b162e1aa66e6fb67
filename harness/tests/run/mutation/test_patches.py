import pytest

from dshm_e2e.core import Broken
from dshm_e2e.run.coverage.product import ProductSource
from dshm_e2e.run.field_bugs.catalog import DIRECTORY
from dshm_e2e.run.mutation import patches
from dshm_e2e.run.patching import SourceTree

SOURCE = ProductSource.of(SourceTree())


def test_a_patch_is_met_by_the_runs_that_reach_its_function():
    [mutant] = patches.as_mutants([DIRECTORY / "heic-as-file.patch"], SOURCE)
    [(file, bits)] = mutant.lines.items()
    lines = [line for number, line in enumerate(SOURCE.files[file].decode().splitlines(), 1) if bits >> number & 1]
    assert (mutant.name, mutant.part) == ("heic-as-file", "app")
    assert any("isPicture(uri, file) ->" in line for line in lines)
    assert not any(" fun " in line for line in lines)


def test_a_patch_of_the_manifest_is_met_by_every_run():
    [mutant] = patches.as_mutants([DIRECTORY / "no-boot-receiver.patch"], SOURCE)
    assert mutant.lines == dict.fromkeys(SOURCE.files, -1)


def test_a_directory_without_patches_is_refused(tmp_path):
    with pytest.raises(Broken, match="No patch was found"):
        patches.as_mutants([tmp_path], SOURCE)
