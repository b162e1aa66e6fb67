"""The rig's own honesty: a fault of the link must strike, and a reply that the link lost was not delivered."""

import pytest

from dshm_e2e import Answer, Broken, Chat, Network, Phone


@pytest.mark.parametrize(
    ("fault", "settings"), [("unreachable", {}), ("black_hole", {}), ("delayed", {"each_way_ms": 10})]
)
def test_fault_that_meets_no_phone_is_broken(network: Network, fault: str, settings: dict[str, int]) -> None:
    with pytest.raises(Broken, match="The fault missed"), getattr(network, fault)(**settings):
        pass


@pytest.mark.both_routes
def test_outage_strikes_a_held_poll_or_a_new_attempt(phone: Phone, chat: Chat, network: Network) -> None:
    task = phone.send(chat, "Check the backups")
    phone.go_home()
    with network.unreachable():
        task.finish("The backups are fine")
    phone.shade.expect(Answer(chat.title))

    phone.force_stop_app()
    with network.unreachable():
        phone.open_app()


@pytest.mark.both_routes
def test_reply_that_a_black_hole_swallowed_was_cut(phone: Phone, chat: Chat, network: Network) -> None:
    task = phone.send(chat, "Check the backups")
    phone.go_home()
    reply = network.hold_reply("poll", saying="completed")
    task.finish("The backups are fine")
    reply.wait_until_caught()
    [poll] = [each for each in network.requests() if each.is_poll and not each.ended]

    with network.black_hole(), network.silent():
        reply.release()
        network.expect_cut(poll)

    phone.shade.expect(Answer(chat.title))


@pytest.mark.both_routes
def test_reply_still_on_a_slow_link_dies_with_the_app(phone: Phone, chat: Chat, network: Network) -> None:
    task = phone.send(chat, "Check the backups")
    phone.go_home()
    reply = network.hold_reply("poll", saying="completed")
    task.finish("The backups are fine")
    reply.wait_until_caught()
    [poll] = [each for each in network.requests() if each.is_poll and not each.ended]

    with network.delayed(each_way_ms=20_000):
        reply.release()
        assert not network.requests()[poll.number].delivered
        phone.kill_app()
        network.expect_cut(poll)

    phone.shade.expect(Answer(chat.title))
