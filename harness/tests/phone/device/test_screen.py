from contextlib import suppress
from types import SimpleNamespace

import pytest
from selenium.common.exceptions import StaleElementReferenceException

from dshm_e2e.core import Failed
from dshm_e2e.phone.device import Locator
from dshm_e2e.phone.device.screen import Screen


@pytest.mark.parametrize(("covered_at", "typed"), [("clear", []), ("send_keys", [""]), (None, ["", "Hello"])])
def test_the_watcher_hears_only_of_text_that_the_field_took(covered_at, typed):
    def cover(*_):
        fields.clear()
        raise StaleElementReferenceException

    fields = [SimpleNamespace(**{name: cover if name == covered_at else str for name in ("clear", "send_keys")})]
    driver = SimpleNamespace(page_source="<hierarchy/>", find_elements=lambda *_: fields)
    screen, heard = Screen(SimpleNamespace(driver=driver)), []
    screen.watcher = SimpleNamespace(read=lambda *_: None, touching=str, typed=heard.append)
    with suppress(Failed):
        screen.fill(Locator.id("input"), "Hello", within_s=0)
    assert heard == typed
