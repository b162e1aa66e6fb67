import random
from types import SimpleNamespace

import pytest

from dshm_e2e.phone.embedded.screen.keys import KeyStroke
from dshm_e2e.phone.embedded.screen.nodes import ViewNode
from dshm_e2e.phone.embedded.webdriver import actions
from dshm_e2e.phone.embedded.webdriver.actions import ActionPlayer, InputSource
from dshm_e2e.phone.embedded.webdriver.elements import ElementId
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError

DOWN, UP = {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}


@pytest.fixture
def played():
    return []


@pytest.fixture
def player(played, monkeypatch):
    async def play(events):
        played.extend(events)

    async def locate(*_):
        return None, ViewNode(1, "View", (100, 100, 200, 300))

    async def sleep(_):
        pass

    monkeypatch.setattr(actions, "asyncio", SimpleNamespace(sleep=sleep))
    return ActionPlayer(SimpleNamespace(play=play, locate=locate, check_on_screen=lambda *_: None))


def source(name, *steps, kind="pointer"):
    return InputSource(type=kind, id=name, actions=steps)


def move(x, y, **more):
    return {"type": "pointerMove", "x": x, "y": y, **more}


async def test_origins_and_times(player, played):
    start = move(1, 2, origin=ElementId(7, 1).reference(), duration=250)
    await player.perform(
        [
            source(
                "finger",
                start,
                DOWN,
                {"type": "pause", "duration": 100},
                move(0, 320, origin="pointer", duration=320),
                UP,
            ),
            source("clock", *[{"type": "pause", "duration": 0}] * 2, {"type": "pause", "duration": 500}, kind="none"),
        ]
    )
    first, second, *_, last = ((each.at_ms, each.phase, each.x, each.y) for each in played)
    assert (first, second, last) == ((250, "down", 151, 202), (766, "move", 151, 218), (1070, "up", 151, 522))


async def test_keys_carry_the_modifiers_that_are_held(player, played):
    keys = [{"type": "keyDown", "value": "\ue009"}, {"type": "keyDown", "value": "A"}]
    await player.perform([source("keys", *keys, kind="key")])
    await player.release()
    assert played == [
        KeyStroke(0, 113, True, 0x3000),
        KeyStroke(0, 29, True, 0x3041),
        KeyStroke(0, 29, False, 0x3041),
        KeyStroke(0, 113, False, 0),
    ]


@pytest.mark.parametrize("step", [{"type": "keyDown", "value": "я"}, {"type": "pointerDown"}, {"type": "scroll"}])
async def test_a_faulty_chain_does_nothing(player, played, step):
    with pytest.raises(WebDriverError):
        await player.perform([source("finger", DOWN), source("keys", step, kind="key")])
    await player.release()
    assert played == []


async def test_any_chains_give_each_finger_whole_strokes(player, played):
    chance = random.Random(1)

    def steps():
        return chance.choices([DOWN, UP, move(chance.randrange(600), 5, duration=chance.randrange(90))], k=6)

    for _ in range(100):
        before = len(played)
        await player.perform([source(name, *steps()) for name in chance.sample("abc", 2)])
        assert (times := [each.at_ms for each in played[before:]]) == sorted(times)
    await player.release()
    down = set()
    for each in played:
        assert (each.finger in down) == (each.phase != "down")
        down = down - {each.finger} if each.phase == "up" else down | {each.finger}
    assert (down, {each.finger for each in played}) == (set(), {0, 1, 2})
