"""`python -m dshm_e2e.android`: builds and checks the Android sources."""

import os
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from dshm_e2e.core import Broken
from dshm_e2e.core.command_line import plain_typer
from dshm_e2e.core.sources import ANDROID
from dshm_e2e.phone.apk import build, checks, kotlin, shrinking
from dshm_e2e.phone.apk.signing import PASSWORD_VARIABLE, Keystore

cli = plain_typer(help="Builds and checks the Android sources.", no_args_is_help=True)

Sources = Annotated[Path, typer.Option(exists=True, file_okay=False, resolve_path=True, help="An android/ tree.")]


@cli.command()
def app(sources: Sources = ANDROID) -> None:
    """Compile the app, and print the path of its jar."""
    print(build.app(sources).classpath[0])


@cli.command()
def runtime(sources: Sources = ANDROID) -> None:
    """Compile the embedded phone's runtime, and print the path of its jar."""
    print(build.runtime(sources).classpath[0])


@cli.command()
def apk(
    keystore: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help=f"Build the release. The password is in {PASSWORD_VARIABLE}."),
    ] = None,
    alias: Annotated[str | None, typer.Option(help="The key to sign with, if the keystore holds several.")] = None,
    out: Annotated[Path, typer.Option(file_okay=False, help="The directory to put it in.")] = Path("dist"),
    sources: Sources = ANDROID,
) -> None:
    """Build the signed APK, and print its path. A release's mapping file goes beside it."""
    if keystore and PASSWORD_VARIABLE not in os.environ:
        raise typer.BadParameter(f"Put its password in {PASSWORD_VARIABLE}.", param_hint="--keystore")
    if alias and not keystore:
        raise typer.BadParameter("It names a key in a keystore, so give --keystore too.", param_hint="--alias")
    # Taken out of the environment, which Maven, its plugins and the compilers inherit.
    built = build.apk(sources, Keystore(keystore, os.environ.pop(PASSWORD_VARIABLE), alias) if keystore else None)
    out.mkdir(parents=True, exist_ok=True)
    if (mapping := shrinking.mapping_place(built)).exists():
        shutil.copy(mapping, out)
    print(shutil.copy(built, out.resolve()))


@cli.command("test")
def unit_tests(
    only: Annotated[str | None, typer.Argument(help="A class, or Class#method; * matches anything.")] = None,
    sources: Sources = ANDROID,
) -> None:
    """Run the app's unit tests."""
    print(checks.unit_tests(sources, only))


@cli.command()
def api(sources: Sources = ANDROID) -> None:
    """Check that the app uses nothing that its oldest Android lacks."""
    checks.api_level(sources)


@cli.command()
def lint(sources: Sources = ANDROID) -> None:
    """Check the style of all Kotlin."""
    kotlin.lint(sources)


@cli.command("format")
def format_(sources: Sources = ANDROID) -> None:
    """Correct the style of all Kotlin."""
    kotlin.lint(sources, fix=True)


if __name__ == "__main__":
    try:
        cli()
    except Broken as error:
        sys.exit(str(error))
