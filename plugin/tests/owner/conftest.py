import json
import sys
from dataclasses import dataclass

import pytest

from dshm_plugin import cli
from dshm_plugin import config as configuration


@dataclass
class Owner:
    """Runs `dshm-plugin` in this process, with a configuration of the test's own."""

    config_path: object
    capsys: object
    monkeypatch: object

    def run(self, verb, *arguments):
        self.monkeypatch.setattr(
            sys, "argv", ["dshm-plugin", verb, "--config", *map(str, (self.config_path, *arguments))]
        )
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code or 0, *self.capsys.readouterr()

    def does(self, verb, *arguments):
        status, output, errors = self.run(verb, *arguments)
        assert status == 0, errors
        return json.loads(output[output.index("{") :])

    def is_refused(self, verb, *arguments):
        """Returns the error's code."""
        status, output, errors = self.run(verb, *arguments)
        assert (status, output, errors.count("\n")) == (1, "", 1), errors
        return errors.partition(": ")[0]

    @property
    def config(self):
        return configuration.load(self.config_path)

    @property
    def invitation_path(self):
        return self.config_path.with_name("invitations") / "phone.json"


@pytest.fixture
def owner(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("DSH_HOME", str(tmp_path / "dsh"))
    return Owner(tmp_path / "Мой ПК #1" / "config.json", capsys, monkeypatch)


@pytest.fixture
def direct(owner):
    owner.does("setup-direct", "--host", "127.0.0.1", "--host", "Desk.Example", "--bind", "127.0.0.1")
    return owner


@pytest.fixture
def route(tmp_path):
    path = tmp_path / "route.json"
    path.write_text(json.dumps({"routeId": "a" * 32, "connectorToken": "t" * 43}))
    return path
