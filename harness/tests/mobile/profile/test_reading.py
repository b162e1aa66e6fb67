import copy
import random
import re
import tomllib

import pytest

from dshm_e2e.core import Broken
from dshm_e2e.mobile.profile import OURS, reading
from dshm_e2e.mobile.profile.schema import Profile
from dshm_e2e.mobile.profile.table import BadKey
from dshm_e2e.phone.device import Unsupported

HEAD = 'version = 1\nname = "Another"\n'
APP = HEAD + '[app]\npackage = "org.example"\n'


@pytest.fixture
def load(tmp_path):
    def load(text, *commands):
        (tmp_path / "p.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return reading.load(tmp_path / "p.toml", *commands)

    return load


def test_a_file_as_notepad_saves_it(load):
    file = load(OURS.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert file.profile.given == reading.ours().given


def test_a_part_that_is_left_out_is_ours_and_a_key_that_is_left_out_is_named(load):
    profile = load(APP + 'same_words = false\nviews.send.id = "go"').profile
    assert profile.plugin.log == "plugin.log"
    assert not profile.has("app.same_words")
    with pytest.raises(Unsupported, match=r"^the profile lacks app\.views\.stop$"):
        assert profile.app.views.stop
    with pytest.raises(Unsupported, match=r"^the profile lacks app\.records\.watches$"):
        profile.require("app.records.watches")


def test_a_command_on_the_command_line_wins_and_the_files_own_paths_start_at_it(load, tmp_path):
    plugin = load(HEAD + "[plugin]\ninstall = \"sh './my setup.sh' {config}\"", "node host").profile.plugin
    assert (plugin.command, plugin.install) == (["node", "host"], ["sh", f"{tmp_path}/my setup.sh", "{config}"])


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("version = 2\nnew_key = 1", "has version 2, and this dshm-e2e reads 1. Upgrade dshm-e2e."),
        ('name = "x"', "Begin it with the line `version = 1`."),
        ('version = "1"', "Begin it with the line `version = 1`."),
        ("version = 1", "name is missing. Add it."),
        (HEAD + "[app", "is not valid TOML"),
        (HEAD.encode("utf-16"), "Save it as UTF-8."),
        pytest.param(HEAD + "#" * 2**20, "is over 1 MiB", id="large"),
        (HEAD + "[Plugin]", "Plugin is not a known key. Did you mean plugin?"),
        (HEAD + "plugin = 3", "plugin must be a table, but it is 3."),
        (HEAD + '[plugin]\ninstall = "x"', "plugin.command is missing."),
        (HEAD + '[relay]\ncommand = "a \'b"', "relay.command must name a program, and close every quote"),
        (APP + 'views.sned.id = "x"', "app.views.sned is not a known key. Did you mean send?"),
        (APP + 'views.send = "Send"', 'app.views.send must be a table such as { text = "Send" }'),
        (APP + 'views.send.css = "x"', "with any of id, description, text, prefix, xpath"),
        (APP + "views.send.text = []", "app.views.send must have some text"),
        (APP + 'views.send.xpath = "//a["', "must have an XPath 1.0"),
        (APP + 'views.send.xpath = "/a = 1"', "must have an XPath 1.0"),
        (APP + 'same_words = "yes"', "app.same_words must be true or false"),
        (APP + 'notifications.chat_tag = "chat:"', "with one group"),
        (APP + 'notifications.answer.id = "2"', "app.notifications.answer.id must be a whole number"),
    ],
)
def test_a_bad_profile_gets_its_cause_and_cure(load, text, error):
    with pytest.raises(Broken, match=rf"p\.toml.*{re.escape(error)}"):
        load(text)


def test_a_missing_file_points_at_ours(tmp_path):
    with pytest.raises(Broken, match=r"No such file or directory\. Start from a copy of .*dsh-mobile\.toml"):
        reading.load(tmp_path / "none.toml")


def test_any_value_in_any_place_is_taken_or_refused_by_its_name():
    ours, choose = tomllib.loads(OURS.read_text()), random.Random(1).choice
    for _ in range(300):
        table = given = copy.deepcopy(ours)
        while isinstance(table[key := choose(list(table))], dict) and choose([0, 1, 1, 1]):
            table = table[key]
        table[key] = choose([0, 1.5, True, "", "(", "'", "\0", [], [1], [[]], {}, {"x": {}}])
        try:
            Profile(given)
        except BadKey as error:
            assert key in str(error)  # noqa: PT017
