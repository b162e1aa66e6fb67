import pytest
from lxml import etree

from dshm_e2e.mobile.profile import values
from dshm_e2e.phone.device import Locator

SCREEN = etree.fromstring("""
<hierarchy>
  <row><view n="1" text="First"/><view n="2" resource-id="org.example:id/send" content-desc="Go"/></row>
  <row><view n="3" text="It's &quot;second&quot;"/><view n="4" resource-id="send"/></row>
  <view n="5" resource-id="org.example:id/resend"/>
</hierarchy>
""")


def found(locator):
    return "".join(view.get("n") for view in SCREEN.xpath(locator.xpath))


@pytest.mark.parametrize(
    ("given", "views"),
    [
        ({"id": "send"}, "24"),
        ({"id": "org.example:id/send"}, "2"),
        ({"description": "Go", "text": ["First", 'It\'s "second"']}, "123"),
        ({"prefix": "It's"}, "3"),
        ({"xpath": "//row/view[2]"}, "24"),
        ({"xpath": ["(//view)[last()]", "//nothing"], "text": "First"}, "15"),
        ({"xpath": "//nothing"}, ""),
    ],
)
def test_each_kind_of_locator(given, views):
    assert found(values.locator(given)) == views


def test_an_xpath_can_be_narrowed_to_one_row():
    assert found(values.locator({"xpath": "//row/view[2]"}).near(Locator.text("First"))) == "2"
