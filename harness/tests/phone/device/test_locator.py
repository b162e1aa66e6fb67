import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from dshm_e2e.phone.device import Locator

QUEUE = etree.fromstring("""
<hierarchy><list>
  <row><view text="First" /><box><view id="1" content-desc="Remove" /></box></row>
  <row><view text="Second task" /><box><view id="2" content-desc="Remove" /></box></row>
  <field id="3" text="typed" hint="Message" />
</list></hierarchy>""")


def found(locator):
    return [view.get("id") or view.get("text") for view in QUEUE.xpath(locator.xpath)]


@settings(derandomize=True)
@given(st.lists(st.sampled_from(['"', "'", "] | //*[", " or ", "{0}", "\\", ",", "я", "a"])).map("".join))
def test_a_text_matches_itself_and_nothing_else(text):
    page = etree.Element("hierarchy")
    wanted = etree.SubElement(page, "view", text=text)
    etree.SubElement(page, "view", text=text + "!")
    assert page.xpath(Locator.text(text).xpath) == [wanted]


def test_kinds_and_alternatives():
    assert found(Locator.text("Первая", "First")) == ["First"]
    assert found(Locator.text("Message")) == ["3"]
    assert found(Locator.text("Second")) == []
    assert found(Locator.prefix("Second") | Locator.containing("irs")) == ["First", "Second task"]
    assert found(Locator.description("Remove")) == found(Locator.description_prefix("Re")) == ["1", "2"]


def test_near_keeps_to_the_anchors_row():
    remove = Locator.description("Remove")
    assert found(remove.near(Locator.text("Second task"))) == ["2"]
    assert found(remove.near(Locator.text("Third"))) == []


def test_a_locator_that_could_not_mean_anything_is_refused():
    with pytest.raises(ValueError, match="at least one value"):
        Locator.text()
    with pytest.raises(ValueError, match="near"):
        Locator.text("a").near(Locator.text("b")) | Locator.text("c")
