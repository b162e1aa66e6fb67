import pytest

from dshm_e2e.phone.embedded.system.exceptions import JavaException
from dshm_e2e.phone.embedded.system.intents import Intent


def test_an_app_in_the_background_may_not_start_a_foreground_service(android):
    android.go_home()
    android.timers.advance(6)
    with pytest.raises(JavaException):
        android.app.services.start(Intent(component="a.b.Work"), foreground=True)
