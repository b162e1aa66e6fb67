"""Start a stack and a paired phone, to try things by hand."""

import argparse
import json
import signal
import sys
from typing import Any

from dshm_e2e.core.errors import Broken, Failed
from dshm_e2e.phone.device import Unsupported
from dshm_e2e.run import options
from dshm_e2e.run.by_hand import lan, page, playground

ONLY_FOR_RUNS = ("--out", "--photo", "--repeat")


def main(arguments: list[str]) -> int:
    parsed = _parser().parse_args(arguments)
    if parsed.lan and parsed.lane != "local":
        raise Broken("--lan needs the local lane, since containers publish their ports on loopback. Leave out --lane.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    print("Starting the stack and pairing the phone…", file=sys.stderr, flush=True)
    try:
        with (
            playground.opened(options.Options.of(parsed), parsed.route, parsed.lan) as ground,
            page.served(ground) as url,
        ):
            (_wait if parsed.json else _converse)(ground, url)
    except (Failed, Unsupported) as error:
        raise Broken(f"The phone could not be paired: {error}") from None
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("dshm-e2e up", description=__doc__, allow_abbrev=False)
    parser.add_argument("--json", action="store_true", help="print one line in place of a prompt, and wait for SIGTERM")
    parser.add_argument("--lan", type=lan.address, metavar="ADDRESS", help="let a real phone pair at this address")
    parser.add_argument("--route", type=str.lower, choices=("relay", "direct"), help="the phone's (default: relay)")

    def add(flag: str, **settings: Any) -> None:
        if flag in ONLY_FOR_RUNS:
            parser.set_defaults(**{flag.removeprefix("--"): None})
        else:
            parser.add_argument(flag, **settings)

    options.declare(add)
    return parser


def _wait(ground: playground.Playground, page_url: str) -> None:
    line = {
        "version": 1,
        "invitation": ground.invitation(),
        "page": page_url,
        "webdriver": ground.phone.webdriver_url,
        "workspaceId": ground.rig.stack.workspace_id,
        "chat": {"id": ground.chat.id, "title": ground.chat.title},
    }
    print(json.dumps(line), flush=True)
    while True:
        signal.pause()


def _converse(ground: playground.Playground, page_url: str) -> None:
    # Importing readline can write to the terminal, which only this mode may do.
    from dshm_e2e.run.by_hand.prompt import Prompt

    print(f"The phone's screen and shade: {page_url}\nWebDriver: {ground.phone.webdriver_url}")
    if ground.lan_url:
        print(f"A QR code for a real phone, which will dial {ground.lan_url}: {page_url}pair")
    Prompt(ground).run()
