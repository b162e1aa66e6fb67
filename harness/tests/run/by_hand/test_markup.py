from lxml import html

from dshm_e2e.phone.device import Notification
from dshm_e2e.run.by_hand import markup


def test_a_title_stays_text_in_the_shade():
    page = markup.shade([Notification(2, None, "c", "<i>", "<script>alert(1)</script>", False, False)])
    assert [card.text_content() for card in html.fromstring(page).find_class("card")] == [
        "<i><script>alert(1)</script>"
    ]
