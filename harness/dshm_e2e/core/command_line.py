"""The settings that every program of the harness gives typer."""

from collections.abc import Callable
from typing import Any

import typer


def plain_typer(command: Callable[..., object] | None = None, **settings: Any) -> typer.Typer:
    """Its errors and tracebacks are read in logs, so they have no boxes, no wrapped lines and no local variables."""
    app = typer.Typer(
        **{"add_completion": False, **settings},
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 120},
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    if command:
        app.command()(command)
    return app
