"""What the bridge runs: `python -m dshm_plugin CONFIG`, with DSH on standard input and output."""

import asyncio
import gc
import os
import signal
import sys
from pathlib import Path

from dshm_plugin.log import logging_to


async def _main(config_path: Path) -> int:
    # Imported here, so that a broken installation leaves its traceback in the log.
    from dshm_plugin import host
    from dshm_plugin.dsh.channel import Channel

    gc.freeze()
    gc.enable()
    # The channel gets the pipes to itself; a stray print goes to DSH's console.
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    return await host.run(config_path, channel, stop)


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


if __name__ == "__main__":
    gc.disable()  # Until the imports are done, whose objects last as long as the process.
    path = Path(sys.argv[1])
    with logging_to(path.with_name("plugin.log")):
        # Not asyncio.run, which would wait for calls that DSH may never answer.
        status = _new_loop().run_until_complete(_main(path))
    os._exit(status)
