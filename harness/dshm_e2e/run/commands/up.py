"""Start a stack and a paired phone, to try things by hand."""

import json
import signal
import sys
from functools import partial
from typing import Annotated

from typer import Option

from dshm_e2e.core import Broken, Failed
from dshm_e2e.mobile.computer import Route
from dshm_e2e.phone.device import Unsupported
from dshm_e2e.run import option_values, options
from dshm_e2e.run.by_hand import page
from dshm_e2e.run.by_hand.lan import address
from dshm_e2e.run.by_hand.session import ManualSession, opened
from dshm_e2e.run.options import Options, option


@partial(options.taken, without=("coverage", "out", "photo", "repeat"))
def main(
    chosen: Options,
    as_json: Annotated[bool, Option("--json", help="Print one line, not a prompt, and wait for SIGTERM.")] = False,
    lan: Annotated[str | None, option("ADDRESS", "Let a real phone pair at this address.", address)] = None,
    route: Annotated[Route | None, option_values.choice(("relay", "direct"), "The phone's (default: relay).")] = None,
    telegram: Annotated[bool, Option("--telegram", help="Also set up a stand-in for Telegram, with a topic.")] = False,
) -> int:
    if lan and chosen.lane != "local":
        raise Broken("--lan needs the local lane, since containers publish their ports on loopback. Leave out --lane.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    print("Starting the stack and pairing the phone…", file=sys.stderr, flush=True)
    try:
        with opened(chosen, route, lan, telegram=telegram) as session, page.served(session) as url:
            (_wait if as_json else _converse)(session, url)
    except (Failed, Unsupported) as error:
        raise Broken(f"The phone could not be paired: {error}") from None
    return 0


def _wait(session: ManualSession, page_url: str) -> None:
    chat = session.lines.names["chat"]
    line = {
        "version": 1,
        "invitation": session.invitation(),
        "page": page_url,
        "webdriver": session.controls.webdriver_url,
        "workspaceId": session.scenario.stack.workspace_id,
        "chat": {"id": chat.id, "title": chat.title},
    }
    print(json.dumps(line), flush=True)
    while True:
        signal.pause()


def _converse(session: ManualSession, page_url: str) -> None:
    # Importing readline can write to the terminal, which only this mode may do.
    from dshm_e2e.run.by_hand.prompt import PythonPrompt

    print(f"The phone's screen and shade: {page_url}\nWebDriver: {session.controls.webdriver_url}")
    if session.lan_url:
        print(f"A QR code for a real phone, which will dial {session.lan_url}: {page_url}pair")
    PythonPrompt(session).run()
