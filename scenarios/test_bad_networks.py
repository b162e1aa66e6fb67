"""The phone has a network, and the network does not work. Watching must resume with no help from the user."""

import pytest

from dshm_e2e import Answer, Broken, Chat, Network, Phone

# A held poll has a deadline of 35 s. Through the relay a ping finds out sooner.
NOTICED_S = 45


@pytest.mark.both_routes
def test_watching_resumes_after_a_captive_portal(phone: Phone, chat: Chat, network: Network) -> None:
    """Android may go on for minutes believing that this Wi-Fi leads nowhere."""
    task = phone.send(chat, "Check the backups")
    phone.go_home()
    network.held_poll()

    with network.captive_portal() as sign_in:
        with network.silent():
            task.finish("The backups are fine")
            phone.shade.expect_card(reachable=False)
        sign_in()

        phone.shade.expect(Answer(chat.title), within_s=15)


@pytest.mark.by_name
@pytest.mark.both_routes
def test_watching_resumes_when_dns_works_again(phone: Phone, chat: Chat, network: Network) -> None:
    task = phone.send(chat, "Check the backups")
    phone.go_home()
    network.held_poll()

    with network.without_dns(), network.silent():
        task.finish("The backups are fine")
        phone.shade.expect_card(reachable=False)

    phone.shade.expect(Answer(chat.title), within_s=15)


@pytest.mark.both_routes
@pytest.mark.by_name
@pytest.mark.phone_disk
def test_watching_resumes_when_dns_works_again_after_a_loss_of_power(
    phone: Phone, chat: Chat, network: Network
) -> None:
    task = phone.send(chat, "Check the backups")
    phone.go_home()
    network.held_poll()

    with network.without_dns(), network.silent():
        phone.lose_power()
        task.finish("The backups are fine")
        phone.shade.expect_card(reachable=False)

    phone.shade.expect(Answer(chat.title), within_s=15)


def test_watching_moves_to_cellular_when_wifi_has_no_internet(phone: Phone, chat: Chat, network: Network) -> None:
    """The Wi-Fi stays connected, so Android reports no loss, and the connections on it stay open."""
    first = phone.send(chat, "Check the backups")
    phone.go_home()
    network.held_poll()

    with network.wifi_without_internet():
        first.finish("The backups are fine")
        phone.shade.expect(Answer(chat.title), within_s=15)
        second = phone.send(chat, "Check the logs")
        phone.go_home()

    second.finish("The logs are fine")
    phone.shade.expect(Answer(chat.title), within_s=15)


def test_dialling_that_hangs_on_wifi_does_not_hold_up_cellular(phone: Phone, chat: Chat, network: Network) -> None:
    """Opening the app dials as many streams as the relay lets it open at once, and each may hang for 10 s."""
    task = phone.send(chat, "Check the backups")
    phone.go_home()
    network.held_poll()

    with network.wifi_without_internet(noticed=False) as move_to_cellular:
        with network.silent():
            task.finish("The backups are fine")
            phone.kill_app()
            phone.open_app()
        move_to_cellular()

        phone.shade.expect(Answer(chat.title), within_s=6)


@pytest.mark.slow
@pytest.mark.both_routes
def test_watching_resumes_when_a_nat_forgets_the_poll(phone: Phone, chat: Chat, network: Network) -> None:
    task = phone.send(chat, "Check the backups")
    phone.go_home()
    poll = network.held_poll()

    with network.forgetting_connections():
        task.finish("The backups are fine")
        phone.shade.expect(Answer(chat.title), within_s=NOTICED_S)

    assert network.requests()[poll.number].was_cut


@pytest.mark.by_name
@pytest.mark.parametrize("fault", ["captive_portal", "without_dns", "wifi_without_internet", "forgetting_connections"])
def test_bad_network_that_meets_no_app_is_broken(phone: Phone, network: Network, fault: str) -> None:
    phone.force_stop_app()

    with pytest.raises(Broken, match="The fault missed"), getattr(network, fault)():
        pass
