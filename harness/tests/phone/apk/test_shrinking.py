import zipfile

import pytest

from dshm_e2e.core import Broken
from dshm_e2e.phone.apk import shrinking

MAPPING = """# pg_map_id: 0abc123
dev.small.Broken -> a:
dev.small.Screen -> b:
    1:1:void open():28:28 -> c
"""
LOG = """12:00:01.000 7 I Other: a
12:00:02.000 7 E AndroidRuntime: a: it broke
12:00:02.000 7 E AndroidRuntime: \tat b.c(SourceFile:1)
12:00:03.000 7 I Other: b"""


@pytest.fixture
def apk(tmp_path):
    with zipfile.ZipFile(tmp_path / "app.apk", "w") as archive:
        archive.writestr("classes.dex", '~~R8{"pg-map-id":"0abc123"}')
    return tmp_path / "app.apk"


def test_only_the_stack_traces_of_a_log_are_retraced(apk):
    apk.with_name("app-mapping.txt").write_text(MAPPING)
    expected = LOG.replace("a: it", "dev.small.Broken: it").replace(
        "b.c(SourceFile:1)", "dev.small.Screen.open(Screen.java:28)"
    )
    assert shrinking.retraced(LOG, shrinking.mapping_of(apk)) == expected


def test_without_a_mapping_the_log_stays_as_it_is(apk):
    assert shrinking.retraced(LOG, shrinking.mapping_of(apk)) == LOG


def test_another_builds_mapping_is_refused(apk):
    apk.with_name("app-mapping.txt").write_text(MAPPING.replace("0abc123", "fedcba9"))
    with pytest.raises(Broken, match="belongs to another build"):
        shrinking.mapping_of(apk)
