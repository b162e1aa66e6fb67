import pytest

from dshm_e2e.phone.embedded.screen.nodes import ViewNode, Window
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError
from dshm_e2e.phone.embedded.webdriver.finding import css
from dshm_e2e.phone.embedded.webdriver.finding.java_calls import parse
from dshm_e2e.phone.embedded.webdriver.finding.ui_selector import UiSelector


def row(handle, name, *states):
    label = ViewNode(handle + 1, "android.widget.TextView", text=name, resource_id="a.b:id/name")
    switch = ViewNode(handle + 2, "android.widget.Switch", description=f"Use {name}", states=[*states])
    return ViewNode(handle, "Row", children=[label, switch])


WINDOW = Window("a.b", 1, ViewNode(1, "List", children=[row(10, "Wi-Fi", "checked"), row(20, 'The "VPN"')]), (9, 9))


def found(text, within=None):
    return [node.handle for node in UiSelector.of(*parse(text)).find_all(WINDOW, within)]


@pytest.mark.parametrize(
    ("text", "handles"),
    [
        ('new UiSelector().text("Wi-Fi")', [11]),
        ('text("wi-fi")', []),
        ('textStartsWith("wi")', [11]),
        (r'textContains("\"vpn\"")', [21]),
        ('textMatches("Wi")', []),
        (r'textMatches("\w+-\w+")', [11]),
        ('descriptionContains("use").checked(false)', [22]),
        ("className(android.widget.Switch.class).instance(1)", [22]),
        ('resourceIdMatches(".*name").instance(2)', []),
        ('packageName("a.b").index(1)', [12, 20, 22]),
        ('text("none").text("Wi-Fi")', [11]),
        ('className("Row").childSelector(new UiSelector().index(1))', [12, 22]),
        ('className("List").childSelector(className("Row").instance(1)).childSelector(index(0))', [21]),
        ('textContains("VPN").fromParent(new UiSelector().className("android.widget.Switch"))', [22]),
    ],
)
def test_what_a_selector_finds(text, handles):
    assert found(text) == handles


def test_inside_an_element_only_what_lies_under_it_counts():
    assert found("new UiSelector()", WINDOW.root.children[1]) == [21, 22]


@pytest.mark.parametrize(
    "text", ["colour(1)", "text(1)", "text()", 'checked("true")', "index(true)", 'textMatches("(")']
)
def test_a_wrong_call_is_invalid(text):
    with pytest.raises(WebDriverError, match="Could not parse"):
        found(text)


@pytest.mark.parametrize(
    ("text", "handles"),
    [
        ("#name", [11, 21]),
        (r"#a\.b\:id\/name", [11, 21]),
        ('[id="a.b:id/name"]:instance(1)', [21]),
        (r".android\.widget\.Switch", [12, 22]),
        ("Row > android.widget.Switch[checked]", [12]),
        ("*[description$='Fi']", [12]),
    ],
)
def test_css_stands_for_a_selector(text, handles):
    assert [node.handle for node in css.selector(text, "a.b").find_all(WINDOW)] == handles
