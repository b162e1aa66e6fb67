from dshm_relay.silence import SilentConnections


def admitted(silent, address, times, now=0):
    return sum(silent.admit(address, now) for _ in range(times))


def test_an_address_gets_240_silent_connections_a_minute():
    silent = SilentConnections()
    assert [admitted(silent, "a", 300), admitted(silent, "b", 300), admitted(silent, "a", 300, now=60)] == [240] * 3


def test_connections_that_speak_are_not_counted():
    silent = SilentConnections()
    for _ in range(1000):
        assert silent.admit("a", 0)
        silent.spoke("a")
    assert admitted(silent, "a", 300) == 240


def test_an_address_that_has_shown_a_credential_is_never_dropped():
    silent = SilentConnections()
    silent.spare("a")
    assert admitted(silent, "a", 1000, now=3600) == 1000
