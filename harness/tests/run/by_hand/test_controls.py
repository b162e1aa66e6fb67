import pytest
from lxml import etree

from dshm_e2e.core import Failed
from dshm_e2e.run.by_hand.controls import view_at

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
