import pytest

from dshm_e2e.phone.embedded.system.exceptions import JavaException
from dshm_e2e.phone.embedded.system.intents import DEFAULT, Intent

WEB = '<data scheme="https" host="*.b.c"/>'


@pytest.mark.parametrize(
    ("data", "uri", "kind", "found"),
    [
        ("", None, None, True),
        ("", "https://a.b.c", None, False),
        ("", None, "text/plain", False),
        (WEB, "https://me@A.b.c:8/x?y#z", None, True),
        (WEB, "HTTPS://a.b.c", None, False),
        (WEB, "https://a.b.c.d", None, False),
        (WEB, "https://[", None, False),
        (WEB, "https://a.b.c", "text/plain", False),
        ('<data scheme="https" host="b" port="8"/>', "https://b:9", None, False),
        (WEB + '<data pathPrefix="/a b"/>', "https://a.b.c/a%20b/c", None, True),
        (WEB + '<data path="/a"/>', "https://a.b.c/a/", None, False),
        (WEB + r'<data pathPattern="/.*\.pdf"/>', "https://a.b.c/x.pdf?y", None, True),
        (WEB + r'<data pathPattern="/.*\.pdf"/>', "https://a.b.c/xpdf", None, False),
        (WEB + '<data pathAdvancedPattern="/[0-9]+"/>', "https://a.b.c/12", None, True),
        ('<data scheme="tel" sspPrefix="+1"/>', "tel:+44", None, False),
        ('<data mimeType="image/*"/>', "content://a/1", "image/png", True),
        ('<data mimeType="image/png"/>', None, "*/*", True),
        ('<data mimeType="image/*"/>', "https://a/1", "image/png", False),
        ('<data mimeType="image/*"/>', None, "text/png", False),
    ],
)
def test_data_and_type_decide(android, data, uri, kind, found):
    wanted = f'<intent-filter><action name="go"/><category name="{DEFAULT}"/>{data}</intent-filter>'
    android.add("x.y", f'<activity name=".A">{wanted}</activity>')
    assert bool(android.shared.resolver.find("activities", Intent(action="go", data=uri, type=kind))) == found


def test_an_implicit_start_needs_the_default_category_and_one_answer(android):
    activity = '<activity name=".A"><intent-filter><action name="go"/>{}</intent-filter></activity>'
    android.add("x.a", activity.format(""))
    with pytest.raises(JavaException, match="No Activity found"):
        android.start_activity(Intent(action="go"))
    for name in ("x.b", "x.c"):
        android.add(name, activity.format(f'<category name="{DEFAULT}"/>'))
    with pytest.raises(JavaException, match=r"does not model the choice between x\.b/\.A, x\.c/\.A"):
        android.start_activity(Intent(action="go"))
    assert android.start_activity(Intent(action="go", package="x.c")).target.short == "x.c/.A"
