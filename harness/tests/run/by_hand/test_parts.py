from ipaddress import IPv4Address

import pytest
from lxml import etree, html
from typer import BadParameter

from dshm_e2e.core.errors import Failed
from dshm_e2e.phone.device import Notification
from dshm_e2e.run.by_hand import lan, markup
from dshm_e2e.run.by_hand.hands import view_at

SCREEN = """<hierarchy>
<v id="list" class="ListView" clickable="true" enabled="true" bounds="[0,0][100,90]">
  <v id="row" enabled="true" bounds="[0,0][100,20]"><v id="its text" enabled="true" bounds="[0,0][50,20]"/></v>
  <v id="frame" enabled="true" bounds="[0,20][100,60]">
    <v id="card" clickable="true" enabled="true" bounds="[0,20][100,60]"/>
  </v>
</v>
<v id="floating" clickable="true" enabled="true" bounds="[80,40][100,60]"/>
<v id="off" clickable="true" enabled="false" bounds="[0,90][100,99]"/>
</hierarchy>"""


@pytest.mark.parametrize(("x", "y", "name"), [(5, 5, "row"), (5, 20, "card"), (90, 50, "floating")])
def test_a_click_goes_to_the_topmost_view_that_takes_it(x, y, name):
    assert [view.get("id") for view in etree.fromstring(SCREEN).xpath(view_at(SCREEN, x, y).xpath)] == [name]


@pytest.mark.parametrize(("y", "complaint"), [(70, "nothing to tap"), (95, "disabled")])
def test_a_click_that_would_do_nothing_says_so(y, complaint):
    with pytest.raises(Failed, match=complaint):
        view_at(SCREEN, 5, y)


def test_a_title_stays_text_in_the_shade():
    page = markup.shade([Notification(2, None, "c", "<i>", "<script>alert(1)</script>", False, False)])
    assert [card.text_content() for card in html.fromstring(page).find_class("card")] == [
        "<i><script>alert(1)</script>"
    ]


@pytest.fixture
def interfaces(monkeypatch):
    monkeypatch.setattr(lan, "_own_addresses", lambda: list(map(IPv4Address, ["127.0.0.1", "192.168.1.5", "1.2.3.4"])))


def test_a_private_address_of_this_machine_is_taken(interfaces):
    assert lan.address(" 192.168.1.5 ") == "192.168.1.5"


@pytest.mark.parametrize("text", ["0.0.0.0", "1.2.3.4", "192.168.1.6", "my-laptop", "192.168.1.5:80", ""])
def test_any_other_is_refused_with_the_one_to_give(interfaces, text):
    with pytest.raises(BadParameter, match=r"can reach: 192\.168\.1\.5$"):
        lan.address(text)
