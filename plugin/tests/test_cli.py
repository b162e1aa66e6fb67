"""What all verbs share. Each verb's own tests are in `owner/`."""

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from dshm_plugin import cli


@pytest.mark.parametrize("verb", get_command(cli.app).commands)
def test_every_verb_has_help_and_takes_a_configuration(verb):
    result = CliRunner().invoke(cli.app, [verb, "--help"])

    assert result.exit_code == 0
    assert "--config" in result.output


@pytest.mark.parametrize("arguments", [[], ["unknown"], ["pair"], ["devices", "--unknown"]])
def test_a_mistake_is_one_line_and_status_one(arguments, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["dshm-plugin", *arguments])

    with pytest.raises(SystemExit, match="1"):
        cli.main()
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("invalid_arguments: ")
