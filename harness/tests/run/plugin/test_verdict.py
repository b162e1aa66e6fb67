from pathlib import Path

import pytest

from dshm_e2e.core.errors import Failed
from dshm_e2e.run.plugin.verdict import expectations_of

HERE = Path(__file__)


@pytest.mark.parametrize("uploads", [[], ["one", "two"]])
def test_a_wrong_count_is_the_products_failure(uploads):
    with pytest.raises(Failed, match=r"`\[_\] = uploads` did not find .* \(expected 1"), expectations_of(HERE):
        [_] = uploads


def test_a_missing_field_is_the_products_failure():
    with pytest.raises(Failed, match="KeyError: 'uploadId'"), expectations_of(HERE):
        _ = {}["uploadId"]


def test_the_same_error_outside_the_scenario_stays_the_harnesss():
    with pytest.raises(KeyError), expectations_of(HERE.with_name("test_other.py")):
        _ = {}["uploadId"]


def test_another_mistake_in_the_scenario_is_not_blamed_on_the_product():
    with pytest.raises(ValueError, match="invalid literal"), expectations_of(HERE):
        int("twelve")
