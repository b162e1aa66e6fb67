from ipaddress import IPv4Address

import pytest
from typer import BadParameter

from dshm_e2e.run.by_hand import lan


@pytest.fixture
def interfaces(monkeypatch):
    monkeypatch.setattr(lan, "_own_addresses", lambda: list(map(IPv4Address, ["127.0.0.1", "192.168.1.5", "1.2.3.4"])))


def test_a_private_address_of_this_machine_is_taken(interfaces):
    assert lan.address(" 192.168.1.5 ") == "192.168.1.5"


@pytest.mark.parametrize("text", ["0.0.0.0", "1.2.3.4", "192.168.1.6", "my-laptop", "192.168.1.5:80", ""])
def test_any_other_is_refused_with_the_one_to_give(interfaces, text):
    with pytest.raises(BadParameter, match=r"can reach: 192\.168\.1\.5$"):
        lan.address(text)
