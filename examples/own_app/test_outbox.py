"""A note that the user has sent reaches the server, whatever happens to the app meanwhile."""

from dshm_e2e.core import until
from dshm_e2e.device import Locator


def send(phone, text):
    phone.screen.fill(Locator.id("note"), text)
    phone.screen.tap(Locator.text("Send"))
    phone.screen.find(Locator.text("Waiting"))


def test_note_outlives_a_kill_and_a_reboot(phone, server, links):
    # The server gets the note, but its answer is held up.
    links.add_toxic("server", "latency", "downstream", latency=600_000)
    send(phone, "Buy milk")
    until("the first try", lambda: server.tries == 1)

    phone.app.go_home()
    phone.app.kill()
    until("a second try, with nobody opening the app", lambda: server.tries == 2, within_s=90)

    with phone.powered_off():
        links.heal()
    until("a third try, after the boot", lambda: server.tries == 3, within_s=90)

    phone.app.launch()
    phone.screen.find(Locator.text("Sent"))
    assert list(server.notes.values()) == ["Buy milk"]


def test_note_waits_for_a_network(phone, server):
    phone.radios.set_airplane_mode(True)
    send(phone, "Call home")
    phone.app.go_home()
    phone.app.kill()

    phone.radios.set_airplane_mode(False)
    until("the note to arrive", lambda: list(server.notes.values()) == ["Call home"])


def test_note_is_sent_when_the_app_is_opened_after_a_force_stop(phone, server):
    phone.radios.set_airplane_mode(True)
    send(phone, "Water the plants")
    phone.app.force_stop()
    phone.radios.set_airplane_mode(False)
    assert phone.app.pid() is None

    phone.app.launch()
    phone.screen.find(Locator.text("Sent"))
    assert list(server.notes.values()) == ["Water the plants"]


def test_count_in_the_shade_goes_on_after_a_kill(phone, server):
    def titles():
        return [notification.title for notification in phone.shade.notifications()]

    phone.screen.tap(Locator.text("Watch the server"))
    until("a count", lambda: titles() == ["Notes on the server: 0"])
    phone.app.go_home()
    phone.app.kill()

    server.notes["/notes/other"] = "From another phone"
    until("the new count", lambda: titles() == ["Notes on the server: 1"])
