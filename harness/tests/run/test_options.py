"""typer and pytest read the options of a run alike."""

from pathlib import Path

import pytest
from typer import BadParameter

from dshm_e2e.core.command_line import plain_typer
from dshm_e2e.run import options
from dshm_e2e.run.options import Options


def by_typer(*words):
    return plain_typer(options.taken(lambda chosen: chosen))(words, standalone_mode=False)


def by_pytest(*words):
    parser = pytest.Parser(_ispytest=True)
    options.declare(parser.addoption)
    return Options.of(parser.parse(words))


@pytest.fixture(params=[by_typer, by_pytest])
def parse(request):
    return request.param


def test_nothing_given_means_the_defaults(parse):
    assert parse() == Options()


def test_each_kind_of_value_is_read(parse):
    words = "--lane Emulator --patch a --patch=~/b --repeat 1 --repeat=2 --accept-sdk-license --relay-image x"
    patches = [Path.cwd() / "a", Path.home() / "b"]
    expected = Options("emulator", patch=patches, repeat=2, accept_sdk_license=True, relay_image="x")
    assert parse(*words.split()) == parse(*expected.as_arguments()) == expected


def test_capabilities_get_their_types_and_survive_the_way_to_pytest(parse):
    pairs = [
        "udid=1234",
        "systemPort=8201",
        "noSign=true",
        "avdArgs=-prop a=b",
        'se:x={"a": 1}',
        "platformName=Android",
    ]
    parsed = parse("--appium=http://127.0.0.1:4723", *(f"--capability={pair}" for pair in pairs))
    assert parse(*parsed.as_arguments()) == parsed
    assert parsed.capabilities() == {
        "appium:udid": "1234",
        "appium:systemPort": 8201,
        "appium:noSign": True,
        "appium:avdArgs": "-prop a=b",
        "se:x": {"a": 1},
        "platformName": "Android",
    }


@pytest.mark.parametrize(
    ("word", "cure"),
    [
        ("--capability=udid", "KEY=VALUE"),
        ("--capability==1", "KEY=VALUE"),
        ("--appium=127.0.0.1:4723", "http://"),
        ("--relay-command=node 'relay", "close every quote"),
        ("--relay-command= ", "Name a program"),
        ("--repeat=0", "from 1 to 1000"),
        ("--host=runner", "not an IPv4 address"),
        ("--host=0.0.0.0", "not private"),
        ("--api-level=16", "30 or later"),
    ],
)
def test_a_malformed_option_is_refused(parse, word, cure):
    with pytest.raises((BadParameter, pytest.UsageError), match=cure):
        parse(word)
