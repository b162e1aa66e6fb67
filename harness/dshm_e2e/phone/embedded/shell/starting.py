"""The commands of `am` that send an intent, and may wait for an app."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from functools import partial

from dshm_e2e.phone.embedded.process.jvm import ProcessDied
from dshm_e2e.phone.embedded.shell import intent_arguments
from dshm_e2e.phone.embedded.shell.exits import EXCEPTION, ShellExit
from dshm_e2e.phone.embedded.system import exceptions
from dshm_e2e.phone.embedded.system.activities import ActivityStart
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.broadcasts import BroadcastResult
from dshm_e2e.phone.embedded.system.exceptions import JavaException

LAUNCH_DEADLINE_S = 60
FROM_SHELL = 0x400000
WARNINGS = {
    "delivered": "intent has been delivered to currently running top-most instance.",
    "brought to front": "its current task has been brought to the front",
}


async def run(android: Android, verb: str, words: list[str], uid: int) -> str:
    try:
        return "".join(f"{line}\n" for line in await VERBS[verb](android, words, uid))
    except JavaException as thrown:
        problem = f"Exception occurred while executing '{verb}':\n{thrown.java_class}: {thrown}"
        raise ShellExit(EXCEPTION, problem) from None


async def _start_activity(android: Android, words: list[str], uid: int) -> list[str]:
    intent, switches = intent_arguments.parse(words, ("-W", "-S"))
    lines, began_s = [], android.shared.clock.since_boot_s()
    try:
        if "-S" in switches:
            name = android.shared.resolver.activity(intent, uid).owner.name
            android.apps[name].force_stop("from pid 0")
            lines.append(f"Stopping: {name}")
        start = android.start_activity(intent, uid)
    except JavaException as thrown:
        if thrown.java_class != exceptions.ACTIVITY_NOT_FOUND:
            raise
        missing = f"Error type 3\nError: Activity class {{{intent.package}/{intent.component}}} does not exist."
        unresolved = f"Error: Activity not started, unable to resolve {intent}"
        raise ShellExit(1, missing if intent.component else unresolved) from None
    lines.append(f"Starting: {intent}")
    if start.outcome in WARNINGS:
        lines.append(f"Warning: Activity not started, {WARNINGS[start.outcome]}")
    return lines + (await _launch_report(android, start, began_s) if "-W" in switches else [])


async def _launch_report(android: Android, start: ActivityStart, began_s: float) -> list[str]:
    """As on a phone, the status is `ok` even if the app crashes."""
    status = "ok"
    android.publish()
    if process := start.target.owner.process.handle:
        try:
            with contextlib.suppress(ProcessDied):
                await asyncio.wait_for(process.ask("settle"), LAUNCH_DEADLINE_S)
        except TimeoutError:
            status = "timeout"
    took_ms = round((android.shared.clock.since_boot_s() - began_s) * 1000)
    state = "COLD" if start.cold else "WARM" if start.outcome == "created" else "HOT"
    shown = (android.shared.tasks.top or start).target.short
    times = [f"TotalTime: {took_ms}", f"WaitTime: {took_ms}"]
    return [f"Status: {status}", f"LaunchState: {state}", f"Activity: {shown}", *times, "Complete"]


async def _start_service(android: Android, words: list[str], uid: int, *, foreground: bool) -> list[str]:
    intent, _ = intent_arguments.parse(words)
    try:
        found = android.start_service(intent, uid, foreground=foreground)
    except JavaException as thrown:
        raise ShellExit(EXCEPTION, f"Error: {thrown}") from None
    if found is None:
        raise ShellExit(EXCEPTION, "Error: Not found; no service started.")
    return [f"Starting service: {intent}"]


async def _stop_service(android: Android, words: list[str], uid: int) -> list[str]:
    intent, _ = intent_arguments.parse(words)
    if not android.stop_service(intent, uid):
        raise ShellExit(EXCEPTION, "Service not stopped: was not running.")
    return [f"Stopping service: {intent}", "Service stopped"]


async def _broadcast(android: Android, words: list[str], uid: int) -> list[str]:
    intent = intent_arguments.parse(words)[0].with_flags(FROM_SHELL)
    done: asyncio.Queue[BroadcastResult] = asyncio.Queue()
    android.shared.broadcasts.send_ordered(intent, uid, (), BroadcastResult(), done.put_nowait)
    result = await done.get()
    parts = [f"result={result.code}"]
    if result.data is not None:
        parts.append(f'data="{result.data}"')
    if result.extras:
        extras = ", ".join(f"{key}={value}" for key, value in result.extras.extras.items())
        parts.append(f"extras: Bundle[{{{extras}}}]")
    return [f"Broadcasting: {intent}", f"Broadcast completed: {', '.join(parts)}"]


VERBS: dict[str, Callable[[Android, list[str], int], Awaitable[list[str]]]] = {
    **dict.fromkeys(("start", "start-activity"), _start_activity),
    **dict.fromkeys(("startservice", "start-service"), partial(_start_service, foreground=False)),
    **dict.fromkeys(("start-foreground-service", "start-fg-service"), partial(_start_service, foreground=True)),
    **dict.fromkeys(("stopservice", "stop-service"), _stop_service),
    "broadcast": _broadcast,
}
