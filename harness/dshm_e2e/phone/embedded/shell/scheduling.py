"""The commands that show an app's jobs and alarms, run a job early, and allow exact alarms."""

from collections.abc import Iterator

from dshm_e2e.phone.embedded.shell.exits import ShellExit
from dshm_e2e.phone.embedded.shell.packages import installed
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.installed import InstalledApp

PROGRAMS = ("appops",)


def run(android: Android, words: list[str]) -> str | None:
    now_ms = android.shared.clock.since_boot_ms()
    match words:
        case ["cmd", "jobscheduler", "run", *options, name, number]:
            return _run_job(installed(android, name), options, number)
        case ["dumpsys", "jobscheduler", *names] if len(names) <= 1:
            apps = [installed(android, name) for name in names] or list(android.apps.values())
            count = sum(len(app.jobs.records) for app in apps)
            return "".join([f"Registered {count} jobs:\n", *(text for app in apps for text in _jobs(app, now_ms))])
        case ["dumpsys", "alarm"]:
            alarms = [text for app in android.apps.values() for text in _alarms(app, now_ms)]
            return "".join([f"Current Alarm Manager state:\n  {len(alarms)} pending alarms:\n", *alarms])
        case ["appops", "set", name, "SCHEDULE_EXACT_ALARM", "allow" | "deny" | "ignore" | "default" as mode]:
            installed(android, name).allow_exact_alarms(None if mode == "default" else mode == "allow")
            return ""
    return None


def _run_job(app: InstalledApp, options: list[str], number: str) -> str | None:
    others = [option for option in options if option not in ("-f", "--force")]
    match others:
        case []:
            namespace = None
        case ["-n" | "--namespace", namespace]:
            pass
        case _:
            return None
    force = others != options
    found = [job for (space, id), job in app.jobs.records.items() if (space, str(id)) == (namespace, number)]
    if not found:
        raise ShellExit(1, f"Could not find job {number} in package {app.name} / user 0")
    if not app.jobs.run_now(found[0], force=force):
        problem = "has functional constraints but --force not specified"
        raise ShellExit(1, f"Job {number} in package {app.name} / user 0 {problem}")
    return "Running job [FORCED]\n" if force else "Running job\n"


def _jobs(app: InstalledApp, now_ms: int) -> Iterator[str]:
    for (namespace, number), record in app.jobs.records.items():
        owner = f"{namespace}:{app.process.user}" if namespace else f"#{app.process.user}"
        yield f"  JOB {owner}/{number}: {app.manifest.short(record.request.service)}\n"
        yield f"    Unsatisfied constraints: {' '.join(app.jobs.unmet(record))}\n"
        yield f"    Run time: earliest={record.earliest_ms - now_ms:+}ms\n"
        yield f"    Num failures: {record.failures}\n    Num system stops: {record.system_stops}\n"
        yield f"    Active: {str(record.run is not None).lower()}\n"


def _alarms(app: InstalledApp, now_ms: int) -> Iterator[str]:
    for record in app.alarms.records.values():
        alarm, target = record.request, record.request.target
        tag = "listener" if isinstance(target, int) else target.intent.action or target.intent.component
        yield (
            f"    {'RTC' if alarm.by_date else 'ELAPSED'}: Alarm{{origWhen {record.at_ms} {app.name}}}\n"
            f"      tag=*alarm*:{tag}\n"
            f"      window={alarm.window_ms} repeatInterval={record.interval_ms} "
            f"maxWhenElapsed={record.due_ms - now_ms:+}ms\n"
        )
