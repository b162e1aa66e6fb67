import pytest

from dshm_plugin.dsh.version import BRIDGE_PROTOCOL, TESTED, check
from dshm_plugin.errors import OwnerError


def test_the_owners_consent_is_for_one_version():
    assert [check({"protocol": BRIDGE_PROTOCOL, "version": each}, "9.1") for each in (TESTED, "9.1")] == [TESTED, "9.1"]
    with pytest.raises(OwnerError, match=r'untested_dsh: .*"dshVersion": "9\.2"'):
        check({"protocol": BRIDGE_PROTOCOL, "version": "9.2"}, "9.1")


def test_a_bridge_of_another_release_asks_for_a_restart():
    with pytest.raises(OwnerError, match="Restart DSH"):
        check({"protocol": BRIDGE_PROTOCOL + 1, "version": TESTED}, None)
