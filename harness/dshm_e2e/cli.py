"""The `dshm-e2e` command."""

import argparse
import shlex

import typer

from dshm_e2e import options, sources

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def _commands() -> None:
    """Breaks DSH Mobile on purpose and checks that its promises hold."""


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True}, add_help_option=False)
def run(context: typer.Context) -> None:
    """Run the scenarios and write a report."""
    import pytest

    parser = argparse.ArgumentParser(
        "dshm-e2e run",
        description="Runs the scenarios and writes a report.",
        epilog="Every other argument goes to pytest: -k NAME, -m core, -n 2, --pdb, a path.",
        allow_abbrev=False,
    )
    options.declare(parser.add_argument)
    ours, theirs = parser.parse_known_args(context.args)
    defaults = ["--scenario-report", "--rootdir=.", f"--override-ini=testpaths={shlex.quote(str(sources.SCENARIOS))}"]
    raise typer.Exit(
        pytest.main([*defaults, "--tb=short", "-v", "-ra", *options.Options.of(ours).as_arguments(), *theirs])
    )


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True}, add_help_option=False)
def doctor(context: typer.Context) -> None:
    """Say which lanes can run here, and what the others need."""
    from dshm_e2e.doctor import examine

    parser = argparse.ArgumentParser(
        "dshm-e2e doctor",
        description="Says which lanes can run here with these options. Exits with 1 if the one in --lane cannot.",
        allow_abbrev=False,
    )
    options.declare(parser.add_argument)
    raise typer.Exit(0 if examine(options.Options.of(parser.parse_args(context.args))) else 1)


def main() -> None:
    app()
